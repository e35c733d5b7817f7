// What every shader starts with.

// One dispatch. It mirrors `Job` in job.rs, which says what each field is.
struct Job {
    parameters: vec4f,
    pairs: u32,
    left: u32,
    right: u32,
    masses: u32,
    reg: f32,
    softness: f32,
    p: f32,
    near_zero: f32,
    targets: u32,
    weights: u32,
    entries: u32,
    runs: u32,
    run_starts: u32,
    run_rows: u32,
    rows: u32,
    row_starts: u32,
    slot: u32,
    rate: f32,
    scale_rate: f32,
    smoothing: f32,
    first_group: u32,
    first_row: u32,
    part_rows: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> feed: array<u32>;

// A pair's outcome. A rough result is finite, but misses the tolerance.
const CONVERGED = 0.0;
const ROUGH = 1.0;
const UNSOLVED = 2.0;
// Its workgroup was not one subgroup, so it was not solved.
const NOT_ONE_SUBGROUP = 3.0;
// One of its coordinates is not finite.
const INVALID = 4.0;

// WGSL has no infinity.
const HUGE = 3e38;

fn feed_number(at: u32) -> f32 {
    return bitcast<f32>(feed[at]);
}

// Compilers may assume that arithmetic is finite, and Metal's does. So this tests the bits, and
// against the largest `f32`: a test for the bits of infinity is one that they can know and drop.
fn finite(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) < 0x7f7fffffu;
}

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local: u32,
}

// A stage may take several dispatches.
fn group_of(thread: Thread) -> u32 {
    return job.first_group + thread.group.x;
}
