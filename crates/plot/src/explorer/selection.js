// The selected items, and the steps that select items or open a group.

import { labels } from "#items";
import { derived, go, state } from "#state";

/** @import { Group } from "#address" */

export const selected = derived(["items"], () => state.items.map((label) => labels.indexOf(label)).filter((item) => item >= 0));

/** @param {number[]} items */
export function select(items) {
  go({ items: items.map((item) => labels[item]), view: null });
}

/**
 * @param {number} item
 * @param {boolean} isAdding
 */
export function pick(item, isAdding) {
  select(isAdding ? [...selected().filter((other) => other !== item), item] : [item]);
}

/**
 * Lists a group, and brings it into view.
 * @param {Group} group
 */
export function openGroup(group) {
  go({ group, items: [], view: null });
}
