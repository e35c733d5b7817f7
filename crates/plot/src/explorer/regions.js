// The tree of regions, which of them each spot is in, and the bridges between them.

import { data, unpack } from "#data";
import { visible } from "#format";
import { labels } from "#items";
import { meaningsOf, spots } from "#spots";

/** @import { Bridge, Region } from "#data" */

/** In place of a region's index. */
export const OUTSIDE = 65535;

/** @type {Region[]} Parents come before their children. */
export const regions = [];
const finest = new Uint16Array(spots.count).fill(OUTSIDE);
data.regions.forEach((own, level) => {
  const first = regions.length;
  regions.push(...own.regions.map(({ name, at }, index) => ({ id: first + index, level, parent: null, name, at, items: 0, columns: [] })));
  unpack(own.of_spots, Uint16Array).forEach((index, spot) => {
    const region = regions[first + index];
    if (!region || (level && regions[finest[spot]]?.level !== level - 1)) return;
    if (level && (region.parent ??= finest[spot]) !== finest[spot]) return;
    finest[spot] = first + index;
  });
});

/** For each region, itself and those that it is in, the coarsest first. */
export const lineages = /** @type {number[][]} */ ([]);
regions.forEach(({ parent }, index) => lineages.push([...(parent === null ? [] : lineages[parent]), index]));

export const finestOf = (/** @type {number} */ spot) => finest[spot];
export const coarsestOf = (/** @type {number} */ spot) => (finest[spot] === OUTSIDE ? OUTSIDE : lineages[finest[spot]][0]);

/** @type {(spot: number, region: number) => boolean} */
export const isIn = (spot, region) => finest[spot] !== OUTSIDE && lineages[finest[spot]][regions[region].level] === region;

/** @type {Bridge[]} Those with the most items first. */
export const bridges = [];
for (let item = 0; item < labels.length && regions.length; item++) {
  const own = meaningsOf(item).filter((spot) => finest[spot] !== OUTSIDE);
  for (const region of new Set(own.flatMap((spot) => lineages[finest[spot]]))) regions[region].items++;
  const [a, b] = [...new Set(own.map(coarsestOf))].slice(0, 2).sort((x, y) => x - y);
  if (b === undefined) continue;
  const known = bridges.find((bridge) => bridge.a === a && bridge.b === b);
  if (known) known.items.push(item);
  else bridges.push({ a, b, items: [item] });
}
bridges.sort((x, y) => y.items.length - x.items.length);

export const termsOf = (/** @type {number} */ region) => visible(regions[region].name).split(" · ");
export const regionName = (/** @type {number} */ region, terms = Infinity) => termsOf(region).slice(0, terms).join(" · ");
export const regionColor = (/** @type {number} */ region) => data.colors[lineages[region][0] % data.colors.length][0];
export const bridgeName = (/** @type {Bridge} */ { a, b }) => `${regionName(a, 2)} ↔ ${regionName(b, 2)}`;

/**
 * What heads a place: the name of the finest region that its spot is in.
 * @param {number} spot
 */
export const placeName = (spot) => (finest[spot] === OUTSIDE ? "outside the regions" : regionName(finest[spot]));
