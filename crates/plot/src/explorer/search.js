// The search box and its list.

import { byId, element, isolated, span } from "#dom";
import { LONGEST_CELL } from "#fields";
import { filter } from "#filter";
import { shorten, visible, withCommas } from "#format";
import { unplacedNote } from "#items";
import { matchedCell, matchesOf, spellingsOf, unplacedWith } from "#matches";
import { itemRow } from "#rows";
import { openGroup } from "#selection";

const MATCHES = 12;

const finder = byId("finder"), list = byId("matches"), box = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {string} text */
function search(text) {
  if (list.contains(document.activeElement) && text) box.focus();
  box.value = text;
  showMatches();
}

/** @type {(className: string, text: string, onclick: () => void) => HTMLLIElement} */
const choice = (className, text, onclick) => element("li", {}, element("button", { className, onclick }, text));
const note = (/** @type {string} */ text) => element("li", { className: "faint" }, isolated(text));

function showMatches() {
  const text = box.value;
  list.hidden = !text;
  if (!text) return list.replaceChildren();
  const matches = matchesOf(text), notes = unplacedWith(text).slice(0, MATCHES).map((name) => note(unplacedNote(name)));
  const rows = matches.slice(0, MATCHES).map((item) => {
    const cell = matchedCell(item, text);
    return itemRow(item, cell ? span("detail", shorten(visible(cell), LONGEST_CELL)) : "");
  });
  const isUnknown = !matches.length && !notes.length;
  const passes = filter(), shown = passes ? matches.filter(passes).length : matches.length;
  const all = `List all ${withCommas(matches.length)}${shown < matches.length ? ` (the filter shows ${withCommas(shown)})` : ""}`;
  if (matches.length > 1) rows.push(choice("link", all, () => openGroup({ kind: "search", text })));
  if (isUnknown) rows.push(...spellingsOf(text).map((other) => choice("entry suggestion", other, () => search(other))));
  const none = note(rows.length ? "No item matches. Did you mean:" : "No item matches.");
  list.replaceChildren(...(isUnknown ? [none] : []), ...rows, ...notes);
  highlight(rows[0]);
}

/** @param {Element | undefined} row */
function highlight(row) {
  for (const other of list.children) other.ariaCurrent = String(other === row);
  row?.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function steer(event) {
  const current = list.querySelector("[aria-current=true]"), { key, shiftKey } = event;
  if (event.isComposing || !current || !["Enter", "ArrowDown", "ArrowUp"].includes(key)) return;
  event.preventDefault();
  const next = key === "ArrowDown" ? current.nextElementSibling : current.previousElementSibling;
  if (list.hidden) showMatches();
  else if (key === "Enter") current.firstChild?.dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey }));
  else if (next?.querySelector("button")) highlight(next);
}

/** @param {EventTarget | null} target */
function closeUnlessWithin(target) {
  if (target instanceof Node && !finder.contains(target)) list.hidden = true;
}

export const closeSearch = () => search("");

export function listenToSearch() {
  box.oninput = box.onfocus = showMatches;
  box.onkeydown = steer;
  list.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("button:not(.suggestion)")) closeSearch();
  };
  finder.onkeydown = (event) => {
    if (event.key !== "Escape" || event.isComposing || !box.value) return;
    event.preventDefault();
    closeSearch();
    box.focus();
  };
  // Safari gives a pressed button no focus, so losing the focus alone must not close the list.
  addEventListener("focusin", ({ target }) => closeUnlessWithin(target));
  addEventListener("pointerdown", ({ target }) => closeUnlessWithin(target), { capture: true });
}
