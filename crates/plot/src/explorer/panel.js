// The top of the panel: the selected items, and what the address names that the file lacks.

import { selectedClouds } from "#clouds";
import { data } from "#data";
import { byId, element, swatch } from "#dom";
import { shorten, visible } from "#format";
import { labels, nameOf, unplacedNote } from "#items";
import { members } from "#members";
import { nameButton } from "#rows";
import { select, selected } from "#selection";
import { state } from "#state";

/** @param {import("#clouds").Cloud} cloud */
function selectionRow({ item, color }) {
  const onclick = () => select(selected().filter((other) => other !== item));
  const remove = element("button", { className: "remove", ariaLabel: `Remove ${nameOf(item)}`, onclick }, "✕");
  return element("li", {}, swatch(color), nameButton(item), remove);
}

/** The selected items, or else the group, or else "". */
export const subject = () => selected().map((item) => shorten(nameOf(item), 40)).join(", ") || (members()?.name ?? "");

/** @param {string} text */
export function showNotice(text) {
  byId("notice").textContent = text;
}

export function showSelection() {
  const missing = state.items.filter((label) => selected().every((item) => labels[item] !== label));
  const unplaced = data.unplaced.find(([label]) => missing.includes(label));
  if (state.group && !members()) missing.push(`that ${state.group.kind}`);
  showNotice(unplaced ? unplacedNote(unplaced[1]) : missing.length ? `Not in this file: ${visible(missing.join(", "))}` : "");
  document.title = subject() ? `${subject()} – ${data.title}` : data.title;
  byId("selection").replaceChildren(...selectedClouds().map(selectionRow));
}

/** To the top, unless a group above the selection would leave too little of that in view. */
export function scrollToResults() {
  const panel = byId("panel"), { offsetTop } = byId("selection");
  panel.scrollTop = selected().length && offsetTop > 0.6 * panel.clientHeight ? offsetTop : 0;
}
