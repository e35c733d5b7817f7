// Web addresses in the user's cells.

import { element } from "#dom";
import { shorten } from "#format";

/** It takes brackets only in pairs, and leaves out the punctuation of the sentence or the list around it. */
const ADDRESS = /\bhttps?:\/\/(?:\([^\s()"<>\\]*\)|(?![,;]https?:)[^\s()"<>\\|{}])+(?<![.,;:!?'\]])/gi;

/**
 * `text`, cut to `most` letters, with each http or https address as a link. One that is cut still leads to the whole.
 * @param {string} text
 * @param {number} most
 */
export function linked(text, most) {
  const shown = shorten(text, most), nodes = [];
  let done = 0;
  for (const { 0: href, index } of text.matchAll(ADDRESS)) {
    if (index >= shown.length - 1) break;
    if (!URL.canParse(href)) continue;
    const link = element("a", { href, target: "_blank", rel: "noopener noreferrer" }, shown.slice(index, index + href.length));
    nodes.push(shown.slice(done, index), link);
    done = index + href.length;
  }
  return [...nodes, shown.slice(done)];
}

/**
 * `linked`, with a button that shows the rest of a text that is cut.
 * @param {string} text
 * @param {number} most
 */
export function expandable(text, most) {
  if (shorten(text, most) === text) return linked(text, most);
  const more = element("button", { className: "link rest" }, "Show all");
  more.onclick = () => more.parentElement?.replaceChildren(...linked(text, Infinity));
  return [...linked(text, most), more];
}
