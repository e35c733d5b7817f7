// A pair's threads exchange values through workgroup memory, which every adapter has.

alias Invocation = Thread;

fn can_exchange(thread: Invocation, first_pair: u32) -> bool {
    return true;
}

var<workgroup> lines: array<vec4f, THREADS * PAIRS>;
var<workgroup> group_max: atomic<u32>;

// Makes a vector from each thread readable by the others, until the next call.
fn publish(own: vec4f) {
    sync();
    lines[local_index] = own;
    sync();
}

fn vector_from(t: u32) -> vec4f {
    return lines[address(t)];
}

// What the owner of point `j` published in that point's lane.
fn number_for(j: u32) -> f32 {
    return lines[address(j / 4u)][j % 4u];
}

// Adds up a number for each column over the pair's threads, and gives each thread those of its columns.
fn sum_columns(own_parts: Line) -> vec4f {
    var parts = own_parts;
    sync();
    @unroll(4) for (var quad = 0u; quad < QUADS; quad++) {
        matrices[address(quad * THREADS + rank())] = parts[quad];
    }
    sync();
    var sums = vec4f();
    @unroll(4) for (var t = 0u; t < THREADS; t++) {
        sums += matrices[address(min(rank(), QUADS - 1u) * THREADS + t)];
    }
    return sums;
}

// The largest value among the pairs that share barriers, and so must share loops.
fn max_over_pairs(value: u32) -> u32 {
    if local_index == 0u {
        atomicStore(&group_max, 0u);
    }
    sync();
    if rank() == 0u && value > 0u {
        atomicMax(&group_max, value);
    }
    return workgroupUniformLoad(&group_max);
}
