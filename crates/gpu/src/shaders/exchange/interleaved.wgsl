// Several threads to a pair, and `PAIRS` pairs to a workgroup.

// Entry `j * THREADS + t` holds rows `4t..4t + 4` of column `j` of a matrix.
var<workgroup> matrices: array<vec4f, N * THREADS * PAIRS>;
var<private> local_index: u32;

// Returns the thread's pair within the workgroup.
fn join(local: u32) -> u32 {
    local_index = local;
    return local % PAIRS;
}

fn rank() -> u32 {
    return local_index / PAIRS;
}

// Pairs are interleaved, so that neighbouring threads use different memory banks.
fn address(entry: u32) -> u32 {
    return entry * PAIRS + local_index % PAIRS;
}

fn sync() {
    workgroupBarrier();
}
