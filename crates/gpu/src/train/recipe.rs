use wasserbed_ot::{Gradient, Settings};

use crate::job::Job;
use crate::template::Template;

/// Turns a distance `w` and a target `r` into a loss.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    /// `|w - r| / r`.
    Distortion {
        /// What a target of 0 divides by.
        zero: f32,
    },
    /// `r w² + (1 - r) max(0, margin - w)²`.
    Contrastive {
        /// The distance beyond which unrelated items are left alone.
        margin: f32,
    },
    /// The cross-entropy between `r` and `sigmoid(steepness (margin - w))`.
    Logistic {
        /// The distance of an even chance.
        margin: f32,
        /// The logits in a unit of distance.
        steepness: f32,
    },
    /// The cross-entropy between a group's targets and `softmax(-steepness w)`.
    Ranking {
        /// How many pairs in a row make a group.
        group: usize,
        /// The logits in a unit of distance.
        steepness: f32,
    },
}

/// A rule that moves one row by its gradient.
#[derive(Clone, Copy, Debug)]
pub enum Optimizer {
    /// Adam with decays 0.9 and 0.99. A row's state is its means, then its squares.
    Adam,
    /// AdaGrad with one sum of mean squared gradients a row.
    RowAdagrad,
}

/// What stays the same through a run.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The transport problem.
    pub settings: Settings,
    /// Points in a cloud.
    pub points: usize,
    /// Coordinates of a point.
    pub dim: usize,
    /// How the distance is differentiated.
    pub gradient: Gradient,
    /// What is minimised.
    pub loss: Loss,
    /// How rows move.
    pub optimizer: Optimizer,
    /// The weight, for each pair that a cloud is in, of its points' mean squared distance from
    /// their centre.
    pub compactness: f32,
    /// Whether a factor on every distance is learned.
    pub learn_scale: bool,
    /// The most pairs in a step.
    pub step_pairs: usize,
}

impl Recipe {
    /// The constants of step.wgsl.
    pub(super) fn template(&self) -> Template {
        const LOSSES: [&str; 4] = ["DISTORTION", "CONTRASTIVE", "LOGISTIC", "RANKING"];
        let (loss, group) = match self.loss {
            Loss::Distortion { .. } => (0, 1),
            Loss::Contrastive { .. } => (1, 1),
            Loss::Logistic { .. } => (2, 1),
            Loss::Ranking { group, .. } => (3, group),
        };
        let mut template = Template::default();
        for (number, name) in LOSSES.iter().enumerate() {
            template = template.count(name, number);
        }
        template
            .count("LOSS", loss)
            .count("GROUP", group)
            .count("ROW_ADAGRAD", Optimizer::RowAdagrad as usize)
            .count("OPTIMIZER", self.optimizer as usize)
            .count("NUMBERS", self.points * self.dim)
            .count("K", self.dim)
            .flag("LEARN_SCALE", self.learn_scale)
    }

    /// Adds the numbers that a shader is not specialised on.
    pub(super) fn complete(&self, job: &mut Job) {
        job.set_cost(&self.settings);
        job.compactness = self.compactness;
        match self.loss {
            Loss::Distortion { zero } => job.zero = zero,
            Loss::Contrastive { margin } => job.margin = margin,
            Loss::Logistic { margin, steepness } => {
                (job.margin, job.steepness) = (margin, steepness);
            }
            Loss::Ranking { steepness, .. } => job.steepness = steepness,
        }
    }
}
