// The user's row for an item.

import { valuesIn } from "#coloring";
import { data } from "#data";
import { element } from "#dom";
import { prose, visible } from "#format";
import { columns, labels } from "#items";
import { expandable, linked } from "#links";

export const LONGEST_CELL = 300;

/**
 * A list of the cells that are filled, if any is. With all of them, a long one can be opened.
 * @param {number} item
 */
export function fieldsOf(item, most = Infinity) {
  const text = (/** @type {(typeof columns)[number]} */ { name, cells, is_prose }) =>
    (is_prose ? prose(cells[item]) : valuesIn(visible(name), item, visible(cells[item])).join(" · "));
  const fields = columns.map((column, at) => (at === data.label_column ? ["item", visible(labels[item])] : [column.name, text(column)]));
  const filled = fields.filter(([, cell]) => cell).slice(0, most);
  const pairs = filled.flatMap(([name, cell]) => [element("dt", {}, visible(name)), element("dd", {}, ...(most < Infinity ? linked : expandable)(cell, LONGEST_CELL))]);
  return filled.length ? [element("dl", {}, ...pairs)] : [];
}
