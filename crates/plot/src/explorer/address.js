// The state, and how it is written after the address's `#`.

/** @import { Point } from "#math" */

/** @typedef {number[]} View `[x, y, width]`: its middle, and its shorter side. */

/**
 * Regions are given by their ids, and a notebook's selections by their order.
 * @typedef {{kind: "region", id: number} | {kind: "bridge", ids: number[]} | {kind: "lasso", polygon: Point[]}
 *   | {kind: "search", text: string} | {kind: "selection", id: number}} Group
 */

/**
 * @typedef {object} State
 * @property {string[]} items The labels of the selected items.
 * @property {Group | null} group The items that are listed.
 * @property {string | null} color A column, "" for the regions, or null for the page's own choice.
 * @property {string[]} only The categories of that column to show. None shows all.
 * @property {number[] | null} range `[low, high]`: the values of that column to show.
 * @property {View | "all" | null} view Null frames the selected items, or else the group, or else the whole map.
 */

const joined = (/** @type {number[]} */ numbers) => numbers.join("_");

/** @param {string | null} text */
function numbersOf(text) {
  const numbers = text ? text.split("_").map((part) => (part ? Number(part) : NaN)) : [];
  return numbers.some(Number.isNaN) ? [] : numbers;
}

const isDrawable = (/** @type {number} */ x) => Math.abs(x) < 1e60;

/**
 * @param {URLSearchParams} fields
 * @returns {Group | null}
 */
function groupOf(fields) {
  const [ids, corners, text] = [numbersOf(fields.get("bridge")), numbersOf(fields.get("lasso")), fields.get("search")];
  if (fields.get("region")) return { kind: "region", id: Number(fields.get("region")) };
  if (fields.get("selection")) return { kind: "selection", id: Number(fields.get("selection")) };
  if (ids.length === 2) return { kind: "bridge", ids };
  if (corners.length >= 6 && corners.length % 2 === 0 && corners.every(isDrawable)) {
    return { kind: "lasso", polygon: corners.flatMap((x, at) => (at % 2 ? [] : [[x, corners[at + 1]]])) };
  }
  return text ? { kind: "search", text } : null;
}

/**
 * A field that makes no sense is taken to be missing.
 * @param {string} text
 * @returns {State}
 */
export function parse(text) {
  const fields = new URLSearchParams(text), range = numbersOf(fields.get("range")), view = numbersOf(fields.get("view"));
  const isView = view.length === 3 && view.every(isDrawable) && view[2] > 1e-60;
  return {
    items: [...new Set(fields.getAll("item"))],
    group: groupOf(fields),
    color: fields.get("color"),
    only: fields.getAll("only"),
    range: range.length === 2 ? range : null,
    view: isView ? view : fields.get("view") === "all" ? "all" : null,
  };
}

/** @param {State} state */
export function spell({ items, group, color, only, range, view }) {
  const fields = new URLSearchParams(items.map((label) => ["item", label]));
  if (group?.kind === "region" || group?.kind === "selection") fields.append(group.kind, String(group.id));
  if (group?.kind === "bridge") fields.append("bridge", joined(group.ids));
  if (group?.kind === "lasso") fields.append("lasso", joined(group.polygon.flat()));
  if (group?.kind === "search") fields.append("search", group.text);
  if (color !== null) fields.append("color", color);
  for (const category of only) fields.append("only", category);
  if (range) fields.append("range", joined(range));
  if (view) fields.append("view", view === "all" ? view : joined(view.map((x) => Number(x.toPrecision(8)))));
  return fields.toString();
}
