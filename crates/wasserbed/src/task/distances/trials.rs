//! Short runs from random points, scored on one sample of pairs.

use super::problem::{Initial, Problem, Start};
use super::targets::Target;
use crate::train::{self, Setup};
use crate::{Geometry, Model, Result};

/// Enough to tell shapes apart that are within a percent.
pub(super) const SCORED_PAIRS: usize = 1 << 17;

pub(super) struct Trials<'a, 'b> {
    problem: &'a mut Problem<'b>,
    items: usize,
    scored: Vec<Target>,
    /// For progress: the stage's name, its epochs so far, and its epochs in all.
    progress: (&'static str, usize, usize),
    setup: &'a Setup<'a>,
}

impl<'a, 'b> Trials<'a, 'b> {
    /// Trials on the `items` of `problem`, each scored on `pairs`, which together make a `stage` of
    /// `epochs`.
    pub fn new(
        problem: &'a mut Problem<'b>,
        (items, pairs): (usize, usize),
        (stage, epochs): (&'static str, usize),
        setup: &'a Setup<'a>,
    ) -> Result<Self> {
        Ok(Self {
            scored: problem.sample(pairs, setup.options.seed)?,
            problem,
            items,
            progress: (stage, 0, epochs),
            setup,
        })
    }

    /// The distortion and the clouds of a run. Each `trial` number has its own random start.
    pub fn run(&mut self, shape: Geometry, epochs: usize, trial: u64) -> Result<(f64, Initial)> {
        let (geometry, seed) = (self.problem.scaled(shape), self.setup.options.seed);
        let points = (self.problem).random_points(self.items, &geometry, seed, trial);
        let start = Model::new((0..self.items).map(|row| row.to_string()), points, geometry)?;
        let (stage, before, all) = self.progress;
        self.progress.1 += epochs;
        let done = before as f64 / all as f64..(before + epochs) as f64 / all as f64;
        let plan = self.problem.plan(start, 0, Start::Cold, epochs);
        let model = train::trial(plan, stage, done, self.setup)?;
        let clouds = Initial::new(*model.geometry(), model.points().into(), Start::Cold);
        Ok((self.problem.distortion(&model, &self.scored)?, clouds))
    }
}
