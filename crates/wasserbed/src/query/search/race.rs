//! Candidates are solved in the order of their lower bounds, until no other can be among the best.

use wasserbed_ot::Solver;

use super::query::Probe;
use super::{BATCH, Neighbor};
use crate::{Error, Model, Result};

pub(super) struct Race<'m, 'q> {
    model: &'m Model,
    probe: Probe<'q>,
    solver: Solver,
    n: usize,
    /// Nearest first, with ties in row order, and without labels until the end.
    best: Vec<Neighbor<'m>>,
}

impl<'m, 'q> Race<'m, 'q> {
    pub fn new(model: &'m Model, probe: Probe<'q>, n: usize) -> Result<Self> {
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        Ok(Self {
            model,
            probe,
            solver: probe.solver(model)?,
            n,
            best: Vec::new(),
        })
    }

    /// Whether an item with this lower bound, before the model's scale, could still be among the best.
    pub fn admits(&self, bound: f32) -> bool {
        let last = self.best.get(self.n - 1);
        last.is_none_or(|last| self.model.geometry().scale * f64::from(bound) <= last.distance)
    }

    /// Enters rows at the solver's own bounds.
    pub fn enter(&mut self, rows: Vec<u32>) -> Result<()> {
        let candidates = self.bounded(rows)?;
        self.enter_at(candidates, false)
    }

    /// Enters `(row, lower bound)`. Those that pass a bound that `is_coarse` get the solver's too.
    pub fn enter_at(&mut self, mut candidates: Vec<(u32, f32)>, mut is_coarse: bool) -> Result<()> {
        let mut wanted = self
            .n
            .saturating_add(BATCH / 2)
            .saturating_sub(self.best.len());
        wanted = wanted.checked_next_multiple_of(BATCH).unwrap_or(wanted);
        candidates.retain(|candidate| self.admits(candidate.1));
        while !candidates.is_empty() {
            let rest = candidates.len().saturating_sub(wanted);
            // The bits of numbers that are not negative sort as the numbers do.
            let key =
                |&(row, bound): &(u32, f32)| std::cmp::Reverse((bound.max(0.0).to_bits(), row));
            candidates.select_nth_unstable_by_key(rest, key);
            self.solve(&Vec::from_iter(
                candidates.drain(rest..).map(|(row, _)| row),
            ))?;
            candidates.retain(|candidate| self.admits(candidate.1));
            if std::mem::take(&mut is_coarse) && candidates.len() > BATCH {
                candidates = self.bounded(candidates.into_iter().map(|(row, _)| row).collect())?;
                candidates.retain(|candidate| self.admits(candidate.1));
            }
            wanted = (candidates.len() / 4).max(1).next_multiple_of(BATCH);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Neighbor<'m>> {
        (self.best.iter_mut()).for_each(|near| near.item = &self.model.labels()[near.row]);
        self.best.shrink_to_fit();
        self.best
    }

    /// The best rows so far, which must not be entered again. Any other may be.
    pub fn leaders(&self) -> foldhash::HashSet<u32> {
        self.best.iter().map(|near| near.row as u32).collect()
    }

    fn bounded(&mut self, rows: Vec<u32>) -> Result<Vec<(u32, f32)>> {
        let bounds = (self.probe).lower_bounds(self.model, &mut self.solver, &rows)?;
        Ok(rows.into_iter().zip(bounds).collect())
    }

    fn solve(&mut self, rows: &[u32]) -> Result<()> {
        let distances = self.probe.distances(self.model, &mut self.solver, rows)?;
        let last = self
            .best
            .get(self.n - 1)
            .map_or(f64::INFINITY, |last| last.distance);
        let found = rows.iter().zip(distances).filter(|found| found.1 <= last);
        self.best.extend(found.map(|(&row, distance)| {
            let (row, item) = (row as usize, "");
            Neighbor {
                item,
                row,
                distance,
            }
        }));
        (self.best).sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
        self.best.truncate(self.n);
        Ok(())
    }
}
