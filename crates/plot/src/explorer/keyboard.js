// Keys outside the search box and the map, and where the focus goes after a step.

import { byId } from "#dom";
import { clearFilter } from "#filter";
import { map } from "#map";
import { members } from "#members";
import { select, selected } from "#selection";
import { go, state } from "#state";

/** @type {Element | null} What had the focus last, even if a step has removed it since. */
let focused = null;
/** @type {Element | null} What had it when the first of a run of groups was opened. */
let opener = null;
let lastGroup = members();

const listOf = (/** @type {EventTarget | null} */ target) => (target instanceof HTMLButtonElement ? target.closest("ul, ol") : null);

const isShown = (/** @type {Element | null} */ node) => node instanceof HTMLElement && node.offsetParent !== null;

/**
 * A list is one stop for Tab: the button that had the focus last.
 * @param {FocusEvent} event
 */
function onFocus({ target }) {
  focused = target instanceof Element ? target : null;
  for (const button of listOf(target)?.querySelectorAll("button") ?? []) button.tabIndex = button === target ? 0 : -1;
}

/**
 * Up and down go by rows, and left and right by buttons.
 * @param {KeyboardEvent} event
 */
function moveInList(event) {
  const list = listOf(event.target);
  if (!list || event.altKey || event.metaKey) return;
  const buttons = [...list.querySelectorAll("button")], at = buttons.findIndex((button) => button === event.target);
  const firsts = buttons.filter((button, index) => button.closest("li") !== buttons[index - 1]?.closest("li"));
  const row = firsts.findIndex((button) => button.closest("li") === buttons[at].closest("li"));
  /** @type {Record<string, HTMLElement | undefined>} */
  const targets = {
    ArrowUp: firsts[row - 1],
    ArrowDown: firsts[row + 1],
    ArrowLeft: buttons[at - 1],
    ArrowRight: buttons[at + 1],
    Home: firsts[0],
    End: firsts.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

/** Each press clears one thing. */
function escape() {
  if (map.lasso.isOn) map.lasso.turn(false);
  else if (state.items.length) select([]);
  else if (state.group) go({ group: null });
  else clearFilter();
}

export function listenToKeys() {
  addEventListener("focusin", onFocus);
  // A step that a notebook makes must not take the focus from its cell.
  addEventListener("blur", () => (focused = null));
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === "Escape") escape();
    else moveInList(event);
  });
}

/** Moves the focus to a group that a button has opened, back when it closes, and off anything that is gone. */
export function keepFocus() {
  const group = members(), isNew = group !== lastGroup;
  if (isNew && !lastGroup) opener = focused;
  lastGroup = group;
  // A match has the focus until its list closes, just after the step.
  const isLost = focused !== null && (!isShown(focused) || byId("matches").contains(focused));
  if (isNew && group && (isLost || focused instanceof HTMLButtonElement)) byId("group-name").focus({ preventScroll: true });
  else if (!isLost) return;
  else if (isNew && isShown(opener) && opener instanceof HTMLButtonElement && !selected().length) opener.focus();
  else (byId("selection").querySelector("button") ?? byId("panel")).focus({ preventScroll: true });
}
