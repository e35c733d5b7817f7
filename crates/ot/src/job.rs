//! The input and output of one call to a solver.

use crate::reference::Solution;
use crate::{Batch, Gradient, Pairs, Real, Request, Settings, Shape};

/// Whether a pair was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Converged,
    /// The result is what was asked for, but its marginals miss the tolerance.
    Unconverged,
    /// The result means nothing.
    Unsolved,
}

/// Pairs, and what is wanted of them.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub settings: Settings,
    pub rule: Option<Gradient>,
    pub pairs: Pairs<'a>,
    /// Each side's table of masses, and each pair's row in it. An engine that has been given masses
    /// must always be given them.
    pub masses: [Option<(&'a [f32], &'a [u32])>; 2],
}

impl<'a> Job<'a> {
    pub fn uniform(settings: Settings, rule: Option<Gradient>, pairs: Pairs<'a>) -> Self {
        Self {
            settings,
            rule,
            pairs,
            masses: [None; 2],
        }
    }

    #[inline]
    pub fn is_weighted(&self) -> bool {
        self.masses.iter().any(Option::is_some)
    }

    /// One of the pairs, as the `f64` solver takes it.
    pub fn pair(&self, shape: Shape, pair: usize) -> (Batch<'a, f32>, Request) {
        let row = |(table, rows): (&'a [f32], &[u32]), len: usize| {
            &table[rows[pair] as usize * len..][..len]
        };
        let (Pairs { x, y, left, right }, (x_len, y_len)) = (self.pairs, shape.numbers());
        let mut batch = Batch::new(shape, row((x, left), x_len), row((y, right), y_len));
        batch.a = self.masses[0].map(|a| row(a, shape.left));
        batch.b = self.masses[1].map(|b| row(b, shape.right));
        let mut request = Request::default();
        (request.settings, request.gradient) = (self.settings, self.rule);
        (batch, request)
    }
}

/// Where results go, pair after pair. What is not wanted is empty.
#[derive(Default)]
pub struct Results<'a, T = f32> {
    pub distance: &'a mut [T],
    pub outcome: &'a mut [Outcome],
    pub grad_x: &'a mut [T],
    pub grad_y: &'a mut [T],
    /// An engine takes these two only with masses, a `reg`, and a rule that goes through the
    /// converged plan.
    pub grad_a: &'a mut [T],
    pub grad_b: &'a mut [T],
    pub plan: &'a mut [T],
}

impl<T: Real> Results<'_, T> {
    /// Splits off the results of the first `pairs`.
    #[inline]
    pub fn split_off(&mut self, pairs: usize, shape: Shape) -> Self {
        fn first<'a, U>(all: &mut &'a mut [U], len: usize) -> &'a mut [U] {
            all.split_off_mut(..len).unwrap_or_default()
        }
        let (x_len, y_len) = shape.numbers();
        Self {
            distance: first(&mut self.distance, pairs),
            outcome: first(&mut self.outcome, pairs),
            grad_x: first(&mut self.grad_x, pairs * x_len),
            grad_y: first(&mut self.grad_y, pairs * y_len),
            grad_a: first(&mut self.grad_a, pairs * shape.left),
            grad_b: first(&mut self.grad_b, pairs * shape.right),
            plan: first(&mut self.plan, pairs * shape.left * shape.right),
        }
    }

    /// Stores `solution` as the results of one pair.
    pub fn write(&mut self, solution: Solution) {
        self.distance[0] = T::narrow(solution.distance);
        self.outcome[0] = match solution.converged && self.distance[0].into().is_finite() {
            true => Outcome::Converged,
            false => Outcome::Unconverged,
        };
        for (out, found) in [
            (&mut *self.grad_x, solution.grad_x),
            (&mut *self.grad_y, solution.grad_y),
            (&mut *self.grad_a, solution.grad_a),
            (&mut *self.grad_b, solution.grad_b),
            (&mut *self.plan, solution.plan),
        ] {
            for (out, found) in out.iter_mut().zip(found) {
                *out = T::narrow(found);
            }
        }
    }

    pub fn reborrow(&mut self) -> Results<'_, T> {
        Results {
            distance: self.distance,
            outcome: self.outcome,
            grad_x: self.grad_x,
            grad_y: self.grad_y,
            grad_a: self.grad_a,
            grad_b: self.grad_b,
            plan: self.plan,
        }
    }
}
