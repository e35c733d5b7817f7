// The functions of interleaved.wgsl and workgroup.wgsl, for one thread that has a pair to itself.

alias Invocation = Thread;

fn can_exchange(thread: Invocation, first_pair: u32) -> bool {
    return true;
}

var<private> matrices: array<vec4f, N>;
var<private> published: vec4f;

fn join(local: u32) -> u32 {
    return local;
}

fn rank() -> u32 {
    return 0u;
}

fn address(entry: u32) -> u32 {
    return entry;
}

fn sync() {}

fn publish(own: vec4f) {
    published = own;
}

fn vector_from(t: u32) -> vec4f {
    return published;
}

fn number_for(j: u32) -> f32 {
    return published[j];
}

fn sum_columns(parts: Line) -> vec4f {
    return parts[0];
}

fn max_over_pairs(value: u32) -> u32 {
    return value;
}
