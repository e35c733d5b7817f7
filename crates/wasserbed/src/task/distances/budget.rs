//! The lowest distortion for a size, by successive halving: every likely shape and ground briefly,
//! then the best few for longer. The main run anneals the winner again, far more slowly.

use super::high_p::{self, HIGH_P};
use super::problem::{Initial, Problem};
use super::trials::{SCORED_PAIRS, Trials};
use crate::base::error::option;
use crate::train::{Candidate, Setup};
use crate::{Device, Error, Geometry, Ground, Result, TrainOptions};

/// The main run is this many times as long as one without a budget.
pub(super) const LENGTH: usize = 10;
const FINALISTS: usize = 3;
/// Clouds beyond this many points are slow, and have not been seen to win.
const MOST_POINTS: usize = 16;

/// The shapes within `budget` numbers that agree with the options that the user has set.
pub(crate) fn shapes(budget: usize, options: &TrainOptions) -> Result<Vec<Geometry>> {
    let refusal = |problem: String| Error::option("budget", problem);
    let most = Geometry::MOST_DIM;
    if !(1..=most).contains(&budget) {
        return Err(refusal(format!("must be from 1 to {most}, not {budget}")));
    }
    if options.init.is_some() {
        let problem = "cannot choose a shape when an existing model sets it";
        return Err(
            refusal(problem.into()).advise("leave it out, or leave out {}", [option("init")])
        );
    }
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
    let (mut shapes, largest) = (Vec::new(), sizes[sizes.len() - 1]);
    for points in sizes {
        let dim = options.dim.unwrap_or((budget / points).max(1));
        let (shape, numbers) = (Geometry::new(points, dim), points * dim);
        if numbers > budget {
            return Err(refusal(format!(
                "is {budget}, but {points} points of {dim} coordinates are {numbers} numbers"
            )));
        }
        let likely: &[Ground] = match points {
            1 => &Ground::ALL,
            2 => &[Ground::Euclidean, Ground::Manhattan, Ground::Chebyshev],
            _ => &[Ground::Euclidean, Ground::Chebyshev],
        };
        for &ground in options.ground.as_ref().map_or(likely, std::slice::from_ref) {
            let shape = options.geometry(Geometry { ground, ..shape })?;
            shapes.push(high_p::resolve(shape, options));
            // A high p gains with the number of points, and has no solver on a GPU.
            let high = high_p::resolve(Geometry { p: HIGH_P, ..shape }, options);
            let is_free = options.p.is_none() && options.device == Device::Cpu;
            if is_free && points == largest && high_p::suits(&high) {
                shapes.push(high);
            }
        }
    }
    Ok(shapes)
}

/// The clouds of the best trial, with every candidate's result. A finalist runs for `epochs`.
pub(super) fn search(
    problem: &mut Problem,
    items: usize,
    shapes: &[Geometry],
    epochs: usize,
    setup: &Setup,
) -> Result<Initial> {
    let (brief, finalists) = (epochs.div_ceil(4), FINALISTS.min(shapes.len()));
    let stage = ("trying shapes", shapes.len() * brief + finalists * epochs);
    let mut trials = Trials::new(problem, (items, SCORED_PAIRS), stage, setup)?;
    // Each shape, its least distortion, and the length of its longest trial.
    let mut ranking = Vec::from_iter(shapes.iter().map(|&shape| (shape, f64::MAX, 0)));
    let mut best: Option<(f64, Initial)> = None;
    for (round, (count, epochs)) in (0..).zip([(shapes.len(), brief), (finalists, epochs)]) {
        for (shape, least, longest) in &mut ranking[..count] {
            let trial = trials.run(*shape, epochs, round)?;
            (*least, *longest) = (least.min(trial.0), epochs);
            if best.as_ref().is_none_or(|best| trial.0 < best.0) {
                best = Some(trial);
            }
        }
        ranking.sort_by(|a, b| a.1.total_cmp(&b.1));
    }
    let (_, mut best) = best.expect("there is always a shape");
    let winner = best.geometry;
    (setup.run).note(match high_p::suits(&winner) {
        true => format!("the best trial was {winner}, with p {}", winner.p),
        false => format!("the best trial was {winner}"),
    });
    let candidate = |(shape, distortion, epochs): (Geometry, f64, usize)| Candidate {
        points: shape.points,
        dim: shape.dim,
        ground: shape.ground,
        p: shape.p,
        distortion,
        epochs,
    };
    best.candidates = Some(ranking.into_iter().map(candidate).collect());
    Ok(best)
}
