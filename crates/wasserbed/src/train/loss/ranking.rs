use super::{FLAT, Loss, Scored};

/// For each `group` pairs in a row, the cross-entropy between their targets, which sum to 1, and
/// `softmax(-steepness w)`.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// How many pairs in a row make a group.
    pub group: usize,
    /// The logits in a unit of distance.
    pub steepness: f32,
}

impl Loss for Ranking {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        let Self { group, steepness } = *self;
        let inputs = (pairs.distances.chunks(group)).zip(pairs.targets.chunks(group));
        let outputs = losses.chunks_mut(group).zip(derivatives.chunks_mut(group));
        for ((distances, targets), (losses, derivatives)) in inputs.zip(outputs) {
            of_group(steepness, distances, targets, losses, derivatives);
        }
    }

    super::shader!(
        "ranking.wgsl",
        |loss| loss.group,
        [loss.steepness, 0.0, 0.0, 0.0]
    );
}

fn of_group(
    steepness: f32,
    distances: &[f32],
    targets: &[f32],
    losses: &mut [f32],
    derivatives: &mut [f32],
) {
    let nearest = distances.iter().copied().fold(f32::INFINITY, f32::min);
    let mut total = 0.0;
    for (odds, w) in derivatives.iter_mut().zip(distances) {
        *odds = (steepness * (nearest - w)).max(-FLAT).exp();
        total += *odds;
    }
    let log_total = total.ln();
    for ((w, r), (loss, derivative)) in distances
        .iter()
        .zip(targets)
        .zip(losses.iter_mut().zip(derivatives))
    {
        *loss = r * (steepness * (w - nearest) + log_total);
        *derivative = steepness * (r - *derivative / total);
    }
}
