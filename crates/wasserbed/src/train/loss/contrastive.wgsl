// `r w² + (1 - r) max(0, margin - w)²`. Parameter 0 is the margin.
fn loss(pair: u32) -> vec2f {
    let w = pair_distance(pair);
    let r = pair_target(pair);
    let shortfall = max(parameter(0u) - w, 0.0);
    return vec2f(r * w * w + (1.0 - r) * shortfall * shortfall, 2.0 * (r * w - (1.0 - r) * shortfall));
}
