// The user's row for an item.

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
  const fields = columns.map(({ name, cells }, at) => (at === data.label_column ? ["item", labels[item]] : [name, cells[item]]));
  const filled = fields.filter(([, cell]) => cell).slice(0, most);
  const pairs = filled.flatMap(([name, cell]) => [element("dt", {}, visible(name)), element("dd", {}, ...linked(visible(cell), LONGEST_CELL))]);
  return filled.length ? [element("dl", {}, ...pairs)] : [];
}
