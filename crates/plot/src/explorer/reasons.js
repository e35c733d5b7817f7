// Why an item is in a place: what it shares with the others there.

import { data, unpack } from "#data";
import { element, isolated } from "#dom";
import { visible } from "#format";

const TERMS_A_SPOT = 3;
const LEADS = { words: "Words in common with this place: ", columns: "Like this place in: " };

/** @type {Uint32Array | undefined} Each is 0, or 1 more than a term's index. Unpacked at the first click. */
let ofSpots;

/**
 * A paragraph, or "" if the spot has no reasons.
 * @param {number} spot
 */
export function reasonsOf(spot) {
  const { reasons } = data;
  if (!reasons) return "";
  ofSpots ??= unpack(reasons.of_spots, Uint32Array);
  const numbers = [...ofSpots.subarray(TERMS_A_SPOT * spot, TERMS_A_SPOT * (spot + 1))].filter(Boolean);
  const terms = numbers.flatMap((number) => [", ", element("b", {}, isolated(visible(reasons.terms[number - 1])))]).slice(1);
  return terms.length ? element("p", { className: "reasons" }, LEADS[reasons.kind], ...terms) : "";
}
