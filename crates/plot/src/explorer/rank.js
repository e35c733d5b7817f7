// Where one item comes among the neighbours of another.

import { withCommas } from "#format";
import { dim, labels, size, space } from "#items";
import { areJoined } from "#paths";
import { reduce } from "#transport";

/** Up to this rank every item in doubt is solved. Past k times this, one in k + 1 is. */
const LAST_EXACT = 500;
/** Leaves room for rounding, as a share of the cost. */
const MARGIN = 1e-9;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

/**
 * Bounds on the mean cost, from a ball around the points of `item`.
 * @param {number} query
 * @param {number} item
 */
function ballBounds(query, item) {
  const { points, plainGround } = space, middle = item * size * dim;
  let radius = 0, low = 0, high = 0;
  for (let at = dim; at < size * dim; at += dim) radius = Math.max(radius, plainGround(points, middle, middle + at, dim));
  for (let at = 0; at < size * dim; at += dim) {
    const apart = plainGround(points, query * size * dim + at, middle, dim);
    low += space.costOf(Math.max(0, apart - radius));
    high += space.costOf(apart + radius);
  }
  return { low: low / size, high: high / size };
}

/**
 * Tighter ones. No entropic plan costs more than the one that spreads each point evenly.
 * @param {number} query
 * @param {number} item
 */
function matrixBounds(query, item) {
  const cost = space.cost(query, item);
  let total = 0;
  for (let at = 0; at < cost.length; at++) total += cost[at];
  return { low: reduce(cost, size), high: total / cost.length };
}

/**
 * The rank of `other`, from 1, with ties in the items' order. It yields, so that the page stays alive.
 * @param {number} query
 * @param {number} other
 */
export function* rankOf(query, other) {
  const costTo = (/** @type {number} */ item) => space.solve(query, item).total / size;
  const limit = costTo(other), below = limit * (1 - MARGIN), above = limit * (1 + MARGIN), doubtful = [];
  let rank = 1;
  for (let item = 0; item < labels.length; item++) {
    if (item % 512 === 0) yield;
    if (item === query || item === other || !areJoined(query, item)) continue;
    let bounds = ballBounds(query, item);
    if (bounds.low <= above && bounds.high >= below) bounds = matrixBounds(query, item);
    if (bounds.high < below) rank++;
    else if (bounds.low <= above) doubtful.push({ item, low: bounds.low });
  }
  doubtful.sort((a, b) => a.low - b.low);
  for (let at = 0, step = 1; at < doubtful.length; at += step) {
    step = Math.min(Math.ceil(rank / LAST_EXACT), doubtful.length - at);
    const { item } = doubtful[at + (step >> 1)], cost = costTo(item);
    if (cost < limit || (cost === limit && item < other)) rank += step;
    yield;
  }
  return rank;
}

/**
 * The squared distance between the closest points of two items.
 * @param {number} a
 * @param {number} b
 */
function squaredGap(a, b) {
  const { points } = space, length = size * dim;
  let lowest = Infinity;
  for (let x = a * length; x < (a + 1) * length; x += dim) {
    for (let y = b * length; y < (b + 1) * length; y += dim) {
      let square = 0;
      for (let d = 0; d < dim; d++) square += (points[x + d] - points[y + d]) * (points[x + d] - points[y + d]);
      if (square < lowest) lowest = square;
    }
  }
  return lowest;
}

/**
 * `rankOf` for items at the greatest distance, by the rule of ranks.rs.
 * @param {number} query
 * @param {number} other
 */
export function* rankByGap(query, other) {
  const limit = squaredGap(query, other);
  let rank = 1;
  for (let item = 0; item < labels.length; item++) {
    if (item % 512 === 0) yield;
    if (item === query || !areJoined(query, item)) continue;
    const square = squaredGap(query, item);
    if (square < limit || (square === limit && item < other)) rank++;
  }
  return rank;
}

/**
 * "3rd nearest of 60,237"
 * @param {number} rank
 */
export function spellRank(rank) {
  const isExact = rank <= LAST_EXACT, shown = isExact ? rank : Math.min(Number(rank.toPrecision(2)), labels.length - 1);
  const ordinal = `${isExact ? "" : "About "}${withCommas(shown)}${ENDINGS[ORDINALS.select(shown)]}`;
  return `${rank === 1 ? "Nearest" : `${ordinal} nearest`} of ${withCommas(labels.length)}`;
}
