// The converged plan `P = diag(a u) kernel diag(b v)`, by the method of the SIMD solver: Sinkhorn
// steps while the temperature halves down to `reg`, then Newton's.
//
// While a pair waits for the rest of its workgroup its numbers do not change, so its result does
// not depend on the others.

// The first temperature is high enough that no reduced cost is more than this many times it.
const FIRST_RANGE = 12.0;
// Sinkhorn steps before a halving, and after the last.
const STAGE_SWEEPS = 3u;
const LAST_SWEEPS = 4u;
// After this many halvings Sinkhorn alone falls behind, and each stage is taken to a tolerance.
const EASY_HALVINGS = select(0u, 3u, M == N && !WEIGHTED);
const STAGE_TOLERANCE = 0.03;
const MOST_STEPS = 40u;
// Entries are raised to this before they are squared. That is harmless while the scalings stay
// within `MOST_DRIFT` of each other.
const FLOOR = 1e-9;
const MOST_DRIFT = 1e9;
// What rounding may hide in the total error of the marginals.
const ROUNDING = 1e-7;
const LEAST_MASS = 1e-30;

// This thread's four rows of a matrix, column by column.
alias Rows = array<vec4f, N>;

var<private> cost: Rows;
var<private> kernel: Rows;
// The masses and the scalings of this thread's rows, and of its columns.
var<private> a: vec4f;
var<private> b: vec4f;
var<private> u: vec4f;
var<private> v: vec4f;

fn own_masses(first: u32, count: u32) -> vec4f {
    var masses = vec4f(1.0 / f32(count));
    if WEIGHTED {
        let at = job.masses + pair * (M + N) + first + min(own_points(), vec4u(count - 1u));
        masses = vec4f(feed_number(at.x), feed_number(at.y), feed_number(at.z), feed_number(at.w));
    }
    return select(vec4f(), masses, own_points() < vec4u(count));
}

// Direct3D's stock compiler, FXC, cannot assign to a lane that a variable names.
fn with_lane(lanes: vec4f, lane: u32, value: f32) -> vec4f {
    return select(lanes, vec4f(value), vec4u(0u, 1u, 2u, 3u) == vec4u(lane));
}

// `kernel × by_column`, at this thread's rows.
fn sum_rows(by_column: vec4f) -> vec4f {
    publish(by_column);
    var sums = vec4f();
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        sums += kernel[j] * number_for(j);
    }
    return sums;
}

// Makes the rows exact, and returns the column sums of `diag(a u) kernel`.
fn sweep() -> vec4f {
    u = 1.0 / max(sum_rows(b * v), vec4f(LEAST_MASS));
    var parts: Line;
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        parts[j / 4u] = with_lane(parts[j / 4u], j % 4u, dot(kernel[j], a * u));
    }
    return sum_columns(parts);
}

// Halves the temperature by squaring `P / (a × b)`, which only massless points can take far above 1.
fn square(begun: bool) {
    publish(v);
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        let ratio = clamp(kernel[j] * u * number_for(j), vec4f(FLOOR), vec4f(1.0 / FLOOR));
        kernel[j] = select(kernel[j], ratio * ratio, begun);
    }
}

// Finds the scalings, and returns the total error of the columns.
fn converge(halvings: u32, goal: f32) -> f32 {
    var error = 0.0;
    var steady = true;
    for (var stages = max_over_pairs(halvings) + 1u; stages > 0u; stages--) {
        let left = stages - 1u;
        let late = halvings >= left + EASY_HALVINGS;
        let sweeps = select(STAGE_SWEEPS, LAST_SWEEPS, left == 0u);
        let tolerance = select(select(HUGE, STAGE_TOLERANCE, late), goal, left == 0u);
        v = vec4f(1.0);
        for (var done = 0u; done <= sweeps + MOST_STEPS; done++) {
            let sums = sweep();
            if done < sweeps {
                v = 1.0 / max(sums, vec4f(LEAST_MASS));
                continue;
            }
            let shortfall = b - b * v * sums;
            let relative = abs(shortfall) / max(b, vec4f(LEAST_MASS));
            let combined = all_reduce(vec2f(sum_of(abs(shortfall)), 0.0), vec2f(max_of(relative), 0.0));
            error = combined.x;
            let unfinished = error > tolerance && done < sweeps + MOST_STEPS;
            if max_over_pairs(u32(unfinished)) == 0u {
                break;
            }
            let damping = 0.3 * min(combined.z, 1.0) + 2e-6;
            let change = solve_laplacian(u * sqrt(a), b * v, damping * b, shortfall);
            // This ratio is `e^change` to second order.
            let middle = clamp(0.5 * change, vec4f(-0.76), vec4f(0.76));
            v = select(v, v * (1.0 + middle) / (1.0 - middle), unfinished);
        }
        let bounds = vec2f(max_of(select(vec4f(), v, b > vec4f())), max_of(select(vec4f(), 1.0 / v, b > vec4f())));
        let drift = all_reduce(vec2f(), bounds);
        steady = steady && (tolerance == HUGE || drift.z * drift.w < MOST_DRIFT);
        if left > 0u {
            square(halvings >= left);
        }
    }
    return select(HUGE, error, steady);
}

