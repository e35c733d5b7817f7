use super::{Loss, Scored};

/// `r w² + (1 - r) max(0, margin - w)²`.
#[derive(Clone, Copy, Debug)]
pub struct Contrastive {
    /// The distance beyond which unrelated items are left alone.
    pub margin: f32,
}

impl Loss for Contrastive {
    fn evaluate(&self, pairs: Scored, losses: &mut [f32], derivatives: &mut [f32]) {
        for ((w, r), (loss, derivative)) in pairs.iter().zip(losses.iter_mut().zip(derivatives)) {
            let shortfall = (self.margin - w).max(0.0);
            *loss = r * w * w + (1.0 - r) * shortfall * shortfall;
            *derivative = 2.0 * (r * w - (1.0 - r) * shortfall);
        }
    }

    super::shader!("contrastive.wgsl", |loss| 1, [loss.margin, 0.0, 0.0, 0.0]);
}
