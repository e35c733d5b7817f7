// The rest of a training step, once its pairs are solved: `score`, `sum_runs`, `move_rows` and
// `finish_step`, in that order. Every sum has a fixed order, so a device repeats a run exactly.

// One part of the table, `[rows, NUMBERS]` from `job.first_row` on, and the optimiser's state for
// each of those rows. `sum_runs` and `move_rows` are run for each part.
@group(0) @binding(2) var<storage, read_write> points: array<f32>;
@group(0) @binding(3) var<storage, read_write> moments: array<f32>;
// Each pair's distance, and its outcome.
@group(0) @binding(4) var<storage, read_write> results: array<vec2f>;
// `[pairs, 2, NUMBERS]`.
@group(0) @binding(5) var<storage, read_write> gradients: array<f32>;
// `[runs, NUMBERS + 1]`: a run's gradient, then the weight of its pairs.
@group(0) @binding(6) var<storage, read_write> sums: array<f32>;
// The derivative of the weighted loss by each pair's distance.
@group(0) @binding(7) var<storage, read_write> loss_gradients: array<f32>;
// The learned scale and its moments; then a tally for each step sent together; then one for each
// workgroup of `score`. A tally is loss, weight, the scale's gradient, and unconverged pairs.
@group(0) @binding(8) var<storage, read_write> step_totals: array<vec4f>;

// Keeps the state of an idle coordinate from decaying to zero.
const TINY = 1e-20;
// Beyond this logit a probability counts as 0.
const FLAT = 30.0;
// A pair that is not finite counts as this many unconverged ones, which tells the host to end the
// run. Under fast math a NaN in the loss might not arrive.
const NOT_FINITE = 1e20;

var<private> learned_scale: f32;
var<workgroup> terms: array<vec4f, WIDTH>;

// The sum over the workgroup.
fn total(local: u32, own: vec4f) -> vec4f {
    terms[local] = own;
    for (var stride = WIDTH / 4u; stride > 0u; stride /= 4u) {
        workgroupBarrier();
        if local < stride {
            terms[local] = (terms[local] + terms[local + stride]) + (terms[local + 2u * stride] + terms[local + 3u * stride]);
        }
    }
    workgroupBarrier();
    return terms[0];
}

// Returns the new mean and square, and the direction to move against.
fn adam(mean: f32, square: f32, grad: f32) -> vec3f {
    let moved = vec2f(0.9 * mean + 0.1 * grad, 0.99 * square + 0.01 * grad * grad) + TINY;
    return vec3f(moved, moved.x / sqrt(moved.y));
}

// What a loss may call; `LossShader` documents it.

fn pair_distance(pair: u32) -> f32 {
    return learned_scale * results[pair].x;
}

fn pair_target(pair: u32) -> f32 {
    return feed_number(job.targets + pair);
}

fn parameter(i: u32) -> f32 {
    return job.parameters[i];
}

// A thread for each pair.
@compute @workgroup_size(WIDTH)
fn score(thread: Thread) {
    let pair = group_of(thread) * WIDTH + thread.local;
    var tally = vec4f();
    if pair < job.pairs {
        let result = results[pair];
        learned_scale = exp(step_totals[0].x);
        let weight = feed_number(job.weights + pair);
        let share = loss(pair);
        let grad = select(share.y * weight * learned_scale, 0.0, result.y >= UNSOLVED);
        loss_gradients[pair] = grad;
        let missed = select(NOT_FINITE, f32(result.y != CONVERGED), finite(result.x) && result.y != INVALID);
        tally = vec4f(share.x * weight, weight, grad * result.x, missed);
    }
    tally = total(thread.local, tally);
    if thread.local == 0u && pair < job.pairs {
        step_totals[1u + SLOTS + group_of(thread)] = tally;
    }
}

