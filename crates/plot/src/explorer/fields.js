// The user's row for an item.

import { valuesIn } from "#coloring";
import { data } from "#data";
import { element } from "#dom";
import { visible } from "#format";
import { columns, labels } from "#items";
import { linked } from "#links";

export const LONGEST_CELL = 300;

/**
 * A list of the cells that are filled, if any is.
 * @param {number} item
 */
export function fieldsOf(item, most = Infinity) {
  const text = (/** @type {(typeof columns)[number]} */ { name, cells }) => valuesIn(visible(name), item, visible(cells[item])).join(" · ");
  const fields = columns.map((column, at) => (at === data.label_column ? ["item", visible(labels[item])] : [column.name, text(column)]));
  const filled = fields.filter(([, cell]) => cell).slice(0, most);
  const pairs = filled.flatMap(([name, cell]) => [element("dt", {}, visible(name)), element("dd", {}, ...linked(cell, LONGEST_CELL))]);
  return filled.length ? [element("dl", {}, ...pairs)] : [];
}
