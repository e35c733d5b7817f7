//! The entropic plan of one cost matrix, converged or after a fixed number of steps.

// Loops index several short arrays in step, which iterators would only obscure.
#![allow(clippy::needless_range_loop)]

mod converge;
mod costs;
mod factors;
mod fixed;
mod gradients;
mod kernel;
mod laplacian;
mod plan;
mod sparse;
#[cfg(test)]
mod tests;

use super::matrix::Matrix;
use super::simd::dot;
use crate::{Gradient, Settings};
use costs::Costs;
use fixed::Steps;
pub(super) use gradients::Gradients;
use plan::Plan;

/// Newton's system has one unknown a column, so a wide problem is transposed. With more rows than
/// this it must be very wide, as a transposition then costs as much as all of an easy problem.
const FEW_ROWS: usize = 128;

/// The least total error of the marginals that is ever asked for.
const LEAST_ERROR: f64 = 1e-13;

/// The accuracy that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    /// That of `f32` input: 1e-3 of the distance.
    Single,
    /// That of `f64` input: 1e-6 of the distance, and marginals to a total error of 1e-9.
    Double,
}

/// How far the marginals may be from the masses.
struct Tolerance {
    precision: Precision,
    p: f64,
}

impl Tolerance {
    /// The total error that is allowed in any plan.
    fn most(&self) -> f64 {
        match self.precision {
            Precision::Single => 5e-4,
            Precision::Double => 1e-9,
        }
    }

    /// The same for a plan of cost `total`: a unit of misplaced mass costs at most the spread.
    fn allowed(&self, costs: &Costs, total: f64) -> f64 {
        let (relative, near_zero) = match self.precision {
            // Near zero, errors count relative to a thousandth of the largest distance.
            Precision::Single => (1e-3, costs.largest * 1e-3_f64.powf(self.p)),
            Precision::Double => (1e-7, 0.0),
        };
        let error = relative * self.p * total.abs().max(near_zero) / costs.spread;
        error.min(self.most()).max(LEAST_ERROR)
    }
}

/// A solved entropic problem.
pub(super) struct Entropic<'a> {
    /// Whether the rest is of the given cost's transpose.
    transposed: bool,
    costs: Costs,
    plan: Plan<'a>,
    steps: Option<Steps>,
    total: f64,
    tolerance: Tolerance,
}

impl<'a> Entropic<'a> {
    /// Needs finite costs, positive masses that sum to 1, and a `reg` above 0. `symmetric` says
    /// that a cloud is against itself.
    pub fn solve(
        cost: Matrix,
        (a, b): (&'a [f64], &'a [f64]),
        settings: &Settings,
        symmetric: bool,
        precision: Precision,
    ) -> Self {
        let Settings { reg, p, .. } = *settings;
        let tolerance = Tolerance { precision, p };
        let is_wide = a.len() < b.len() && (a.len() <= FEW_ROWS || 4 * a.len() <= b.len());
        let transposed = is_wide && settings.iterations.is_none();
        let (cost, a, b) = match transposed {
            true => ({ cost }.transposed(), b, a),
            false => (cost, a, b),
        };
        let mut costs = Costs::new(cost, a, b);
        let (plan, total, steps) = match settings.iterations {
            Some(count) => {
                // The way back through the steps multiplies their rounding by the cost over `reg`.
                let narrow = precision == Precision::Single
                    && costs.largest < 1e4 * reg
                    && Plan::suits_f32(&costs, a, b, reg);
                let (steps, plan) = Steps::run(&costs, (a, b), reg, count, narrow);
                let total = plan.total_cost(&costs);
                (plan, total, Some(steps))
            }
            None => {
                let (plan, total) = converge::solve(&mut costs, (a, b), reg, symmetric, &tolerance);
                (plan, total, None)
            }
        };
        Self {
            transposed,
            costs,
            plan,
            steps,
            total,
            tolerance,
        }
    }

    /// `<C, P>`.
    pub fn total_cost(&self) -> f64 {
        self.total
    }

    /// Whether the plan's marginals are the masses, to the precision that was wanted.
    pub fn converged(&self) -> bool {
        self.plan.error <= self.tolerance.allowed(&self.costs, self.total).max(1e-9)
    }

    /// `P`.
    fn plan(&self) -> Matrix {
        match self.transposed {
            true => self.plan.to_matrix().transposed(),
            false => self.plan.to_matrix(),
        }
    }

    /// `<C, P> + reg · KL(P | a × b)`, of a converged plan.
    pub fn objective(&self) -> f64 {
        let [by_row, by_column] = gradients::potentials(&self.plan, &self.costs);
        dot(&by_row, self.plan.a) + dot(&by_column, &self.plan.b)
    }

    /// `∂<C, P>/∂C`.
    pub fn cost_gradient(&self, rule: Gradient) -> Matrix {
        match rule {
            Gradient::Plan => self.plan(),
            _ => self.gradients(rule).cost,
        }
    }

    /// Of `<C, P>`. The rule that holds the plan constant gives those of the objective.
    pub fn gradients(&self, rule: Gradient) -> Gradients<'_> {
        let (plan, costs) = (&self.plan, &self.costs);
        let gradients = match (rule, &self.steps) {
            (Gradient::Plan, _) => gradients::dual(plan, costs),
            (Gradient::Unrolled, Some(steps)) => steps.gradients(plan, costs),
            _ => gradients::implicit(plan, costs, 0.2 * self.tolerance.most()),
        };
        match self.transposed {
            true => gradients.transposed(),
            false => gradients,
        }
    }
}
