// The cross-entropy between a group's targets and `softmax(-steepness w)`.
fn loss(pair: u32) -> vec2f {
    let steepness = parameter(0u);
    let first = pair / GROUP * GROUP;
    let end = min(first + GROUP, job.pairs);
    var nearest = HUGE;
    for (var other = first; other < end; other++) {
        nearest = min(nearest, pair_distance(other));
    }
    var all_odds = 0.0;
    for (var other = first; other < end; other++) {
        all_odds += exp(max(steepness * (nearest - pair_distance(other)), -FLAT));
    }
    let r = pair_target(pair);
    let behind = steepness * (pair_distance(pair) - nearest);
    return vec2f(r * (behind + log(all_odds)), steepness * (r - exp(-min(behind, FLAT)) / all_odds));
}
