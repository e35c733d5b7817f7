// The model's distance, converged in double precision. Each row of a plan sums to 1.

/** @typedef {{ground: string, bounded: boolean, p: number, reg: number, scale: number}} Metric */
/** @typedef {(z: ArrayLike<number>, a: number, b: number, dim: number) => number} Ground The distance between the points at two offsets of `z`. */
/** @typedef {{from: number, to: number, mass: number, length: number, share: number}} Move */

/** @type {Record<string, Ground>} */
const GROUNDS = {
  euclidean(z, a, b, dim) {
    let sum = 0;
    for (let d = 0; d < dim; d++) sum += (z[a + d] - z[b + d]) * (z[a + d] - z[b + d]);
    return Math.sqrt(sum);
  },
  manhattan(z, a, b, dim) {
    let sum = 0;
    for (let d = 0; d < dim; d++) sum += Math.abs(z[a + d] - z[b + d]);
    return sum;
  },
  chebyshev(z, a, b, dim) {
    let most = 0;
    for (let d = 0; d < dim; d++) most = Math.max(most, Math.abs(z[a + d] - z[b + d]));
    return most;
  },
  hyperbolic(z, a, b, dim) {
    let r = 1e-300, s = 1e-300, chord = 0;
    for (let d = 0; d < dim; d++) {
      r += z[a + d] ** 2;
      s += z[b + d] ** 2;
    }
    r = Math.sqrt(r);
    s = Math.sqrt(s);
    for (let d = 0; d < dim; d++) chord += (z[a + d] / r - z[b + d] / s) ** 2;
    return 2 * Math.asinh(Math.sqrt(Math.sinh((r - s) / 2) ** 2 + (Math.sinh(r) * Math.sinh(s) * chord) / 4));
  },
};

/** Beyond 1e9 it is 1, and the square may overflow. */
const bound = (/** @type {number} */ r) => (r > 1e9 ? 1 : r / Math.sqrt(1 + r * r));

/**
 * Subtracts row minima and then column minima in place. Their means sum to a bound on the mean cost.
 * @param {Float64Array} cost
 * @param {number} size
 */
export function reduce(cost, size) {
  const rows = cost.length / size;
  return subtractMinima(cost, rows, size, size, 1) + subtractMinima(cost, size, 1, rows, size);
}

/**
 * @param {Float64Array} cost
 * @param {number} lines
 * @param {number} across
 * @param {number} length
 * @param {number} along
 */
function subtractMinima(cost, lines, across, length, along) {
  let total = 0;
  for (let line = 0; line < lines; line++) {
    let lowest = Infinity;
    for (let k = 0, at = line * across; k < length; k++, at += along) if (cost[at] < lowest) lowest = cost[at];
    for (let k = 0, at = line * across; k < length; k++, at += along) cost[at] -= lowest;
    total += lowest;
  }
  return total / lines;
}

/**
 * Solves a symmetric positive definite system in place, reading only its upper triangle.
 * @param {Float64Array} matrix
 * @param {Float64Array} rhs
 */
function solveSymmetric(matrix, rhs) {
  const size = rhs.length;
  for (let k = 0; k < size; k++) {
    for (let i = k + 1; i < size; i++) {
      const factor = matrix[k * size + i] / matrix[k * size + k];
      for (let j = i; j < size; j++) matrix[i * size + j] -= factor * matrix[k * size + j];
      rhs[i] -= factor * rhs[k];
    }
  }
  for (let k = size - 1; k >= 0; k--) {
    for (let j = k + 1; j < size; j++) rhs[k] -= matrix[k * size + j] * rhs[j];
    rhs[k] /= matrix[k * size + k];
  }
}

/**
 * Damped Newton steps on the columns of `logs`, until `plan`, its row-wise softmax, is balanced.
 * @param {Float64Array} logs
 * @param {Float64Array} plan
 * @param {number} size
 * @param {number} tolerance
 */
function balance(logs, plan, size, tolerance) {
  const shortfall = new Float64Array(size), hessian = new Float64Array(size * size), due = logs.length / size ** 2;
  for (let step = 0; step < 5000; step++) {
    shortfall.fill(due);
    for (let row = 0; row < logs.length; row += size) {
      let top = -Infinity, sum = 0;
      for (let j = 0; j < size; j++) top = Math.max(top, logs[row + j]);
      for (let j = 0; j < size; j++) sum += plan[row + j] = Math.exp((logs[row + j] -= top));
      for (let j = 0; j < size; j++) shortfall[j] -= plan[row + j] /= sum;
    }
    const error = shortfall.reduce((most, gap) => Math.max(most, Math.abs(gap)), 0);
    if (error < tolerance) return;
    hessian.fill(0);
    for (let i = 0; i < size; i++) {
      hessian[i * size + i] = due - shortfall[i] + error / 2;
      for (let row = 0; row < logs.length; row += size) {
        const mass = plan[row + i];
        if (mass > 1e-30) for (let j = i; j < size; j++) hessian[i * size + j] -= mass * plan[row + j];
      }
    }
    solveSymmetric(hessian, shortfall);
    for (let j = 0; j < size; j++) {
      const change = Math.max(-1, Math.min(1, shortfall[j]));
      for (let at = j; at < logs.length; at += size) logs[at] += change;
    }
  }
  throw new Error("The transport plan did not converge.");
}

/**
 * @param {Float64Array} cost
 * @param {number} size
 * @param {number} asked
 */