// The error of the marginals that a plan of cost `total` may have. Correcting them moves mass at a
// price of at most `spread`, the widest range of a row of the cost.
fn allowed(total: f32, spread: f32, largest: f32) -> f32 {
    let ratio = max(total, largest * job.near_zero) * job.p / max(spread, LEAST_COST);
    return select(min(ratio * 1e-3, 5e-4), clamp(ratio * 0.1, 4e-3, 0.04), TRAINING);
}

// With rows of `kernel` that sum to 1 and have costs `means`, multiplies it by
// `1 + (α + β - C) / reg`, where `α[i] + β[j]` is the least-squares fit of `C` with weights `P`.
fn differentiate(means: vec4f, reg: f32) {
    var parts: Line;
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        parts[j / 4u] = with_lane(parts[j / 4u], j % 4u, dot(a * kernel[j], cost[j] - means));
    }
    let excess = sum_columns(parts);
    publish(solve_laplacian(sqrt(a), vec4f(1.0), 1e-5 * b, excess));
    var fitted = vec4f();
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        fitted += kernel[j] * number_for(j);
    }
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        kernel[j] *= 1.0 + ((means - cost[j]) + (number_for(j) - fitted)) * (1.0 / reg);
    }
}

// Replaces the cost in the shared matrix by `∂<C, P>/∂C`.
fn couple(largest: f32) -> Solved {
    a = own_masses(0u, M);
    b = own_masses(M, N);
    // A gradient step gains nothing from a plan too sharp for `f32`; a reported figure goes to the CPU.
    let usable = finite(largest) && (TRAINING || largest <= job.reg * SHARPEST);
    let reg = max(job.reg, largest / SHARPEST);

    // Row minima come off the cost, and then the column minima of what remains.
    var row_least = vec4f(HUGE);
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        cost[j] = matrices[address(j * THREADS + rank())];
        row_least = min(row_least, cost[j]);
    }
    sync();
    publish(row_least);
    var low = vec4f(HUGE);
    var high = vec4f();
    @unroll(4) for (var t = 0u; t < THREADS; t++) {
        let columns = own_columns(t);
        let taken = vector_from(t);
        @unroll(4) for (var lane = 0u; lane < 4; lane++) {
            low[lane] = min(low[lane], min_of(columns[lane] - taken));
            high[lane] = max(high[lane], max_of(columns[lane] - taken));
        }
    }
    let reduced = all_reduce(vec2f(dot(a, row_least) + dot(b, low), 0.0), vec2f(max_of(high), max_of(high - low)));
    let spread = reduced.z;

    let range = select(1.0, max(reduced.w / (FIRST_RANGE * reg), 1.0), usable);
    let halvings = min(u32(ceil(log2(range) - 1e-3)), 24u);
    let rate = 1.442695041 / (reg * f32(1u << halvings));
    publish(low);
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        kernel[j] = exp2(max((row_least - cost[j] + number_for(j)) * rate, vec4f(-80.0)));
    }
    let goal = max(0.9 * allowed(reduced.x, spread, largest) - ROUNDING, 4.0 * ROUNDING);
    let error = converge(halvings, select(HUGE, goal, usable));

    publish(b * v);
    var means = vec4f();
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        kernel[j] *= u * number_for(j);
        means += kernel[j] * cost[j];
        if PLAN {
            keep_plan(j, a * kernel[j]);
        }
    }
    let total = all_reduce(vec2f(dot(a, means), 0.0), vec2f()).x;
    if THROUGH_PLAN {
        differentiate(means, reg);
    }
    sync();
    @unroll(SMALL) for (var j = 0u; j < N; j++) {
        matrices[address(j * THREADS + rank())] = a * kernel[j];
    }
    let met = usable && finite(error) && error + ROUNDING <= allowed(total, spread, largest);
    return Solved(total, select(ROUGH, CONVERGED, met));
}
