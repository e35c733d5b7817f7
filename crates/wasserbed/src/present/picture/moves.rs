//! A transport plan as a list of moves.

use std::collections::BTreeMap;

use serde::Serialize;
use wasserbed_io::quote;
use wasserbed_ot::reference::{self, Problem};
use wasserbed_plot::Flow;

use crate::{Error, Geometry, Result};

/// Mass that goes from a point of the first cloud to a point of the second.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Move {
    /// The point of the first cloud, from 0.
    pub from: usize,
    /// The point of the second cloud, from 0.
    pub to: usize,
    /// The masses of all moves sum to 1.
    pub mass: f64,
    /// The ground distance between the points, after any bound, in the input's units.
    pub length: f64,
    /// This move's share of the whole cost.
    pub share: f64,
}

/// The moves of the plan between the clouds of `a` and `b`, the costliest first.
pub(super) fn solve(geometry: &Geometry, problem: Problem, [a, b]: [&str; 2]) -> Result<Vec<Move>> {
    let Geometry { dim, p, scale, .. } = *geometry;
    let (x, y, points) = (problem.x, problem.y, problem.y.len() / dim);
    let solution = reference::solve(&geometry.settings(), problem, None);
    if !solution.converged {
        let (a, b) = (quote(a), quote(b));
        let cause = format!("the plan between {a} and {b} did not converge");
        return Err(Error::not_finite(cause));
    }
    let mut moves = Vec::new();
    for (at, &mass) in solution.plan.iter().enumerate().filter(|it| *it.1 > 0.0) {
        let (from, to) = (at / points, at % points);
        let gap = geometry.between(&x[from * dim..][..dim], &y[to * dim..][..dim]);
        let share = match solution.distance {
            0.0 => 0.0,
            distance => (mass.powf(1.0 / p) * gap / distance).powf(p),
        };
        moves.push(Move {
            from,
            to,
            mass,
            length: scale * gap,
            share,
        });
    }
    moves.sort_by(|first, second| second.share.total_cmp(&first.share));
    Ok(moves)
}

/// Adds up the moves between the same two groups of points, and drops the lightest sums.
/// `group(side, point)` is the point that stands for a point of the first (0) or second (1) cloud.
pub(super) fn summarize(moves: &[Move], group: impl Fn(usize, usize) -> usize) -> Vec<Move> {
    let mut joined: BTreeMap<_, Move> = BTreeMap::new();
    for step in moves {
        let ends = (group(0, step.from), group(1, step.to));
        let sum = joined.entry(ends).or_default();
        (sum.from, sum.to) = ends;
        sum.mass += step.mass;
        sum.share += step.share;
        sum.length += (step.length - sum.length) * (step.mass / sum.mass);
    }
    let largest = moves.iter().map(|step| step.mass).fold(0.0, f64::max);
    let mut main = Vec::from_iter(joined.into_values());
    main.retain(|step| step.mass >= Flow::LEAST * largest);
    main.sort_by(|first, second| second.share.total_cmp(&first.share));
    main
}

pub(super) fn widen(cloud: &[f32]) -> Vec<f64> {
    cloud.iter().copied().map(f64::from).collect()
}
