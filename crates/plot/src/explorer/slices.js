// A dot of several colours has an equal slice for each, clockwise from the top.

/** @type {(right: number, down: number, count: number) => number} The slice at an offset from the dot's middle. */
export const sliceAt = (right, down, count) => (count === 1 ? 0 : Math.floor((0.5 - Math.atan2(right, down) / (2 * Math.PI)) * count) % count);

/**
 * A slice as the rest of an SVG path that starts in the dot's middle.
 * @param {number} slice
 * @param {number} count
 * @param {number} radius
 */
export function slicePath(slice, count, radius) {
  const [[x, y], [u, v]] = [slice, slice + 1].map((at) => (2 * Math.PI * at) / count).map((turn) => [radius * Math.sin(turn), -radius * Math.cos(turn)]);
  return `l${x.toFixed(2)} ${y.toFixed(2)}a${radius} ${radius} 0 0 1 ${(u - x).toFixed(2)} ${(v - y).toFixed(2)}z`;
}
