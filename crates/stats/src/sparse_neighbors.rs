//! Exact nearest neighbours of sparse vectors, from the rows that each column is in.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::neighbors::{Best, Neighbor};
use crate::sparse::Entry;

/// Sparse vectors arranged for search by Euclidean distance.
#[derive(Debug)]
pub struct SparseIndex {
    /// Each column's `(row, value)`.
    columns: HashMap<u32, Vec<Entry>>,
    squared_lengths: Vec<f64>,
}

impl SparseIndex {
    /// From each row's `(column, value)` entries.
    pub fn new<'a>(rows: impl Iterator<Item = &'a [(u32, f32)]>) -> Self {
        let (mut columns, mut squared_lengths) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (row, entries) in (0..).zip(rows) {
            for &(column, value) in entries {
                columns.entry(column).or_default().push((row, value));
            }
            squared_lengths.push(squared_length(entries));
        }
        Self {
            columns,
            squared_lengths,
        }
    }

    /// The number of indexed vectors.
    pub fn rows(&self) -> usize {
        self.squared_lengths.len()
    }

    /// Up to `count` neighbours of each query, nearest first. An indexed vector finds itself.
    pub fn search(&self, queries: &[&[(u32, f32)]], count: usize) -> Vec<Vec<Neighbor>> {
        // In double precision, since the three terms may nearly cancel.
        let search = |query: &&[Entry]| {
            let mut squares = self.squared_lengths.clone();
            for (column, value) in *query {
                for &(row, other) in self.columns.get(column).into_iter().flatten() {
                    squares[row as usize] -= 2.0 * f64::from(*value) * f64::from(other);
                }
            }
            let (own, mut best) = (squared_length(query), Best::new(count));
            (0..)
                .zip(squares)
                .for_each(|(row, square)| best.offer(row, (square + own) as f32));
            best.finish()
        };
        queries.par_iter().map(search).collect()
    }
}

fn squared_length(entries: &[Entry]) -> f64 {
    entries.iter().map(|entry| f64::from(entry.1).powi(2)).sum()
}
