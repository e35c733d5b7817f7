//! A matrix whose rows are one kind of item and whose columns are another.

use super::builder::Builder;
use super::{Edge, Entries, Relations, sides};
use crate::ReadOptions;
use crate::error::Result;
use crate::notes::Notes;

pub(super) struct Rectangle {
    pub rows: Vec<String>,
    columns: Vec<String>,
    entries: Entries,
    /// From a row's place to a column's.
    pub cells: Vec<Edge>,
}

impl Rectangle {
    pub fn new(columns: Vec<String>, entries: Entries) -> Self {
        Self {
            rows: Vec::new(),
            columns,
            entries,
            cells: Vec::new(),
        }
    }

    /// NaN is a cell that is left out.
    pub fn set(&mut self, row: usize, column: usize, weight: f64) {
        if !weight.is_nan() && (weight != 0.0 || self.entries == Entries::Distances) {
            let (from, to) = (row as u32, column as u32);
            self.cells.push(Edge { from, to, weight });
        }
    }

    pub fn into_relations(mut self, options: &ReadOptions, mut notes: Notes) -> Result<Relations> {
        let rows = self.rows.len();
        let mut labels = self.rows;
        labels.append(&mut self.columns);
        notes.add(sides::mark(&mut labels, |node| usize::from(node >= rows)));
        let mut graph = Builder::of_matrix(&labels, rows)?;
        for cell in &mut self.cells {
            cell.to += rows as u32;
            if options.ignore_weights {
                cell.weight = 1.0;
            }
        }
        graph.weighted = (self.entries == Entries::Distances && !options.ignore_weights)
            || self.cells.iter().any(|cell| cell.weight != 1.0);
        graph.edges = self.cells;
        graph.finish(self.entries.matrix_name(), notes)
    }
}
