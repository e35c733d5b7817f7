// A spot is one place of one item, and is drawn as a dot. An item's spots are consecutive, the largest first.

import { data, unpack } from "#data";
import { labels, size } from "#items";
import { range } from "#math";

/** For each point, which of its item's places it is in. */
export const placeOfPoints = data.places === null ? new Uint16Array(labels.length * size) : unpack(data.places, Uint16Array);
export const spots = listSpots();
export const frameWidth = Math.max(data.frame[1][0] - data.frame[0][0], data.frame[1][1] - data.frame[0][1]) || 1;

export const spotsOf = (/** @type {number} */ item) => range(spots.first[item + 1] - spots.first[item], spots.first[item]);
export const meaningsOf = (/** @type {number} */ item) => spotsOf(item).filter((spot) => !spots.isOverflow[spot]);
export const spotAt = (/** @type {number} */ spot) => [spots.xy[2 * spot], spots.xy[2 * spot + 1]];

function listSpots() {
  const xy = unpack(data.spots, Float32Array), count = xy.length / 2;
  const item = new Uint32Array(count), share = new Float32Array(count), first = new Uint32Array(labels.length + 1);
  for (let own = 0; own < labels.length; own++) {
    for (let point = own * size; point < (own + 1) * size; point++) {
      const spot = first[own] + placeOfPoints[point];
      item[spot] = own;
      share[spot] += 1 / size;
      first[own + 1] = Math.max(first[own + 1], spot + 1);
    }
  }
  // Evidence is in hundredths.
  const [evidence, isOverflow] = [data.evidence, data.overflow].map((packed) => unpack(packed, Uint8Array));
  return { count, xy, item, share, first, evidence, isOverflow };
}
