//! The n nearest items by branch and bound: candidates are solved in the order of their lower bounds,
//! until every bound that is left exceeds the n-th distance. A candidate is the first row of a cloud,
//! and stands for its copies.

use std::cmp::Reverse;

use serde::Serialize;
use wasserbed_ot::Solver;

use super::query::Resolved;
use crate::{Error, Model, Result};

/// Candidates are solved in multiples of this, which fill the solver's SIMD lanes.
const BATCH: usize = 16;

/// An item near a query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Neighbor<'a> {
    /// Its label.
    pub item: &'a str,
    /// Its row in the model.
    #[serde(skip)]
    pub row: usize,
    /// Its distance from the query, as [`Model::distance`] gives it.
    pub distance: f64,
}

pub(super) struct TopN<'m, 'q> {
    model: &'m Model,
    query: Resolved<'q>,
    may_answer: &'q dyn Fn(u32) -> bool,
    solver: Solver,
    n: usize,
    /// `(distance, row)`, in rising order.
    best: Vec<(f64, u32)>,
}

impl<'m, 'q> TopN<'m, 'q> {
    pub fn new(
        model: &'m Model,
        query: Resolved<'q>,
        n: usize,
        may_answer: &'q dyn Fn(u32) -> bool,
    ) -> Result<Self> {
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        Ok(Self {
            model,
            query,
            may_answer,
            solver: query.solver(model)?,
            n,
            best: Vec::new(),
        })
    }

    /// Whether an item with this lower bound, before the model's scale, could still be among the best.
    pub fn admits(&self, bound: f32) -> bool {
        let last = self.best.get(self.n - 1);
        last.is_none_or(|last| self.model.geometry().scale * f64::from(bound) <= last.0)
    }

    /// Considers rows, under the solver's own bounds.
    pub fn add(&mut self, rows: Vec<u32>) -> Result<()> {
        let candidates = self.with_bounds(rows)?;
        self.add_bounded(candidates, false)
    }

    /// Considers `(row, lower bound)`. If the bounds are `loose`, the solver's replace those that
    /// survive the first batch.
    pub fn add_bounded(&mut self, mut candidates: Vec<(u32, f32)>, mut loose: bool) -> Result<()> {
        let first = self.n.min(self.model.len()) + BATCH / 2;
        let mut wanted = (first - self.best.len()).next_multiple_of(BATCH);
        candidates.retain(|candidate| self.admits(candidate.1));
        while !candidates.is_empty() {
            let rest = candidates.len().saturating_sub(wanted);
            // The bits of numbers that are not negative sort as the numbers do.
            let key = |&(row, bound): &(u32, f32)| Reverse((bound.max(0.0).to_bits(), row));
            candidates.select_nth_unstable_by_key(rest, key);
            self.solve(candidates.drain(rest..).map(|(row, _)| row).collect())?;
            candidates.retain(|candidate| self.admits(candidate.1));
            if std::mem::take(&mut loose) && candidates.len() > BATCH {
                candidates = self.with_bounds(candidates.iter().map(|&(row, _)| row).collect())?;
                candidates.retain(|candidate| self.admits(candidate.1));
            }
            wanted = (candidates.len() / 4).max(1).next_multiple_of(BATCH);
        }
        Ok(())
    }

    /// Whether a row is a candidate: it has a copy that may answer, and none among the best so far.
    pub fn lacks(&self) -> impl Fn(u32) -> bool + use<'m, 'q> {
        let (copies, may_answer) = (self.model.copies(), self.may_answer);
        let best = foldhash::HashSet::from_iter(self.best.iter().map(|it| copies.first(it.1)));
        move |row| !best.contains(&row) && copies.of(row).any(may_answer)
    }

    pub fn finish(self) -> Vec<Neighbor<'m>> {
        let neighbor = |&(distance, row): &(f64, u32)| Neighbor {
            item: &self.model.labels()[row as usize],
            row: row as usize,
            distance,
        };
        self.best.iter().map(neighbor).collect()
    }

    fn with_bounds(&mut self, rows: Vec<u32>) -> Result<Vec<(u32, f32)>> {
        let bounds = (self.query).lower_bounds(self.model, &mut self.solver, &rows)?;
        Ok(rows.into_iter().zip(bounds).collect())
    }

    fn solve(&mut self, rows: Vec<u32>) -> Result<()> {
        let distances = self.query.distances(self.model, &mut self.solver, &rows)?;
        let best = &mut self.best;
        let last = best.get(self.n - 1).map_or(f64::INFINITY, |last| last.0);
        for (distance, row) in distances.into_iter().zip(rows).filter(|new| new.0 <= last) {
            let answers = self
                .model
                .copies()
                .of(row)
                .filter(|&row| (self.may_answer)(row));
            best.extend(answers.take(self.n).map(|row| (distance, row)));
        }
        best.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        best.truncate(self.n);
        Ok(())
    }
}
