use super::{FLAT, Loss, Scored};

/// The cross-entropy between `r` and `sigmoid(steepness (margin - w))`.
#[derive(Clone, Copy, Debug)]
pub struct Logistic {
    /// The distance of an even chance.
    pub margin: f32,
    /// The logits in a unit of distance.
    pub steepness: f32,
}

impl Loss for Logistic {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        let Self { margin, steepness } = *self;
        for ((w, r), (loss, derivative)) in pairs.iter().zip(losses.iter_mut().zip(derivatives)) {
            let logit = steepness * (margin - w);
            let tail = (-logit.abs().min(FLAT)).exp();
            let chance = if logit > 0.0 { 1.0 } else { tail } / (1.0 + tail);
            *loss = logit.max(0.0) - r * logit + (1.0 + tail).ln();
            *derivative = steepness * (r - chance);
        }
    }

    super::shader!(
        "logistic.wgsl",
        |loss| 1,
        [loss.margin, loss.steepness, 0.0, 0.0]
    );
}
