// The functions of workgroup.wgsl, for a workgroup that is one subgroup: its threads can read each
// other's registers.

struct Invocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) index: u32,
    @builtin(subgroup_invocation_id) local: u32,
}

// WGSL promises neither a subgroup's size nor which of its lanes a workgroup gets. Lanes are
// distinct, so this count is full only if all threads are in the first lanes of one subgroup,
// and every thread of the workgroup gets the same answer.
fn can_exchange(thread: Invocation, first_pair: u32) -> bool {
    let whole = subgroupAdd(u32(thread.local < PAIRS * THREADS)) == PAIRS * THREADS;
    if !whole && thread.index < min(PAIRS, job.pairs - first_pair) {
        results[first_pair + thread.index] = vec2f(0.0, NOT_ONE_SUBGROUP);
    }
    return whole;
}

var<private> published: vec4f;

fn publish(own: vec4f) {
    published = own;
}

fn vector_from(t: u32) -> vec4f {
    return subgroupShuffle(published, address(t));
}

fn number_for(j: u32) -> f32 {
    return subgroupShuffle(published[j % 4u], address(j / 4u));
}

// A ring reduce-scatter: in each round, thread `t` sends a part to thread `t + shift`.
fn sum_columns(own_parts: Line) -> vec4f {
    var parts = own_parts;
    var sums = vec4f();
    @unroll(4) for (var shift = 0u; shift < THREADS; shift++) {
        var part = parts[0];
        @unroll(SMALL) for (var t = 1u; t < THREADS; t++) {
            part = select(part, parts[t], (rank() + shift) % THREADS == t);
        }
        if shift > 0u {
            part = subgroupShuffle(part, address((rank() + THREADS - shift) % THREADS));
        }
        sums += part;
    }
    return sums;
}

fn max_over_pairs(value: u32) -> u32 {
    return subgroupMax(value);
}
