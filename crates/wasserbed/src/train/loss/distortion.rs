use multiversion::multiversion;

use super::{Loss, Scored};

/// `|w - r| / r`, with a rounded tip within a relative error of [`Scored::smoothing`].
#[derive(Clone, Copy, Debug)]
pub struct Distortion {
    /// What a target of 0 divides by.
    pub zero: f32,
}

impl Loss for Distortion {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        evaluate(self.zero, pairs, losses, derivatives);
    }

    super::shader!("distortion.wgsl", |loss| 1, [loss.zero, 0.0, 0.0, 0.0]);
}

#[multiversion(targets("x86_64+avx2"))]
fn evaluate(zero: f32, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
    let sharpness = 1.0 / pairs.smoothing.max(1e-6);
    for ((w, r), (loss, derivative)) in pairs.iter().zip(losses.iter_mut().zip(derivatives)) {
        let inverse = 1.0 / if r > 0.0 { r } else { zero };
        let error = (w - r) * inverse;
        *loss = error.abs();
        *derivative = (error * sharpness).clamp(-1.0, 1.0) * inverse;
    }
}
