//! The entropic plan of one cost matrix, converged or after a fixed number of steps.

mod fixed;
mod newton;

use super::matrix::{Matrix, dot};
use crate::{Gradient, Settings};
use fixed::Steps;

/// The accuracy that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    /// That of `f32` input: 1e-3 of the distance.
    #[allow(dead_code)]
    Single,
    /// That of `f64` input: marginals to a total error of 1e-9.
    Double,
}

/// A solved entropic problem.
pub(super) struct Entropic<'a> {
    cost: Matrix,
    a: &'a [f64],
    b: &'a [f64],
    reg: f64,
    log_ratio: Matrix,
    plan: Matrix,
    steps: Option<Steps<'a>>,
}

impl<'a> Entropic<'a> {
    /// Needs finite costs, positive masses that sum to 1, and a `reg` above 0. `symmetric` says
    /// that a cloud is against itself.
    pub fn solve(
        cost: Matrix,
        (a, b): (&'a [f64], &'a [f64]),
        settings: &Settings,
        symmetric: bool,
        _precision: Precision,
    ) -> Self {
        let reg = settings.reg;
        let steps = (settings.iterations).map(|count| Steps::run(&cost, a, b, reg, count));
        let log_ratio = match &steps {
            Some(steps) => steps.log_ratio(),
            None if symmetric => newton::solve_symmetric(&cost, a, reg),
            None => newton::solve(&cost, a, b, reg),
        };
        Self {
            plan: log_ratio.map(|i, j, entry| a[i] * entry.exp() * b[j]),
            cost,
            a,
            b,
            reg,
            log_ratio,
            steps,
        }
    }

    /// `C`, as it was given.
    #[allow(dead_code)]
    pub fn cost(&self) -> &Matrix {
        &self.cost
    }

    /// `<C, P>`.
    pub fn total_cost(&self) -> f64 {
        dot(&self.cost.entries, &self.plan.entries)
    }

    /// Whether the plan's marginals are the masses, to the precision that was wanted.
    pub fn converged(&self) -> bool {
        let sums = [self.plan.row_sums(), self.plan.column_sums()].concat();
        let gaps = sums.iter().zip(self.a.iter().chain(self.b));
        gaps.map(|(sum, mass)| (sum - mass).abs()).sum::<f64>() < 1e-9
    }

    /// `P`.
    pub fn plan(&self) -> Matrix {
        self.plan.clone()
    }

    /// `<C, P> + reg · KL(P | a × b)`, of a converged plan.
    pub fn objective(&self) -> f64 {
        // Subtracting the (zero) excess mass keeps this accurate when P is nearly a × b.
        let terms = (self.log_ratio)
            .map(|i, j, entry| self.plan[i][j] * entry - self.a[i] * self.b[j] * entry.exp_m1());
        self.total_cost() + self.reg * terms.entries.iter().sum::<f64>()
    }

    /// `∂<C, P>/∂C`.
    pub fn cost_gradient(&self, rule: Gradient) -> Matrix {
        match (rule, &self.steps) {
            (Gradient::Plan, _) => self.plan(),
            (Gradient::Unrolled, Some(steps)) => {
                steps.cost_gradient(&self.plan, &self.cost, self.reg)
            }
            _ => newton::implicit_gradient(&self.plan, &self.log_ratio),
        }
    }
}
