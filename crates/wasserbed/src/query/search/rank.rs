//! Where one item comes among the neighbours of another.

use rayon::prelude::*;

use super::query::Resolved;
use crate::{Model, Result, Run};

const ROWS_AT_ONCE: usize = 1024;

impl Model {
    /// The position of row `other` in the [`Self::neighbors`] of row `own`, from 1. `None` if it is
    /// never listed there.
    pub(crate) fn rank(&self, own: usize, other: usize) -> Result<Option<usize>> {
        let (query, searcher) = (Resolved::Row(own as u32), self.searcher());
        let (may_answer, other) = (searcher.answers(query)?, other as u32);
        if !may_answer(other) {
            return Ok(None);
        }
        let distance = query.distances(self, &mut query.solver(self)?, &[other])?[0];
        let count_nearer = |rows: &[u32]| {
            let mut solver = query.solver(self)?;
            let bounds = query.lower_bounds(self, &mut solver, rows)?;
            let is_open = |bound: f32| self.geometry().scale * f64::from(bound) <= distance;
            let open = rows.iter().zip(bounds).filter(|it| is_open(it.1));
            let open = Vec::from_iter(open.map(|it| *it.0));
            let solved = query.distances(self, &mut solver, &open)?.into_iter();
            Ok(solved
                .zip(open)
                .filter(|&it| it < (distance, other))
                .count())
        };
        let rows = Vec::from_iter((0..self.len() as u32).filter(|&row| may_answer(row)));
        let nearer: usize = match rows.len() <= ROWS_AT_ONCE {
            true => count_nearer(&rows)?,
            false => Run::start(None, &mut (), |_| {
                rows.par_chunks(ROWS_AT_ONCE).map(count_nearer).sum()
            })?,
        };
        Ok(Some(nearer + 1))
    }
}
