// What explorer.rs writes into the page.

import { byId } from "#dom";
import { inflateSync } from "#libraries";

/** @import { Point } from "#math" */
/** @import { Metric } from "#transport" */

/** @typedef {string} Packed An array of numbers, for `unpack`. */

/**
 * @typedef {object} Region
 * @property {number} id What the model, the command and the address call it.
 * @property {number} level 0 is the coarsest.
 * @property {number | null} parent An index into the regions.
 * @property {string} name
 * @property {Point} at
 * @property {number} items How many have a meaning there.
 * @property {{name: string, is_higher: boolean}[]} columns The vector's columns that set it apart.
 */

/**
 * @typedef {object} Bridge The items that have a meaning in both of two regions, the surest first.
 * @property {number} a An index into the regions.
 * @property {number} b
 * @property {number[]} items
 */

/**
 * @typedef {object} PackedColoring
 * @property {string} name
 * @property {string[]} colors
 * @property {string[]} categories
 * @property {Packed} counts How many of the codes each item has.
 * @property {Packed} codes
 * @property {{ends: string[], are_dates: boolean, numbers: Packed} | null} scale
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string} summary
 * @property {string} caption
 * @property {string[]} labels
 * @property {string[][]} unplaced Each as its label and what it is shown as.
 * @property {{name: string, cells: string[], is_prose: boolean}[]} columns
 * @property {number | null} label_column
 *
 * @property {Packed} points
 * @property {number} size
 * @property {number} dim
 * @property {Metric} metric
 * @property {{groups: Packed, joined_groups: Packed, twins: Packed, roles: Packed | null} | null} paths
 * @property {Packed} earlier_copies
 * @property {number} coinciding
 * @property {number[]} least_overlaps
 * @property {boolean} meet_by_region
 * @property {number | null} greatest_distance
 * @property {number} last_related
 * @property {number} least_flow
 * @property {number} describers
 * @property {number} commonplace
 *
 * @property {number[][]} axes
 * @property {number} bandwidth
 * @property {number[]} levels
 * @property {Point[]} frame
 * @property {string[]} shading
 * @property {Packed} spots
 * @property {Packed | null} places
 * @property {Packed} evidence
 * @property {Packed} overflow
 *
 * @property {Region[]} regions Parents come before their children, and the coarsest level first.
 * @property {Packed} spot_regions
 * @property {string | null} no_regions What to say of a map that has none.
 * @property {Bridge[]} bridges Those with the most items first.
 * @property {{kind: "words" | "columns", terms: string[], of_spots: Packed} | null} reasons
 * @property {{are_passages: boolean, names: string[], ends: Packed, counts: Packed} | null} set_members
 *
 * @property {string[][]} colors Each for a dot and for text.
 * @property {string} plain
 * @property {PackedColoring[]} colorings
 * @property {string | null} color
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent);

/** @param {string} base64 */
function decode(base64) {
  // Many times faster, where the browser has it.
  if ("fromBase64" in Uint8Array) return /** @type {(text: string) => Uint8Array} */ (Uint8Array.fromBase64)(base64);
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/**
 * The inverse of pack.rs.
 * @template T
 * @param {Packed} base64
 * @param {{BYTES_PER_ELEMENT: number, new (buffer: ArrayBuffer): T}} Numbers
 * @param {number} [length] How many there are, which saves growing a buffer.
 */
export function unpack(base64, Numbers, length) {
  const width = Numbers.BYTES_PER_ELEMENT, planes = inflateSync(decode(base64), { out: length ? new Uint8Array(length * width) : undefined });
  const count = planes.length / width, bytes = new Uint8Array(planes.length);
  // The points are most of a page, and whole words are written faster than their bytes.
  if (width === 4) interleave(planes, new Int32Array(bytes.buffer));
  else for (let byte = 0; byte < width; byte++) for (let at = 0; at < count; at++) bytes[at * width + byte] = planes[byte * count + at];
  return new Numbers(bytes.buffer);
}

/**
 * @param {Uint8Array} planes
 * @param {Int32Array} words
 */
function interleave(planes, words) {
  for (let at = 0, count = words.length; at < count; at++) {
    words[at] = planes[at] | (planes[count + at] << 8) | (planes[2 * count + at] << 16) | (planes[3 * count + at] << 24);
  }
}
