// The strongest bridges, as bands between their regions.

import { filter } from "#filter";
import { clamp, gap, range } from "#math";
import { members } from "#members";
import { bridges, regions } from "#regions";
import { selected } from "#selection";

/** @import { Bridge } from "#data" */
/** @typedef {{bridge: Bridge, pixels: import("#math").Point[], width: number}} Band */

const MOST_BANDS = 8;
/** Closer in, a band's ends are out of view. */
const MOST_ZOOM = 2;
/** That of the strongest, as a share of the view's shorter side. */
const WIDEST = 0.022;
/** How far the curve's control point is off the straight line, as a share of its length. */
const BEND = 0.15;

/**
 * The open bridge, or those of the overview. They count all items, so a filter hides them.
 * @param {number} zoom
 */
export function shownBands(zoom) {
  const group = members();
  if (selected().length) return [];
  if (group) return group.bridge ? [group.bridge] : [];
  return filter() || zoom > MOST_ZOOM ? [] : bridges.slice(0, MOST_BANDS);
}

/**
 * A quadratic curve, whose width is in proportion to the bridge's items.
 * @param {Bridge} bridge
 * @param {import("#camera").Camera} camera
 * @returns {Band}
 */
export function bandOf(bridge, camera) {
  const [a, b] = [bridge.a, bridge.b].map((end) => camera.pixel(regions[end].at));
  const control = [(a[0] + b[0]) / 2 + BEND * (b[1] - a[1]), (a[1] + b[1]) / 2 - BEND * (b[0] - a[0])];
  const steps = clamp(Math.ceil(gap(a, b) / 6), 2, 300);
  const at = (/** @type {number} */ t) => [0, 1].map((axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * b[axis]);
  const width = Math.max(1.5, (WIDEST * camera.side * bridge.items.length) / Math.max(bridges[0].items.length, 10));
  return { bridge, pixels: range(steps + 1).map((step) => at(step / steps)), width };
}
