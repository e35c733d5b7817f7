// What colours the dots: one of the user's columns, or the regions.

import { data, unpack } from "#data";
import { lazy } from "#lazy";
import { range } from "#math";
import { OUTSIDE, coarsestOf, regions } from "#regions";
import { spots } from "#spots";
import { derived, state } from "#state";

/**
 * @typedef {object} Coloring Item `i` has the categories or the shade from `codes[offsets[i]]` up to `codes[offsets[i + 1]]`.
 * @property {string} name
 * @property {string[]} colors
 * @property {string[]} categories
 * @property {Uint32Array} offsets
 * @property {Uint32Array} codes
 * @property {Scale | null} scale
 */

/** @typedef {{ends: string[], areDates: boolean, numbers: Float64Array}} Scale A gap is NaN, and a date is seconds since 1970. */
/** @typedef {{colors: string[], slicesOf: (spot: number) => number[]}} Paint A slice is an index into the colours, of which the last is plain. */

const NO_VALUE = "no value";
const PALETTE = data.colors.map(([color]) => color);

/** @type {(packed: import("#data").PackedColoring) => Coloring} */
function unpacked(packed) {
  const { name, colors, categories, scale } = packed, counts = unpack(packed.counts, Uint32Array), offsets = new Uint32Array(counts.length + 1);
  counts.forEach((count, item) => (offsets[item + 1] = offsets[item] + count));
  return {
    name,
    colors: scale ? colors : PALETTE,
    categories,
    offsets,
    codes: unpack(packed.codes, Uint32Array),
    scale: scale && { ends: scale.ends, areDates: scale.are_dates, numbers: unpack(scale.numbers, Float64Array) },
  };
}

const colorings = new Map(data.colorings.map((packed) => [packed.name, { packed, whole: lazy(() => unpacked(packed)) }]));

/** @type {() => Coloring | undefined} None for the regions. */
export const currentColoring = derived(["color"], () => {
  const name = state.color ?? data.color;
  return name === null ? undefined : colorings.get(name)?.whole();
});

/**
 * The values in an item's cell of a column. Only a list has any but the cell itself.
 * @param {string} column
 * @param {number} item
 * @param {string} cell
 */
export function valuesIn(column, item, cell) {
  const coloring = colorings.get(column);
  if (!cell || !coloring || coloring.packed.scale || coloring.packed.categories.includes(cell)) return [cell];
  const { categories, offsets, codes } = coloring.whole();
  return Array.from(codes.subarray(offsets[item], offsets[item + 1]), (code) => categories[code]);
}

/** The codes of the categories that alone are shown, in the order in which they were chosen. Null if all are shown. */
export const chosenCodes = derived(["color", "only"], () => {
  const coloring = currentColoring();
  if (!coloring || coloring.scale || !state.only.length) return null;
  return new Set(state.only.map((name) => coloring.categories.indexOf(name)).filter((code) => code >= 0));
});

/** The colour of each code that is shown and has one. A category past the palette takes one that is free. */
const colorsOfCodes = derived(["color", "only"], () => {
  const all = range(currentColoring()?.colors.length ?? 0), chosen = chosenCodes() ?? new Set(all);
  const free = all.filter((color) => !chosen.has(color));
  return new Map(Array.from(chosen, (code) => [code, code < all.length ? code : free.shift()]));
});

export const paint = derived(["color", "only"], /** @returns {Paint} */ () => {
  const coloring = currentColoring(), colors = [...(coloring?.colors ?? PALETTE), data.plain];
  const whole = colors.map((_, color) => [color]), plain = whole[colors.length - 1];
  if (!coloring && !regions.length) return { colors, slicesOf: () => whole[0] };
  if (!coloring) return { colors, slicesOf: (spot) => (coarsestOf(spot) === OUTSIDE ? plain : whole[coarsestOf(spot) % PALETTE.length]) };
  const { offsets, codes } = coloring, colorOf = colorsOfCodes();
  const slices = range(offsets.length - 1).map((item) => {
    const own = [];
    for (let at = offsets[item]; at < offsets[item + 1]; at++) {
      const color = colorOf.get(codes[at]);
      if (color !== undefined) own.push(color);
    }
    return own.length > 1 ? own.sort((a, b) => a - b) : (whole[own[0]] ?? plain);
  });
  return { colors, slicesOf: (spot) => slices[spots.item[spot]] };
});

/**
 * Each category that has items. A gap has the name "".
 * @param {Coloring} coloring
 */
export function entriesOf({ categories, colors, offsets, codes }) {
  const colorOf = (/** @type {number} */ code) => colors[colorsOfCodes().get(code) ?? code] ?? data.plain;
  const entries = categories.map((name, code) => ({ name, label: name, color: colorOf(code), count: 0 }));
  for (const code of codes) entries[code].count++;
  const gaps = offsets.filter((start, item) => start === offsets[item + 1]).length;
  return gaps ? [...entries, { name: "", label: NO_VALUE, color: data.plain, count: gaps }] : entries;
}
