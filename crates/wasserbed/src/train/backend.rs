//! What the loop needs from the device that computes its steps.

use std::ops::{AddAssign, Range};

use wasserbed_ot::{Gradient, Settings};

use super::{Batching, Loss, Optimizer, Sampler, Schedule};
use crate::base::error::option;
use crate::{Error, Geometry, Model, Result};

/// Everything that defines a step, with the user's options applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepConfig<'a> {
    pub geometry: Geometry,
    pub settings: Settings,
    pub gradient: Gradient,
    pub batching: Batching,
    pub loss: &'a dyn Loss,
    pub optimizer: Optimizer,
    pub schedule: Schedule,
    /// This many rows at the start of the table never move.
    pub frozen: usize,
    /// See [`Sampler::moves_right`].
    pub moves_right: bool,
    pub learn_scale: bool,
    pub seed: u64,
}

impl StepConfig<'_> {
    pub fn diverged(&self, what: &str) -> Error {
        let (Geometry { p, reg, .. }, rate) = (self.geometry, self.schedule.rate);
        Error::not_finite(format!(
            "{what} is no longer finite: the points moved too far for 32-bit numbers with rate {rate}, p {p} and reg {reg}"
        ))
        .advise("lower {} or {}", ["rate", "p"].map(option))
    }
}

/// All that a run has learned, and all that it needs to carry on.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// `[rows, numbers]`.
    pub points: Vec<f32>,
    /// `[rows, optimizer.state_size(numbers)]`.
    pub moments: Vec<f32>,
    /// The logarithm of a factor on every distance, then its two Adam moments.
    pub scale: [f32; 3],
}

impl State {
    pub fn new(start: &Model, config: &StepConfig) -> Self {
        Self {
            points: start.points().to_vec(),
            moments: vec![0.0; start.len() * config.optimizer.state_size(&config.geometry)],
            scale: [0.0; 3],
        }
    }

    /// The items of `start` with these clouds.
    pub fn to_model(&self, start: &Model, config: &StepConfig) -> Result<Model> {
        let scale = config.geometry.scale * f64::from(self.scale[0].exp());
        let geometry = Geometry {
            scale,
            ..config.geometry
        };
        let model = start.with_clouds(self.points.clone(), geometry).ok();
        (model.filter(|_| scale.is_normal())).ok_or_else(|| config.diverged("a point"))
    }
}

/// Totals over some steps.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Totals {
    /// The weighted sum of the pairs' losses.
    pub loss: f64,
    /// The sum of the pairs' weights.
    pub weight: f64,
    pub fallbacks: u64,
    /// Pairs that missed the tolerance although no fixed number of iterations was asked for.
    pub unconverged: u64,
    /// The time in the solver, summed over threads.
    #[serde(skip)]
    pub solver_seconds: f64,
}

impl Totals {
    pub fn mean_loss(&self) -> f64 {
        self.loss / self.weight.max(f64::MIN_POSITIVE)
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.loss += other.loss;
        self.weight += other.weight;
        self.fallbacks += other.fallbacks;
        self.unconverged += other.unconverged;
        self.solver_seconds += other.solver_seconds;
    }
}

/// Holds a [`State`] and advances it.
pub(crate) trait Backend {
    /// Takes these steps. How a run is cut into calls must not change the state that it ends in.
    fn advance(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals>;

    /// If steps come in rounds that a team takes together: how many are left of the round of `step`.
    /// `advance` must then be given just those, and leaves no usable state if it fails.
    fn round(&self, _step: u64) -> Option<u64> {
        None
    }

    /// After `advance` was interrupted: how many of its steps the state has, and their totals.
    fn taken_before_stop(&self) -> (u64, Totals) {
        Default::default()
    }

    /// The state after the steps so far.
    fn state(&mut self) -> Result<&State>;
}
