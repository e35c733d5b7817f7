//! The lowest distortion for a size: every likely shape and ground briefly, then the best few for
//! longer. The main run anneals the best of those again, far more slowly.

use wasserbed_ot::Ground;

use super::fitter::{Fitter, Start};
use crate::base::error::option;
use crate::train::{self, Batch, Candidate, Setup};
use crate::{Error, Geometry, Model, Result, TrainOptions};

/// The main run is this many times as long as one without a budget.
pub(super) const LENGTH: usize = 10;
const FINALISTS: usize = 3;
const SCORED_PAIRS: usize = 1 << 17;
const STAGE: &str = "trying shapes";

/// The shapes within `budget` numbers that agree with the options that the user has set.
pub(crate) fn shapes(budget: usize, options: &TrainOptions) -> Result<Vec<Geometry>> {
    let most = Geometry::MOST_DIM;
    if !(1..=most).contains(&budget) {
        return Err(Error::option(
            "budget",
            format!("must be from 1 to {most}, not {budget}"),
        ));
    }
    if options.init.is_some() {
        let problem = "cannot choose a shape when an existing model sets it";
        return Err(Error::option("budget", problem).advise("leave out it or {}", [option("init")]));
    }
    // Clouds beyond this many points are slow, and have not been seen to win.
    const MOST_POINTS: usize = 16;
    let mut sizes = match (options.points, options.dim) {
        (Some(points), _) => vec![points],
        (None, Some(dim)) => vec![(budget / dim).clamp(1, Geometry::MOST_POINTS)],
        (None, None) => [1, 2, 3, budget / 4, budget / 2]
            .into_iter()
            .filter(|&points| points == 1 || (2..=MOST_POINTS.min(budget / 2)).contains(&points))
            .collect(),
    };
    sizes.sort_unstable();
    sizes.dedup();
    let mut shapes = Vec::new();
    for points in sizes {
        let dim = options.dim.unwrap_or((budget / points).max(1));
        if points * dim > budget {
            let problem = format!(
                "is {budget}, but {points} points of {dim} coordinates are {} numbers",
                points * dim
            );
            return Err(Error::option("budget", problem));
        }
        let likely: &[Ground] = match points {
            1 => &Ground::ALL,
            2 => &[Ground::Euclidean, Ground::Manhattan, Ground::Chebyshev],
            _ => &[Ground::Euclidean, Ground::Chebyshev],
        };
        for &ground in options.ground.as_ref().map_or(likely, std::slice::from_ref) {
            shapes.push(options.geometry(Geometry {
                ground,
                ..Geometry::new(points, dim)
            })?);
        }
    }
    Ok(shapes)
}

struct Search<'a, 'b> {
    fitter: &'a mut Fitter<'b>,
    labels: &'a [String],
    scored: Batch,
    /// Epochs so far, and in all.
    progress: (usize, usize),
    best: Option<(f64, Model)>,
    setup: &'a Setup<'a>,
}

/// The best model of the trials, whose length is `epochs` or less, and the candidates, best first.
pub(super) fn search(
    fitter: &mut Fitter,
    labels: &[String],
    shapes: &[Geometry],
    epochs: usize,
    setup: &Setup,
) -> Result<(Model, Vec<Candidate>)> {
    let scored = fitter.sample(SCORED_PAIRS, setup.options.seed)?;
    let brief = epochs.div_ceil(4);
    let finalists = FINALISTS.min(shapes.len());
    let progress = (0, shapes.len() * brief + finalists * epochs);
    let mut search = Search {
        fitter,
        labels,
        scored,
        progress,
        best: None,
        setup,
    };
    let mut candidates: Vec<_> = (shapes.iter())
        .map(|&shape| {
            (
                shape,
                Candidate {
                    points: shape.points,
                    dim: shape.dim,
                    ground: shape.ground,
                    distortion: f64::MAX,
                    epochs: 0,
                },
            )
        })
        .collect();
    let rounds = [(shapes.len(), brief), (finalists, epochs)];
    for (attempt, (count, epochs)) in (0..).zip(rounds) {
        for (shape, candidate) in &mut candidates[..count] {
            candidate.distortion = candidate
                .distortion
                .min(search.try_shape(*shape, epochs, attempt)?);
            candidate.epochs = epochs;
        }
        candidates.sort_by(|a, b| a.1.distortion.total_cmp(&b.1.distortion));
    }
    let (_, best) = search.best.expect("there is always a shape");
    Ok((
        best,
        candidates
            .into_iter()
            .map(|(_, candidate)| candidate)
            .collect(),
    ))
}

impl Search<'_, '_> {
    fn try_shape(&mut self, shape: Geometry, epochs: usize, attempt: u64) -> Result<f64> {
        let geometry = self.fitter.scaled(shape);
        let points = self.fitter.random_points(
            self.labels.len(),
            &geometry,
            self.setup.options.seed,
            attempt,
        );
        let start = Model::new(self.labels, points, geometry)?;
        let (before, all) = self.progress;
        self.progress.0 += epochs;
        let done = before as f64 / all as f64..self.progress.0 as f64 / all as f64;
        let plan = self.fitter.plan(start, Start::Free, epochs);
        let model = train::trial(plan, STAGE, done, self.setup)?;
        let distortion = self.fitter.distortion(&model, &self.scored)?;
        if self
            .best
            .as_ref()
            .is_none_or(|(least, _)| distortion < *least)
        {
            self.best = Some((distortion, model));
        }
        Ok(distortion)
    }
}
