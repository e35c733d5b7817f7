// `|w - r| / r`, with its corner rounded. Parameter 0 is what a target of 0 divides by.
fn loss(pair: u32) -> vec2f {
    let r = pair_target(pair);
    let inverse = 1.0 / select(parameter(0u), r, r > 0.0);
    let error = (pair_distance(pair) - r) * inverse;
    return vec2f(abs(error), clamp(error / max(job.smoothing, 1e-6), -1.0, 1.0) * inverse);
}
