// From two clouds to their distance and its gradients. A pair has `THREADS` threads, and each
// owns four points of either cloud, one in each lane of a vector.

@group(0) @binding(2) var<storage, read> xs: array<f32>;
@group(0) @binding(3) var<storage, read> ys: array<f32>;
// Each pair's distance, and its outcome.
@group(0) @binding(4) var<storage, read_write> results: array<vec2f>;
// `[pairs, M + N, K]`.
@group(0) @binding(5) var<storage, read_write> gradients: array<f32>;
// `[pairs, M, N]`.
@group(0) @binding(6) var<storage, read_write> plans: array<f32>;

// Below this, a cost may have lost digits to underflow.
const LEAST_COST = 1e-14;
const LARGEST_COST = 1e25;
// The largest cost over `reg` at which rounding the cost leaves the plan, or the distance, alone.
const SHARPEST = select(1e6, 2e4, GRADIENT || PLAN || TRAINING);

alias Point = array<f32, K>;
// A number for each column.
alias Line = array<vec4f, THREADS>;

// `<C, P>`, and the pair's outcome.
struct Solved {
    total: f32,
    outcome: f32,
}

var<private> pair: u32;
// False in the spare threads of the last workgroup, which repeat a pair to reach every barrier.
var<private> present: bool;
// Set by a ground that may have lost a distance's digits.
var<private> doubtful: bool;
// Set when the bound has hidden a distance that is not finite.
var<private> overflowed: bool;

fn own_points() -> vec4u {
    return 4u * rank() + vec4u(0u, 1u, 2u, 3u);
}

fn sum_of(lanes: vec4f) -> f32 {
    return (lanes.x + lanes.y) + (lanes.z + lanes.w);
}

fn max_of(lanes: vec4f) -> f32 {
    return max(max(lanes.x, lanes.y), max(lanes.z, lanes.w));
}

fn min_of(lanes: vec4f) -> f32 {
    return -max_of(-lanes);
}

// Two sums, then two maxima, over the pair's threads.
fn all_reduce(sums: vec2f, maxima: vec2f) -> vec4f {
    publish(vec4f(sums, maxima));
    var combined = vector_from(0u);
    @unroll(4) for (var t = 1u; t < THREADS; t++) {
        let other = vector_from(t);
        combined = vec4f(combined.xy + other.xy, max(combined.zw, other.zw));
    }
    return combined;
}

// The shared matrix at this thread's columns, and the rows of thread `t`.
fn own_columns(t: u32) -> mat4x4f {
    let at = min(own_points(), vec4u(N - 1u)) * THREADS + t;
    return mat4x4f(
        matrices[address(at.x)], matrices[address(at.y)], matrices[address(at.z)], matrices[address(at.w)],
    );
}

// Lanes beyond a cloud's end repeat its last point, and have no mass.
fn x_point(cloud: u32, i: u32) -> Point {
    var point: Point;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        point[axis] = xs[(cloud * M + min(i, M - 1u)) * K + axis];
    }
    return point;
}

fn y_point(cloud: u32, j: u32) -> Point {
    var point: Point;
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        point[axis] = ys[(cloud * N + min(j, N - 1u)) * K + axis];
    }
    return point;
}

// Whether this thread's share of both clouds is finite. A NaN need not reach the distance: `max`
// and `clamp` may drop it, and so may fast math.
fn valid(x: u32, y: u32) -> bool {
    var faults = 0u;
    for (var at = rank(); at < max(M, N) * K; at += THREADS) {
        faults |= u32(!finite(xs[x * M * K + min(at, M * K - 1u)]));
        faults |= u32(!finite(ys[y * N * K + min(at, N * K - 1u)]));
    }
    return faults == 0u;
}

// Writes the cost to the shared matrix, and returns the largest entry of this thread's rows.
fn measure(x: u32, y: u32) -> f32 {
    var own: array<Point, OWN>;
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        own[lane] = x_point(x, own_points()[lane]);
    }
    var largest = 0.0;
    @unroll(SINGLE) for (var j = 0u; j < N; j++) {
        let other = y_point(y, j);
        var costs: vec4f;
        @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
            costs[lane] = cost_of(ground(own[lane], other));
        }
        costs = select(vec4f(costs.x), costs, vec4u(0u, 1u, 2u, 3u) < vec4u(OWN));
        matrices[address(j * THREADS + rank())] = costs;
        largest = max(largest, max_of(costs));
    }
    return largest;
}

