use multiversion::multiversion;

/// Turns distances `w` and targets `r` into slopes. It knows nothing of clouds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Loss {
    /// `|w - r| / r`. A target of 0 divides by `zero` instead.
    Distortion { zero: f32 },
    /// `r w² + (1 - r) max(0, margin - w)²`.
    Contrastive { margin: f32 },
    /// The cross-entropy between `r` and `sigmoid(steepness (margin - w))`.
    Logistic { margin: f32, steepness: f32 },
    /// For each `group` pairs in a row, the cross-entropy between their targets, which sum to 1,
    /// and `softmax(-steepness w)`.
    Ranking { group: usize, steepness: f32 },
}

impl Loss {
    /// Writes each pair's share of the loss, and the loss's derivative by its distance. Distortion
    /// has a rounded tip within a relative error of `smoothing`.
    pub fn evaluate(
        self,
        smoothing: f32,
        distances: &[f32],
        targets: &[f32],
        losses: &mut [f32],
        slopes: &mut [f32],
    ) {
        let pairs = distances
            .iter()
            .zip(targets)
            .zip(losses.iter_mut().zip(slopes.iter_mut()));
        match self {
            Self::Distortion { zero } => {
                distortion(zero, smoothing, distances, targets, losses, slopes)
            }
            Self::Contrastive { margin } => pairs.for_each(|((&w, &r), (loss, slope))| {
                let shortfall = (margin - w).max(0.0);
                *loss = r * w * w + (1.0 - r) * shortfall * shortfall;
                *slope = 2.0 * (r * w - (1.0 - r) * shortfall);
            }),
            Self::Logistic { margin, steepness } => pairs.for_each(|((&w, &r), (loss, slope))| {
                let logit = steepness * (margin - w);
                let tail = (-logit.abs().min(FLAT)).exp();
                let chance = if logit > 0.0 { 1.0 } else { tail } / (1.0 + tail);
                *loss = logit.max(0.0) - r * logit + (1.0 + tail).ln();
                *slope = steepness * (r - chance);
            }),
            Self::Ranking { group, steepness } => {
                let inputs = distances.chunks(group).zip(targets.chunks(group));
                let outputs = losses.chunks_mut(group).zip(slopes.chunks_mut(group));
                for ((distances, targets), (losses, slopes)) in inputs.zip(outputs) {
                    ranking(steepness, distances, targets, losses, slopes);
                }
            }
        }
    }
}

/// Beyond this logit a chance is as good as 0, and would soon be a slow, subnormal number.
const FLAT: f32 = 30.0;

#[multiversion(targets("x86_64+avx2"))]
fn distortion(
    zero: f32,
    smoothing: f32,
    distances: &[f32],
    targets: &[f32],
    losses: &mut [f32],
    slopes: &mut [f32],
) {
    let sharpness = 1.0 / smoothing.max(1e-6);
    for ((&w, &r), (loss, slope)) in distances
        .iter()
        .zip(targets)
        .zip(losses.iter_mut().zip(slopes))
    {
        let inverse = 1.0 / if r > 0.0 { r } else { zero };
        let error = (w - r) * inverse;
        *loss = error.abs();
        *slope = (error * sharpness).clamp(-1.0, 1.0) * inverse;
    }
}

fn ranking(
    steepness: f32,
    distances: &[f32],
    targets: &[f32],
    losses: &mut [f32],
    slopes: &mut [f32],
) {
    let nearest = distances.iter().copied().fold(f32::INFINITY, f32::min);
    let mut total = 0.0;
    for (odds, w) in slopes.iter_mut().zip(distances) {
        *odds = (steepness * (nearest - w)).max(-FLAT).exp();
        total += *odds;
    }
    let log_total = total.ln();
    for ((w, r), (loss, slope)) in distances
        .iter()
        .zip(targets)
        .zip(losses.iter_mut().zip(slopes))
    {
        *loss = r * (steepness * (w - nearest) + log_total);
        *slope = steepness * (r - *slope / total);
    }
}

#[cfg(test)]
mod tests {
    use super::Loss;

    #[test]
    fn slopes_are_the_derivatives_of_the_losses() {
        let (distances, targets) = ([0.3, 0.9, 1.4, 0.7], [0.75, 0.25, 0.0, 1.0]);
        for loss in [
            Loss::Distortion { zero: 0.5 },
            Loss::Contrastive { margin: 1.0 },
            Loss::Logistic {
                margin: 1.0,
                steepness: 3.0,
            },
            Loss::Ranking {
                group: 2,
                steepness: 3.0,
            },
        ] {
            let at = |pair: usize, shift: f32| {
                let (mut distances, mut losses, mut slopes) = (distances, [0.0; 4], [0.0; 4]);
                distances[pair] += shift;
                loss.evaluate(0.0, &distances, &targets, &mut losses, &mut slopes);
                (losses.iter().sum::<f32>(), slopes[pair])
            };
            for pair in 0..4 {
                let difference = (at(pair, 0.01).0 - at(pair, -0.01).0) / 0.02;
                assert!(
                    (difference - at(pair, 0.0).1).abs() < 2e-3,
                    "{loss:?}, pair {pair}"
                );
            }
        }
    }
}
