use std::ops::AddAssign;

use crate::fast::{self, Engine};
use crate::job::{Job, Outcome, Results};
use crate::{Error, Gradient, Pairs, Settings, Shape, reference};

/// Counts of the pairs of a call that `f32` did not solve to the tolerance.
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
///
/// A pair's result does not depend on the rest of its batch. The methods panic if an index is
/// outside its table, or an output is too short; a longer output keeps its tail.
pub struct Solver {
    settings: Settings,
    shape: Shape,
    /// Absent if the problem is beyond `f32`.
    engine: Option<Box<dyn Engine>>,
    outcomes: Vec<Outcome>,
}

impl Solver {
    /// Checks the settings and the shape.
    pub fn new(settings: Settings, shape: Shape) -> Result<Self, Error> {
        settings.validate()?;
        shape.validate()?;
        Ok(Self {
            settings,
            shape,
            engine: fast::engine(&settings, shape),
            outcomes: Vec::new(),
        })
    }

    /// Whether pairs are solved side by side in `f32`. If not, each is solved alone in `f64`.
    pub fn is_vectorized(&self) -> bool {
        self.engine.is_some()
    }

    /// Changes [`Settings::softness`].
    pub fn set_softness(&mut self, softness: f32) {
        self.settings.softness = softness;
    }

    /// Writes `W = <C, P>^(1/p)` for each pair.
    pub fn distances(&mut self, pairs: Pairs, distances: &mut [f32]) -> Tally {
        self.solve_uniform(pairs, None, distances, &mut [], &mut [])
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
        let (count, (x_len, y_len)) = (pairs.left.len(), self.shape.numbers());
        let (grad_x, grad_y) = (&mut grad_x[..count * x_len], &mut grad_y[..count * y_len]);
        self.solve_uniform(pairs, Some(rule), distances, grad_x, grad_y)
    }

    /// Writes a number for each pair that is at most its converged distance: the row minima of
    /// the cost, plus the column minima of what remains.
    pub fn lower_bounds(&mut self, pairs: Pairs, bounds: &mut [f32]) {
        let bounds = &mut bounds[..pairs.left.len()];
        match &mut self.engine {
            Some(engine) => engine.lower_bounds(&self.settings, pairs, bounds),
            None => bounds.fill(0.0),
        }
    }

    fn solve_uniform(
        &mut self,
        pairs: Pairs,
        rule: Option<Gradient>,
        distances: &mut [f32],
        grad_x: &mut [f32],
        grad_y: &mut [f32],
    ) -> Tally {
        let mut outcomes = std::mem::take(&mut self.outcomes);
        outcomes.resize(pairs.left.len(), Outcome::Unsolved);
        let job = Job::uniform(self.settings, rule, pairs);
        let results = Results {
            distance: &mut distances[..pairs.left.len()],
            outcome: &mut outcomes,
            grad_x,
            grad_y,
            ..Results::default()
        };
        let tally = self.solve(&job, results);
        self.outcomes = outcomes;
        tally
    }

    /// Solves in `f32` what can be, and the rest in `f64`.
    pub(crate) fn solve(&mut self, job: &Job, mut results: Results) -> Tally {
        match &mut self.engine {
            Some(engine) => engine.solve(job, results.reborrow()),
            None => results.outcome.fill(Outcome::Unsolved),
        }
        let (mut tally, mut passed) = (Tally::default(), 0);
        let missed = |&outcome: &Outcome| outcome != Outcome::Converged;
        while let Some(skipped) = results.outcome.iter().position(missed) {
            results.split_off(skipped, self.shape);
            let mut place = results.split_off(1, self.shape);
            if place.outcome[0] == Outcome::Unsolved {
                tally.fallbacks += 1;
                let (pair, mut request) = job.pair(self.shape, passed + skipped);
                request.plan = !place.plan.is_empty();
                request.mass_gradient = !place.grad_a.is_empty();
                place.write(reference::solve_as_requested(pair, &request));
            }
            tally.unconverged += usize::from(missed(&place.outcome[0]));
            passed += skipped + 1;
        }
        tally
    }
}
