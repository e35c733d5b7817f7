// Items as rows of a list, with the buttons that select them.

import { element, isolated } from "#dom";
import { LONGEST_CELL } from "#fields";
import { shorten } from "#format";
import { nameOf } from "#items";
import { map } from "#map";
import { pick, select, selected } from "#selection";

/** @param {number} item */
export function nameButton(item) {
  return element("button", { className: "name", onclick: (event) => pick(item, event.shiftKey) }, isolated(shorten(nameOf(item), LONGEST_CELL)));
}

/**
 * A row that selects an item, and shows its places while it is pointed at.
 * @param {number} item
 * @param {(Node | string)[]} details
 */
export function plainRow(item, ...details) {
  const pointing = { onpointerenter: () => map.hover({ item }), onpointerleave: () => map.hover() };
  return element("li", pointing, nameButton(item), ...details);
}

/**
 * One that can also compare the item with the first selected one, or add it to several.
 * @param {number} item
 * @param {(Node | string)[]} details
 */
export function itemRow(item, ...details) {
  const items = selected();
  /** @type {(className: string, onclick: () => void) => HTMLElement} */
  const action = (className, onclick) => element("button", { className, onclick }, className);
  if (items.length > 0 && items[0] !== item) details.push(action("compare", () => select([items[0], item])));
  if (items.length > 1 && !items.includes(item)) details.push(action("add", () => pick(item, true)));
  return plainRow(item, ...details);
}
