// A list that shows its first rows, and the rest on request.

import { element } from "#dom";
import { withCommas } from "#format";

const FIRST_ROWS = 12;
/** A button is not worth it for fewer. */
const LEAST_REST = 5;

/**
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} entries
 * @param {(entry: T) => HTMLElement} rowOf
 * @param {string} noun What the entries are, in the plural.
 */
export function fillLongList(list, entries, rowOf, noun) {
  const shown = entries.length < FIRST_ROWS + LEAST_REST ? entries.length : FIRST_ROWS;
  list.append(...entries.slice(0, shown).map(rowOf));
  if (shown === entries.length) return;
  const more = element("button", { className: "link more" }, `List all ${withCommas(entries.length)} ${noun}`);
  more.onclick = () => {
    list.append(...entries.slice(shown).map(rowOf));
    list.children[shown].querySelector("button")?.focus();
    more.remove();
  };
  list.after(more);
}