function transportPlan(cost, size, asked) {
  const logs = cost.slice(), plan = new Float64Array(cost.length), isSquare = cost.length === size * size;
  reduce(logs, size);
  let range = logs.reduce((a, b) => Math.max(a, b));
  if (isSquare && !(range / asked <= 1e6)) {
    const exact = exactPlan(cost, size), used = logs.reduce((most, entry, at) => Math.max(most, exact[at] * entry), 0);
    // A dearer entry gets no mass, and annealing from above it would round the others away.
    range = Math.min(range, 2 * size * (used + 100 * asked));
    // Beyond this, rounding outweighs the entropy, and the exact plan has the same cost to every digit.
    if (!(range / asked <= 1e12)) return exact;
    for (let at = 0; at < logs.length; at++) if (logs[at] > range) logs[at] = Infinity;
  }
  // Part of a cloud has no assignment, so it gets an entropy that is too small to change an order.
  const reg = isSquare ? asked : Math.max(asked, range * 1e-8) || 1;
  const halvings = Math.max(0, Math.ceil(Math.log2(range / reg / 4)));
  for (let at = 0; at < logs.length; at++) logs[at] /= -reg * 2 ** halvings;
  for (let stage = 0; stage < halvings; stage++) {
    balance(logs, plan, size, 1e-2);
    for (let at = 0; at < logs.length; at++) logs[at] *= 2;
  }
  balance(logs, plan, size, 1e-7);
  return plan;
}

/**
 * The cheapest assignment, by shortest augmenting paths from a spare column.
 * @param {Float64Array} cost
 * @param {number} size
 */
function exactPlan(cost, size) {
  const rowPrice = new Float64Array(size), columnPrice = new Float64Array(size + 1);
  const owner = new Int32Array(size + 1).fill(-1), previous = new Int32Array(size);
  for (let row = 0; row < size; row++) {
    const slack = new Float64Array(size + 1).fill(Infinity), reached = new Uint8Array(size + 1);
    let column = size;
    owner[column] = row;
    while (owner[column] >= 0) {
      reached[column] = 1;
      const i = owner[column];
      let next = -1;
      for (let j = 0; j < size; j++) {
        if (reached[j]) continue;
        const reduced = cost[i * size + j] - rowPrice[i] - columnPrice[j];
        if (reduced < slack[j]) [slack[j], previous[j]] = [reduced, column];
        if (next < 0 || slack[j] < slack[next]) next = j;
      }
      const rise = slack[next];
      for (let j = 0; j <= size; j++) {
        if (reached[j]) {
          rowPrice[owner[j]] += rise;
          columnPrice[j] -= rise;
        } else slack[j] -= rise;
      }
      column = next;
    }
    for (; column !== size; column = previous[column]) owner[column] = owner[previous[column]];
  }
  const plan = new Float64Array(cost.length);
  for (let j = 0; j < size; j++) plan[owner[j] * size + j] = 1;
  return plan;
}

/** Clouds of `size` points in `dim` coordinates, and the distance between them. */
export class Space {
  /**
   * @param {ArrayLike<number>} points
   * @param {number} size
   * @param {number} dim
   * @param {Metric} metric
   */
  constructor(points, size, dim, { ground, bounded, p, reg, scale }) {
    this.points = points;
    this.size = size;
    this.dim = dim;
    this.bounded = bounded;
    this.p = p;
    this.reg = reg;
    this.scale = scale;
    this.plainGround = GROUNDS[ground];
    // No ground's distance is below this many times the Euclidean one.
    this.stretch = ground === "chebyshev" ? dim ** -0.5 : 1;
    this.count = points.length / (size * dim);
    this.all = Array.from({ length: size }, (_, point) => point);
    this.scratch = new Float64Array(size * size);
  }

  /**
   * From the points `from` of item `a` to all of `b`. Valid until the next call.
   * @param {number} a
   * @param {number} b
   */
  cost(a, b, from = this.all) {
    const { points, size, dim, plainGround, scratch } = this;
    for (let i = 0; i < from.length; i++) {
      for (let j = 0; j < size; j++) {
        const cost = (scratch[i * size + j] = this.costOf(plainGround(points, (a * size + from[i]) * dim, (b * size + j) * dim, dim)));
        if (!(cost < Infinity)) throw new Error("These clouds are too far apart to measure.");
      }
    }
    return scratch.subarray(0, from.length * size);
  }

  /**
   * The cost of a move between points that are this far apart on the plain ground.
   * @param {number} apart
   */
  costOf(apart) {
    const length = this.bounded ? bound(apart) : apart;
    return this.p === 1 ? length : this.p === 2 ? length * length : length ** this.p;
  }

  /**
   * A cost for each unit of mass, as a length in the input's units.
   * @param {number} cost
   */
  length(cost) {
    return this.scale * cost ** (1 / this.p);
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  solve(a, b, from = this.all) {
    const cost = this.cost(a, b, from), plan = transportPlan(cost, this.size, this.reg);
    const total = plan.reduce((sum, mass, at) => sum + mass * cost[at], 0);
    return { cost, plan, total, distance: this.length(total / from.length) };
  }

  /**
   * The distance, and every move that has any mass.
   * @param {number} a
   * @param {number} b
   * @returns {{distance: number, moves: Move[]}}
   */
  explain(a, b) {
    const { size } = this, { cost, plan, total, distance } = this.solve(a, b);
    const moves = Array.from(plan, (ofPoint, at) => ({
      from: Math.floor(at / size),
      to: at % size,
      mass: ofPoint / size,
      length: this.length(cost[at]),
      share: total > 0 ? (ofPoint * cost[at]) / total : 0,
    }));
    return { distance, moves: moves.filter((move) => move.mass > 0) };
  }
}
