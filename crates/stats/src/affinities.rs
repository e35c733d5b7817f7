use rayon::prelude::*;

use crate::share::{Share, join_rows};
use crate::sparse::{Entry, group_by_row};

const ROWS_AT_ONCE: usize = 1 << 13;

/// The sparse, symmetric matrix `P` of t-SNE, not yet normalised.
#[derive(Clone, Debug)]
pub struct Affinities {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Affinities {
    /// For `items` items, from `(item, other, weight)` in any order. A pair's weight is the sum
    /// of all that are listed for it, either way round.
    pub fn new(items: usize, listed: impl Iterator<Item = (u32, u32, f32)> + Clone) -> Self {
        let both_ways = |(a, b, weight)| [(a as usize, (b, weight)), (b as usize, (a, weight))];
        let (mut starts, mut entries) = group_by_row(items, listed.flat_map(both_ways));
        let mut kept = 0;
        for item in 0..items {
            let row = starts[item]..starts[item + 1];
            entries[row.clone()].sort_by_key(|entry| entry.0);
            starts[item] = kept;
            for at in row {
                if kept > starts[item] && entries[kept - 1].0 == entries[at].0 {
                    entries[kept - 1].1 += entries[at].1;
                } else {
                    entries[kept] = entries[at];
                    kept += 1;
                }
            }
        }
        starts[items] = kept;
        entries.truncate(kept);
        entries.shrink_to_fit();
        Self { starts, entries }
    }

    /// The same from each item's own `(other, weight)`, in any order, which must be symmetric.
    /// Repeats are summed row by row, to save memory.
    pub fn from_rows<E>(
        items: usize,
        ranks: &dyn Share<E>,
        row: impl Fn(usize) -> Vec<(u32, f32)> + Sync,
    ) -> Result<Self, E> {
        let summed = |item: usize| {
            let mut listed = row(item);
            listed.sort_unstable_by_key(|entry| (entry.0, entry.1.to_bits()));
            let sum = |same: &[Entry]| (same[0].0, same.iter().map(|entry| entry.1).sum());
            Vec::from_iter(listed.chunk_by(|a, b| a.0 == b.0).map(sum))
        };
        let (mut starts, mut entries) = (vec![0], Vec::new());
        for first in (0..items).step_by(ROWS_AT_ONCE) {
            let own = ranks.own(ROWS_AT_ONCE.min(items - first)).into_par_iter();
            for row in join_rows(own.map(|at| summed(first + at)).collect(), ranks)? {
                entries.extend(row);
                starts.push(entries.len());
            }
        }
        Ok(Self { starts, entries })
    }

    /// An item's `(other, weight)`, by rising `other`.
    #[inline]
    pub fn of(&self, item: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[item]..self.starts[item + 1]]
    }

    pub(crate) fn items(&self) -> usize {
        self.starts.len() - 1
    }
}
