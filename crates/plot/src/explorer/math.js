// Sums, ranges and points in the plane.

/** @typedef {number[]} Point `[x, y]` */

export const range = (/** @type {number} */ count, first = 0) => Array.from({ length: count }, (_, at) => first + at);

/** @type {<T>(list: T[], of: (each: T) => number) => number} */
export const sum = (list, of) => list.reduce((total, each) => total + of(each), 0);

/**
 * The first of a list, which is not empty, that has the least value.
 * @template T
 * @param {T[]} list
 * @param {(each: T) => number} of
 */
export function least(list, of) {
  let best = list[0], lowest = Infinity;
  for (const each of list) {
    const value = of(each);
    if (value < lowest) [best, lowest] = [each, value];
  }
  return best;
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: Point, b: Point) => number} */
export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * The lowest and the highest corner of the box around `points`, widened by `room`.
 * @param {Point[]} points
 * @param {number} room
 * @param {number} trimmed The share of the points to leave out at each side.
 */
export function boxAround(points, room, trimmed = 0) {
  const sorted = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const skipped = Math.floor(trimmed * points.length);
  return [sorted.map((axis) => axis[skipped] - room), sorted.map((axis) => axis[axis.length - 1 - skipped] + room)];
}
