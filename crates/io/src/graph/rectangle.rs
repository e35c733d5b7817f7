//! A matrix whose rows are one kind of item and whose columns are another.

use super::builder::Builder;
use super::{Edge, Entries, Relations, sides};
use crate::ReadOptions;
use crate::error::Result;
use crate::notes::Notes;

/// The edge that a cell stands for, if any. NaN is a cell that is left out.
pub(super) fn cell(row: usize, column: usize, weight: f64, entries: Entries) -> Option<Edge> {
    let (from, to) = (row as u32, column as u32);
    let is_edge = !weight.is_nan() && (weight != 0.0 || entries == Entries::Distances);
    is_edge.then_some(Edge { from, to, weight })
}

/// From the labels of the rows and of the columns, and what [`cell`] gave.
pub(super) fn relations(
    [mut labels, columns]: [Vec<String>; 2],
    mut cells: Vec<Edge>,
    entries: Entries,
    options: &ReadOptions,
    mut notes: Notes,
) -> Result<Relations> {
    let rows = labels.len();
    labels.extend(columns);
    notes.add(sides::mark(&mut labels, |node| usize::from(node >= rows)));
    let mut graph = Builder::of_matrix(&labels, rows)?;
    cells.iter_mut().for_each(|cell| cell.to += rows as u32);
    graph.weighted = entries == Entries::Distances || cells.iter().any(|cell| cell.weight != 1.0);
    graph.edges = cells;
    graph.finish_matrix(entries, options, notes)
}
