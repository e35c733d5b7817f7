use std::ops::AddAssign;

use crate::reference::{self, Problem};
use crate::{Error, Gradient, Settings, Shape};

/// Pair `t` is cloud `left[t]` of table `x` against cloud `right[t]` of table `y`.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<'a> {
    /// The left table, `[clouds, shape.left, shape.dim]`.
    pub x: &'a [f32],
    /// The right table, `[clouds, shape.right, shape.dim]`; it may be the same as `x`.
    pub y: &'a [f32],
    /// Each pair's cloud in `x`.
    pub left: &'a [u32],
    /// Each pair's cloud in `y`.
    pub right: &'a [u32],
}

/// How many pairs of a call were out of the ordinary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Pairs that `f32` could not solve, and that went to the `f64` solver.
    pub fallbacks: usize,
    /// Pairs that missed the tolerance: their points are not finite, or a fixed number of
    /// iterations was too few.
    pub unconverged: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.fallbacks += other.fallbacks;
        self.unconverged += other.unconverged;
    }
}

/// Solves batches of `f32` pairs of one shape, with equal masses. Keep one a thread.
pub struct Solver {
    settings: Settings,
    shape: Shape,
}

impl Solver {
    /// Checks the settings and the shape.
    pub fn new(settings: Settings, shape: Shape) -> Result<Self, Error> {
        settings.validate()?;
        shape.validate()?;
        Ok(Self { settings, shape })
    }

    /// Changes [`Settings::softness`].
    pub fn set_softness(&mut self, softness: f32) {
        self.settings.softness = softness;
    }

    /// Writes `W = <C, P>^(1/p)` for each pair.
    pub fn distances(&mut self, pairs: Pairs, distances: &mut [f32]) -> Tally {
        let mut tally = Tally::default();
        for (pair, distance) in distances[..pairs.left.len()].iter_mut().enumerate() {
            let (x, y) = self.widen(pairs, pair);
            let solution = reference::solve(
                &self.settings,
                Problem::uniform(&x, &y, self.shape.dim),
                None,
            );
            *distance = solution.distance as f32;
            tally.unconverged += usize::from(!solution.converged);
        }
        tally
    }

    /// Writes `W`, `dW/dx` as `[pairs, left * dim]` and `dW/dy` as `[pairs, right * dim]`.
    pub fn gradients(
        &mut self,
        pairs: Pairs,
        rule: Gradient,
        distances: &mut [f32],
        grad_x: &mut [f32],
        grad_y: &mut [f32],
    ) -> Tally {
        let mut tally = Tally::default();
        for (pair, distance) in distances[..pairs.left.len()].iter_mut().enumerate() {
            let (x, y) = self.widen(pairs, pair);
            let solution = reference::solve(
                &self.settings,
                Problem::uniform(&x, &y, self.shape.dim),
                Some(rule),
            );
            *distance = solution.distance as f32;
            for (out, found) in [
                (&mut *grad_x, solution.grad_x),
                (&mut *grad_y, solution.grad_y),
            ] {
                out[pair * found.len()..]
                    .iter_mut()
                    .zip(found)
                    .for_each(|(out, found)| *out = found as f32);
            }
            tally.unconverged += usize::from(!solution.converged);
        }
        tally
    }

    /// Writes a number for each pair that is at most its converged distance.
    pub fn lower_bounds(&mut self, pairs: Pairs, bounds: &mut [f32]) {
        for (pair, bound) in bounds[..pairs.left.len()].iter_mut().enumerate() {
            let (x, y) = self.widen(pairs, pair);
            *bound = 0.998
                * reference::lower_bound(&self.settings, Problem::uniform(&x, &y, self.shape.dim))
                    as f32;
        }
    }

    fn widen(&self, pairs: Pairs, pair: usize) -> (Vec<f64>, Vec<f64>) {
        let cloud = |table: &[f32], index: u32, len: usize| {
            table[index as usize * len..][..len]
                .iter()
                .map(|&z| f64::from(z))
                .collect()
        };
        let (x_len, y_len) = self.shape.numbers();
        (
            cloud(pairs.x, pairs.left[pair], x_len),
            cloud(pairs.y, pairs.right[pair], y_len),
        )
    }
}