fn keep_plan(j: u32, moved: vec4f) {
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        let i = own_points()[lane];
        if PLAN && present && i < M {
            plans[(pair * M + i) * N + j] = moved[lane];
        }
    }
}

fn keep_gradient(row: u32, factor: f32, gradient: Point) {
    @unroll(K) for (var axis = 0u; axis < K; axis++) {
        gradients[(pair * (M + N) + row) * K + axis] = factor * gradient[axis];
    }
}

// The shared matrix now holds `∂<C, P>/∂C`.
fn gradient_x(x: u32, y: u32, factor: f32) {
    var own: array<Point, OWN>;
    var sums: array<Point, OWN>;
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        own[lane] = x_point(x, own_points()[lane]);
    }
    @unroll(SINGLE) for (var j = 0u; j < N; j++) {
        let other = y_point(y, j);
        let grads = matrices[address(j * THREADS + rank())];
        @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
            sums[lane] = backprop(own[lane], other, grads[lane], sums[lane]);
        }
    }
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        if own_points()[lane] < M {
            keep_gradient(own_points()[lane], factor, sums[lane]);
        }
    }
}

fn gradient_y(x: u32, y: u32, factor: f32) {
    var own: array<Point, OWN>;
    var sums: array<Point, OWN>;
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        own[lane] = y_point(y, own_points()[lane]);
    }
    @unroll(SINGLE) for (var i = 0u; i < M; i++) {
        let other = x_point(x, i);
        let grads = transpose(own_columns(i / 4u))[i % 4u];
        @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
            sums[lane] = backprop(own[lane], other, grads[lane], sums[lane]);
        }
    }
    @unroll(4) for (var lane = 0u; lane < OWN; lane++) {
        if own_points()[lane] < N {
            keep_gradient(M + own_points()[lane], factor, sums[lane]);
        }
    }
}

// Mesa's software driver cuts every loop short once a thread has gone round 65535 times in all.
// This loop, whose length no compiler can know, shows whether that has happened.
fn loops_ran() -> bool {
    var rest = job.pairs | 4u;
    while rest > 1u {
        rest >>= 1u;
    }
    return rest == 1u;
}

@compute @workgroup_size(PAIRS * THREADS)
fn solve(thread: Invocation) {
    let first_pair = (job.first_group + thread.group.x) * PAIRS;
    if !can_exchange(thread, first_pair) {
        return;
    }
    let wanted = first_pair + join(thread.local);
    present = wanted < job.pairs;
    pair = min(wanted, job.pairs - 1u);
    let x = feed[job.left + pair];
    let y = feed[job.right + pair];

    let own_largest = measure(x, y);
    let measured = all_reduce(vec2f(f32(overflowed), f32(!valid(x, y))), vec2f(own_largest, f32(doubtful)));
    let largest = measured.z;
    let solved = couple(largest);
    let total = solved.total;
    let distance = select(select(pow(total, 1.0 / job.p), 0.0, total < 1e-36), total, LINEAR);
    sync();
    if GRADIENT && present {
        let factor = select(select(distance / total, 0.0, total < LEAST_COST), 1.0, LINEAR);
        gradient_x(x, y, factor);
        gradient_y(x, y, factor);
    }

    let in_range = TRAINING || (total > max(largest * 1e-20, LEAST_COST) && largest < LARGEST_COST);
    var outcome = max(solved.outcome, select(ROUGH, CONVERGED, in_range && measured.w == 0.0));
    if !(loops_ran() && finite(total) && finite(distance) && finite(largest)) || measured.x > 0.0 {
        outcome = UNSOLVED;
    }
    if present && rank() == 0u {
        results[pair] = vec2f(distance, select(outcome, INVALID, measured.y > 0.0));
    }
}
