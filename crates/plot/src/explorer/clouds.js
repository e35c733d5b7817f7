// A selected item as it is drawn: its points, its places, and the density of the static pictures.

import { data } from "#data";
import { dim, isMap, size, space, unpackPoints } from "#items";
import { contours, polygonContains } from "#libraries";
import { boxAround, gap, range, sum } from "#math";
import { selected } from "#selection";
import { placeOfPoints, spotAt, spots, spotsOf } from "#spots";
import { derived } from "#state";

/** @import { Point } from "#math" */

/** @typedef {{spot: number, at: Point, share: number, isOverflow: boolean, members: number[]}} Place `members` are its points. */

/**
 * @typedef {object} Cloud
 * @property {number} item
 * @property {Point[]} points
 * @property {number[]} marks For each point, the one at which it is drawn.
 * @property {boolean[]} isHollow
 * @property {Place[]} places
 * @property {string} color
 * @property {string} textColor
 * @property {Point[][][]} shades The closed curves of each level of shading.
 */

/**
 * The colour of each selected item, which it keeps for as long as it is selected.
 * @type {Map<number, number>}
 */
const slots = new Map();

/** @param {number} slot */
function colorsOf(slot) {
  const hue = (137.5 * slot) % 360;
  return data.colors[slot] ?? [`hsl(${hue} 65% 48%)`, `hsl(${hue} 65% 28%)`];
}

export const selectedClouds = derived(["items"], () => {
  for (const item of slots.keys()) if (!selected().includes(item)) slots.delete(item);
  return selected().map((item) => {
    const taken = new Set(slots.values()), slot = slots.get(item) ?? range(taken.size + 1).findIndex((free) => !taken.has(free));
    slots.set(item, slot);
    return cloudOf(item, slot);
  });
});

/**
 * @param {number} item
 * @param {number} slot
 * @returns {Cloud}
 */
function cloudOf(item, slot) {
  unpackPoints();
  /** @type {(axis: number[], point: number) => number} */
  const along = (axis, point) => sum(range(dim), (d) => axis[d] * space.points[(item * size + point) * dim + d]);
  const points = range(size).map((point) => data.axes.map((axis) => along(axis, point)));
  const densities = points.map((at) => densityAt(points, at)), peak = points[densities.indexOf(Math.max(...densities))];
  /** @type {(spot: number, index: number) => Place} */
  const place = (spot, index) => ({
    spot,
    at: isMap ? spotAt(spot) : peak,
    share: spots.share[spot],
    isOverflow: spots.isOverflow[spot] > 0,
    members: range(size).filter((point) => placeOfPoints[item * size + point] === index),
  });
  const isHollow = range(size).map((point) => spots.isOverflow[spots.first[item] + placeOfPoints[item * size + point]] > 0);
  // Trained points often coincide, so each is drawn at the first point that is as good as in its place.
  const marks = points.map((own, a) => points.findIndex((at, b) => isHollow[a] === isHollow[b] && gap(at, own) < data.bandwidth / 16));
  const [color, textColor] = colorsOf(slot);
  const shades = shadesOf(points.filter((_, point) => !isHollow[point]));
  return { item, points, marks, isHollow, places: spotsOf(item).map(place), color, textColor, shades };
}

/**
 * @param {Point[]} cloud
 * @param {Point} at
 */
function densityAt(cloud, [x, y]) {
  const weight = (/** @type {Point} */ point) => Math.exp((-0.5 * ((point[0] - x) ** 2 + (point[1] - y) ** 2)) / data.bandwidth ** 2);
  return sum(cloud, weight) / cloud.length;
}

/**
 * For each level of shading, the closed curves on which the density of `cloud`, some of an item's points, equals it.
 * @param {Point[]} cloud
 */
function shadesOf(cloud) {
  const { bandwidth } = data, [low, high] = boxAround(cloud, bandwidth * (1 + Math.sqrt(-2 * Math.log(data.levels[0]))));
  const step = Math.max(bandwidth / 5, (high[0] - low[0]) / 300, (high[1] - low[1]) / 300);
  const counts = [0, 1].map((axis) => Math.ceil((high[axis] - low[axis]) / step) + 1), grid = Array(counts[0] * counts[1]).fill(0);
  // A Gaussian is a product of one factor an axis, which saves an exponential for each cell.
  for (const point of cloud) {
    /** @type {(axis: number, cell: number) => number} */
    const factor = (axis, cell) => Math.exp(-0.5 * ((low[axis] + (cell + 0.5) * step - point[axis]) / bandwidth) ** 2);
    const [across, down] = counts.map((count, axis) => range(count).map((cell) => factor(axis, cell)));
    down.forEach((weight, row) => {
      if (weight > 1e-9) across.forEach((other, column) => (grid[row * counts[0] + column] += (weight * other) / size));
    });
  }
  const shapes = contours().size([counts[0], counts[1]]).thresholds(data.levels)(grid);
  return shapes.map((shape) => shape.coordinates.flat().map((ring) => ring.map(([x, y]) => [low[0] + x * step, low[1] + y * step])));
}

/**
 * @param {Cloud} cloud
 * @param {Point} at
 */
export function isInside(cloud, [x, y]) {
  return cloud.shades[0].some((ring) => polygonContains(/** @type {[number, number][]} */ (ring), [x, y]));
}
