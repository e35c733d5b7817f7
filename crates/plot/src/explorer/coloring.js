// What colours the dots: one of the user's columns, or the regions.

import { data, unpack } from "#data";
import { OUTSIDE, coarsestOf, regions } from "#regions";
import { spots } from "#spots";
import { derived, state } from "#state";

/** @import { ColorKey } from "#data" */
/** @typedef {ColorKey & {codes: Uint16Array}} Coloring */
/** @typedef {{colors: string[], codeOf: (spot: number) => number}} Paint A code past the colours is plain. */

const NO_VALUE = "no value";

/** @type {Coloring[]} */
export const colorings = data.colorings.map(({ key, codes }) => ({ ...key, codes: unpack(codes, Uint16Array) }));

/** None for the regions. */
export const currentColoring = derived(["color"], () => colorings.find(({ name }) => name === (state.color ?? data.color)));

export const paint = derived(["color"], /** @returns {Paint} */ () => {
  const coloring = currentColoring(), colors = data.colors.map(([color]) => color);
  if (coloring) return { colors: coloring.colors, codeOf: (spot) => coloring.codes[spots.item[spot]] };
  if (!regions.length) return { colors, codeOf: () => 0 };
  return { colors, codeOf: (spot) => (coarsestOf(spot) === OUTSIDE ? OUTSIDE : coarsestOf(spot) % colors.length) };
});

/**
 * Each category that has items. A gap has the name "".
 * @param {Coloring} coloring
 */
export function entriesOf({ categories, colors, codes }) {
  const entries = [...categories, ""].map((name, code) => ({ name, label: name || NO_VALUE, color: colors[code] ?? data.plain, count: 0 }));
  for (const code of codes) entries[code].count++;
  return entries.filter(({ count }) => count > 0);
}
