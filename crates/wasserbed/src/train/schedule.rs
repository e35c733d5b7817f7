/// How the learning rate falls to 0.
#[derive(Clone, Copy, Debug)]
pub enum Decay {
    /// In a straight line.
    Linear,
    /// Along half a cosine wave.
    Cosine,
}

/// A value that moves geometrically from its first to its last over a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anneal(pub f32, pub f32);

impl Anneal {
    /// The value when the share `done` of the run is over.
    pub fn at(self, done: f32) -> f32 {
        self.0.powf(1.0 - done) * self.1.powf(done)
    }
}

/// What changes over a run.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The task's highest learning rate; the user's option replaces it.
    pub rate: f32,
    /// How it falls.
    pub decay: Decay,
    /// The relative error within which the distortion loss is rounded.
    pub smoothing: Anneal,
    /// How far the Chebyshev ground's gradient is spread over nearly largest coordinates.
    pub softness: Anneal,
    /// The p of the steps, if it is not the model's throughout.
    pub p: Option<Anneal>,
}

/// The schedule at one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub index: u64,
    pub rate: f32,
    /// The rate of the logarithm of a learned scale.
    pub scale_rate: f32,
    pub smoothing: f32,
    pub softness: f32,
    pub p: Option<f32>,
}

impl Schedule {
    const WARM_UP_STEPS: u64 = 30;
    /// The scale's highest rate is clamp(SCALE_TOTAL / steps, 0.01, 0.2), so a short run can still fit it.
    const SCALE_TOTAL: f32 = 50.0;

    /// A schedule of the rate alone.
    pub fn new(rate: f32, decay: Decay) -> Self {
        Self {
            rate,
            decay,
            smoothing: Anneal::default(),
            softness: Anneal::default(),
            p: None,
        }
    }

    pub(crate) fn at(&self, index: u64, steps: u64) -> Step {
        let done = (index as f64 / steps as f64) as f32;
        let warm_up =
            ((index + 1) as f32 / Self::WARM_UP_STEPS.min(steps / 10 + 1) as f32).min(1.0);
        let share = warm_up
            * match self.decay {
                Decay::Linear => 1.0 - done,
                Decay::Cosine => 0.5 + 0.5 * (std::f32::consts::PI * done).cos(),
            };
        Step {
            index,
            rate: self.rate * share,
            scale_rate: (Self::SCALE_TOTAL / steps as f32).clamp(0.01, 0.2) * share,
            smoothing: self.smoothing.at(done),
            softness: self.softness.at(done),
            p: self.p.map(|p| whole_steps(p, done)),
        }
    }
}

/// `p` in whole steps below its last value, since a whole power needs no logarithm.
fn whole_steps(p: Anneal, done: f32) -> f32 {
    p.1 - (p.1 - p.at(done)).round()
}
