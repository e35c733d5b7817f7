// The tree of regions, which of them each spot is in, and the bridges between them.

import { data, unpack } from "#data";
import { visible } from "#format";

/** @import { Bridge } from "#data" */

/** In place of a region's index. */
export const OUTSIDE = 65535;

export const { regions, bridges } = data;
const finest = unpack(data.spot_regions, Uint16Array);

/** For each region, itself and those that it is in, the coarsest first. */
export const lineages = /** @type {number[][]} */ ([]);
regions.forEach(({ parent }, index) => lineages.push([...(parent === null ? [] : lineages[parent]), index]));

export const finestOf = (/** @type {number} */ spot) => finest[spot];
export const coarsestOf = (/** @type {number} */ spot) => (finest[spot] === OUTSIDE ? OUTSIDE : lineages[finest[spot]][0]);

/** @type {(spot: number, region: number) => boolean} */
export const isIn = (spot, region) => finest[spot] !== OUTSIDE && lineages[finest[spot]][regions[region].level] === region;

const knownTerms = /** @type {string[][]} */ (Array.from({ length: regions.length }));
export const termsOf = (/** @type {number} */ region) => (knownTerms[region] ??= visible(regions[region].name).split(" · "));

/**
 * Its first terms, and more of them while another region of its level starts alike.
 * @param {number} region
 * @returns {string}
 */
export function regionName(region, terms = Infinity) {
  const own = termsOf(region), start = own.slice(0, terms).join(" · ");
  const startsAlike = (/** @type {number} */ other) => other !== region && termsOf(other).slice(0, terms).join(" · ") === start;
  const isShared = terms < own.length && regions.some(({ level }, other) => level === regions[region].level && startsAlike(other));
  return isShared ? regionName(region, terms + 1) : start;
}

export const regionColor = (/** @type {number} */ region) => data.colors[lineages[region][0] % data.colors.length][0];
export const bridgeName = (/** @type {Bridge} */ { a, b }) => `${regionName(a, 2)} ↔ ${regionName(b, 2)}`;

/**
 * What heads a place: the name of the finest region that its spot is in.
 * @param {number} spot
 */
export const placeName = (spot) => (finest[spot] === OUTSIDE ? "in no region" : regionName(finest[spot]));
