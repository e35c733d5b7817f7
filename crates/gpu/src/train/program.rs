use wasserbed_ot::{Gradient, Settings};

use super::loss::LossShader;
use crate::job::Job;
use crate::template::Template;
use crate::{Error, Result};

/// A rule that moves one row by its gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// Adam with decays 0.9 and 0.99. A row's state is its means, then its squares.
    Adam,
    /// AdaGrad with one sum of mean squared gradients a row.
    RowAdagrad,
    /// AdaGrad with one sum of mean squared gradients a point.
    PointAdagrad,
}

/// What stays the same through a run.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    /// The transport problem.
    pub settings: Settings,
    /// Points in a cloud.
    pub points: usize,
    /// Coordinates of a point.
    pub dim: usize,
    /// How the distance is differentiated.
    pub gradient: Gradient,
    /// What is minimised.
    pub loss: LossShader,
    /// How rows move.
    pub update: Update,
    /// Whether a factor on every distance is learned.
    pub learn_scale: bool,
    /// The most pairs in a step.
    pub step_pairs: usize,
}

impl Program {
    /// Adam on the implicit gradient, with a fixed scale.
    pub fn new(
        settings: Settings,
        points: usize,
        dim: usize,
        loss: LossShader,
        step_pairs: usize,
    ) -> Self {
        Self {
            settings,
            points,
            dim,
            gradient: Gradient::default(),
            loss,
            update: Update::Adam,
            learn_scale: false,
            step_pairs,
        }
    }

    /// Checks the program against a table of `numbers` and a state of `moments`, and returns the
    /// table's rows.
    pub(super) fn rows(&self, numbers: usize, moments: usize) -> Result<usize> {
        self.settings.validate()?;
        for (argument, count) in [
            ("points", self.points),
            ("dim", self.dim),
            ("group", self.loss.group),
            ("step_pairs", self.step_pairs),
        ] {
            if count == 0 {
                return Err(Error::unsupported(argument, "must be at least 1, not 0"));
            }
        }
        let (rows, each) = (numbers / self.numbers(), self.state_numbers());
        if moments < rows * each {
            let problem = format!("must hold {each} for each of {rows} rows, not {moments} in all");
            return Err(Error::unsupported("moments", problem));
        }
        Ok(rows)
    }

    /// The numbers of one cloud.
    pub(super) fn numbers(&self) -> usize {
        self.points * self.dim
    }

    /// The optimiser's numbers for one cloud.
    pub(super) fn state_numbers(&self) -> usize {
        match self.update {
            Update::Adam => 2 * self.numbers(),
            Update::RowAdagrad => 1,
            Update::PointAdagrad => self.points,
        }
    }

    /// The constants of step.wgsl and gather.wgsl.
    pub(super) fn template(&self) -> Template {
        Template::default()
            .count("GROUP", self.loss.group)
            .count("NUMBERS", self.numbers())
            .count("K", self.dim)
            .flag("ROW_ADAGRAD", self.update == Update::RowAdagrad)
            .flag("POINT_ADAGRAD", self.update == Update::PointAdagrad)
            .flag("LEARN_SCALE", self.learn_scale)
    }

    /// Adds the numbers that a shader is not specialised on.
    pub(super) fn complete(&self, job: &mut Job) {
        job.set_cost(&self.settings);
        job.parameters = self.loss.parameters;
    }
}
