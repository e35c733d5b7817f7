// The cross-entropy between `r` and `sigmoid(steepness (margin - w))`.
fn loss(pair: u32) -> vec2f {
    let margin = parameter(0u);
    let steepness = parameter(1u);
    let r = pair_target(pair);
    let logit = steepness * (margin - pair_distance(pair));
    let tail = exp(-min(abs(logit), FLAT));
    let chance = select(tail, 1.0, logit > 0.0) / (1.0 + tail);
    return vec2f(max(logit, 0.0) - r * logit + log(1.0 + tail), steepness * (r - chance));
}
