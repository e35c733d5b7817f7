use serde::{Deserialize, Serialize};

use crate::{Constant, Ground, Model};

/// The result of training.
#[derive(Clone, Debug)]
pub struct Trained {
    /// The clouds.
    pub model: Model,
    /// Figures about the run.
    pub report: Report,
}

/// Figures about a training run.
#[derive(Clone, Debug, Serialize)]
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
    /// The task's own figures.
    #[serde(flatten)]
    pub figures: Figures,
}

/// The figures that only some tasks have.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Figures {
    /// The items that were added to a model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added: Option<usize>,
    /// A graph's edges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<usize>,
    /// A graph's connected components.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<usize>,
    /// A table's pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// How well distances were fitted.
    #[serde(flatten)]
    pub fit: Option<FitScore>,
    /// What a budget tried, the best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
    /// A corpus's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    /// A corpus's bytes that were not text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invalid_bytes: Option<u64>,
    /// The most memory that the run was expected to take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_bytes: Option<u64>,
    /// What a team exchanged.
    #[serde(flatten)]
    pub traffic: Option<Traffic>,
}

/// What a run on several machines exchanged. Bytes are those that this process gave to the others.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Traffic {
    /// The processes.
    pub ranks: usize,
    /// The rounds of the whole run; 0 if every process took every step.
    pub rounds: u64,
    /// The mean over the rounds that were taken.
    pub round_bytes: u64,
    /// Before the loop.
    pub preparing_bytes: u64,
}

/// How well distances were fitted.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct FitScore {
    /// The mean relative error; `None` if scoring failed or was interrupted.
    pub distortion: Option<f64>,
    /// What one answer for all pairs would score, unless items were added.
    #[serde(flatten)]
    pub baseline: Option<Constant>,
    /// Whether that is from a sample of pairs.
    pub estimate: bool,
}

/// A shape and ground that a budget tried.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// Points in a cloud.
    pub points: usize,
    /// Coordinates of a point.
    pub dim: usize,
    /// The metric between points.
    pub ground: Ground,
    /// The cost is the ground distance to this power.
    pub p: f64,
    /// The best of its trials, on a sample of pairs.
    pub distortion: f64,
    /// The length of its longest trial.
    pub epochs: usize,
}
