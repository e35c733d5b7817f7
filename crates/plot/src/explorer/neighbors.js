// Exact nearest items, from lower bounds and few solved pairs.

import { reduce } from "#transport";

/** @typedef {{item: number, cost: number}} Candidate */

/** On a bounded plane, points beyond this distance are taken to be at it. */
const REACH = 32;
/** Ties go to the earlier item, so one with more earlier copies than this is never an answer. */
const MOST_ANSWERS = 16;
/** Leaves room for rounding. */
const BOUND_MARGIN = 1 - 1e-5;

/** Searches from one item, or from some of its points. Its methods yield, so that the page stays alive. */
export class NeighborSearch {
  floors = new Float32Array(0);
  /** The other items have no floors of their own, but `farCost` for each. */
  isScreened = new Uint8Array(0);
  farCost = 0;

  /**
   * @param {import("#transport").Space} space
   * @param {number} query
   * @param {Uint16Array} earlierCopies
   * @param {(item: number) => boolean} isJoined
   */
  constructor(space, query, earlierCopies, isJoined) {
    this.space = space;
    this.query = query;
    this.earlierCopies = earlierCopies;
    this.isJoined = isJoined;
  }

  /** For each item and each of the query's points, a cost that the point's mass cannot get below. */
  *screen() {
    const { points, size, dim, count, p, bounded, stretch } = this.space, own = this.query * size * dim;
    const cost = (/** @type {number} */ square) => {
      const length = stretch * Math.sqrt(square), kept = bounded ? Math.sin(Math.atan(length)) : length;
      return Math.min(p === 1 ? kept : kept ** p, 1e38);
    };
    const isNear = bounded && dim === 2 ? this.nearness() : undefined;
    this.floors = new Float32Array(count * size);
    this.isScreened = new Uint8Array(count);
    this.farCost = cost(REACH ** 2);
    for (let item = 0; item < count; item++) {
      if (item % 2048 === 0) yield;
      if (this.earlierCopies[item] > MOST_ANSWERS || (isNear && !isNear(item))) continue;
      this.isScreened[item] = 1;
      for (let i = 0; i < size; i++) {
        let lowest = Infinity;
        for (let at = item * size * dim; at < (item + 1) * size * dim; at += dim) {
          let square = 0;
          for (let d = 0; d < dim; d++) {
            const along = points[own + i * dim + d] - points[at + d];
            square += along * along;
          }
          if (square < lowest) lowest = square;
        }
        this.floors[item * size + i] = cost(lowest);
      }
    }
  }

  /** A quick test that only items beyond REACH fail: a grid of squares, which wraps around. */
  nearness() {
    const { points, size } = this.space, marked = new Uint8Array(1 << 16);
    /** @type {(x: number, y: number) => number} */
    const square = (x, y) => ((Math.floor(x / REACH) & 255) << 8) | (Math.floor(y / REACH) & 255);
    for (let at = 2 * size * this.query; at < 2 * size * (this.query + 1); at += 2) {
      for (const x of [-REACH, 0, REACH]) for (const y of [-REACH, 0, REACH]) marked[square(points[at] + x, points[at + 1] + y)] = 1;
    }
    return (/** @type {number} */ item) => {
      for (let at = 2 * size * item; at < 2 * size * (item + 1); at += 2) if (marked[square(points[at], points[at + 1])]) return true;
      return false;
    };
  }

  /**
   * The `n` of the first `pool` items that are nearest to the query's points `from`.
   * @param {number} n
   */
  *nearest(n, from = this.space.all, pool = this.space.count) {
    if (!this.floors.length) yield* this.screen();
    const { space, query, floors, isScreened, farCost } = this, { size } = space, bounds = new Float64Array(pool);
    const [likeliest, best] = /** @type {Candidate[][]} */ ([[], []]);
    /** @type {(list: Candidate[], entry: Candidate) => void} */
    const keep = (list, entry) => {
      list.push(entry);
      list.sort((a, b) => a.cost - b.cost || a.item - b.item).splice(n);
    };
    const worst = (/** @type {Candidate[]} */ list) => (list.length < n ? Infinity : list[n - 1].cost);
    const solve = (/** @type {number} */ item) => keep(best, { item, cost: space.solve(query, item, from).total / from.length });
    for (let item = 0; item < pool; item++) {
      let total = this.earlierCopies[item] > MOST_ANSWERS || !this.isJoined(item) ? Infinity : 0;
      if (!isScreened[item]) total += from.length * farCost;
      else for (let k = 0; k < from.length; k++) total += floors[item * size + from[k]];
      bounds[item] = (BOUND_MARGIN * total) / from.length;
      if (item !== query && bounds[item] < worst(likeliest)) keep(likeliest, { item, cost: bounds[item] });
    }
    for (const { item } of likeliest) yield solve(item);
    const settled = new Set([query, ...likeliest.map(({ item }) => item)]), others = [], limit = worst(best);
    for (let item = 0; item < pool; item++) {
      if (bounds[item] > limit || bounds[item] === Infinity || settled.has(item)) continue;
      others.push({ item, cost: BOUND_MARGIN * reduce(space.cost(query, item, from), size) });
      if (others.length % 64 === 0) yield;
    }
    for (const { item, cost } of others.sort((a, b) => a.cost - b.cost)) {
      if (cost > worst(best)) break;
      yield solve(item);
    }
    return best.map(({ item, cost }) => ({ item, distance: space.length(cost) }));
  }
}
