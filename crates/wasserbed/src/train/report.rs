use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Model;

/// The result of training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The clouds.
    pub model: Model,
    /// Figures about the run.
    pub report: Report,
}

/// Figures about a training run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Items in the model.
    pub items: usize,
    /// The wall time of the whole task.
    pub seconds: f64,
    /// The length of the run.
    pub epochs: usize,
    /// Pairs trained on.
    pub pairs: u64,
    /// The last epoch's mean loss, at the loose tolerance of training. It is not a score.
    pub loss: f64,
    /// Pairs that the `f32` solver handed to the `f64` one.
    pub fallbacks: u64,
    /// The wall time of the training loop alone.
    pub loop_seconds: f64,
    /// The share of the loop's thread time that went to the solver.
    pub solver_share: f64,
    /// The task's own figures, such as `edges` or `distortion`.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Report {
    pub(crate) fn add(&mut self, name: &str, value: impl Serialize) {
        self.details.insert(name.into(), json!(value));
    }
}