// A thread for each number of each run of gradients that belong to one row.
@compute @workgroup_size(WIDTH)
fn sum_runs(thread: Thread) {
    let index = group_of(thread) * WIDTH + thread.local;
    let run = index / NUMBERS;
    let number = index % NUMBERS;
    if run >= job.runs {
        return;
    }
    // The first workgroup may begin in the part before.
    if feed[job.run_rows + run] < job.first_row {
        return;
    }
    var sum = 0.0;
    var weight = 0.0;
    for (var at = feed[job.run_starts + run]; at < feed[job.run_starts + run + 1u]; at++) {
        let entry = feed[job.entries + at];
        let grad = loss_gradients[entry / 2u];
        if grad != 0.0 {
            sum += grad * gradients[entry * NUMBERS + number];
            weight += feed_number(job.weights + entry / 2u);
        }
    }
    sums[run * (NUMBERS + 1u) + number] = sum;
    if number == 0u {
        sums[run * (NUMBERS + 1u) + NUMBERS] = weight;
    }
}

fn sum_of_runs(runs: vec2u, number: u32) -> f32 {
    var sum = 0.0;
    for (var run = runs.x; run < runs.y; run++) {
        sum += sums[run * (NUMBERS + 1u) + number];
    }
    return sum;
}

// AdaGrad for the point that starts at number `first` of a cloud.
fn move_point(runs: vec2u, cloud: u32, first: u32) {
    var squares = 0.0;
    for (var number = first; number < first + K; number++) {
        let grad = sum_of_runs(runs, number);
        squares += grad * grad;
    }
    let at = (cloud + first) / K;
    let state = moments[at] + squares / f32(K) + TINY;
    moments[at] = state;
    for (var number = first; number < first + K; number++) {
        points[cloud + number] -= job.rate / sqrt(state) * sum_of_runs(runs, number);
    }
}

// A workgroup for each row. A row whose pairs all had a gradient of 0 keeps its state.
@compute @workgroup_size(WIDTH)
fn move_rows(thread: Thread) {
    let index = group_of(thread);
    let runs = vec2u(feed[job.row_starts + index], feed[job.row_starts + index + 1u]);
    let row = feed[job.run_rows + runs.x] - job.first_row;
    let weight = sum_of_runs(runs, NUMBERS);
    let moves = weight > 0.0;
    var squares = 0.0;
    if ROW_ADAGRAD {
        // One thread alone reads and writes the row's state.
        if moves && thread.local == 0u {
            squares = moments[row] + TINY;
        }
        for (var number = thread.local; number < NUMBERS; number += WIDTH) {
            let grad = sum_of_runs(runs, number);
            squares += grad * grad / f32(NUMBERS);
        }
        squares = total(thread.local, vec4f(squares)).x;
        if moves && thread.local == 0u {
            moments[row] = squares;
        }
    }
    if !moves {
        return;
    }
    if POINT_ADAGRAD {
        for (var first = thread.local * K; first < NUMBERS; first += WIDTH * K) {
            move_point(runs, row * NUMBERS, first);
        }
        return;
    }
    for (var number = thread.local; number < NUMBERS; number += WIDTH) {
        let grad = sum_of_runs(runs, number);
        if ROW_ADAGRAD {
            points[row * NUMBERS + number] -= job.rate / sqrt(squares) * grad;
        } else {
            let at = 2u * row * NUMBERS + number;
            let moved = adam(moments[at], moments[at + NUMBERS], grad);
            moments[at] = moved.x;
            moments[at + NUMBERS] = moved.y;
            points[row * NUMBERS + number] -= job.rate * moved.z;
        }
    }
}

// One workgroup adds up the step's tally, and moves the scale.
@compute @workgroup_size(WIDTH)
fn finish_step(thread: Thread) {
    var tally = vec4f();
    for (var group = thread.local; group * WIDTH < job.pairs; group += WIDTH) {
        tally += step_totals[1u + SLOTS + group];
    }
    tally = total(thread.local, tally);
    if thread.local == 0u {
        step_totals[1u + job.slot] = tally;
        if LEARN_SCALE {
            let scale = step_totals[0];
            let moved = adam(scale.y, scale.z, tally.z);
            step_totals[0] = vec4f(scale.x - job.scale_rate * moved.z, moved.xy, 0.0);
        }
    }
}
