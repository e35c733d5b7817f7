//! A matrix whose rows are one kind of item and whose columns are another.

use super::builder::Builder;
use super::{Edge, Entries, Relations, sides};
use crate::ReadOptions;
use crate::error::Result;
use crate::notes::Notes;

/// The edge that a cell stands for, if any. NaN is a cell that is left out.
pub(super) fn cell(row: usize, column: usize, weight: f64, entries: Entries) -> Option<Edge> {
    let (from, to) = (row as u32, column as u32);
    let none = if entries == Entries::Adjacency {
        0.0
    } else {
        f64::INFINITY
    };
    (weight != none && !weight.is_nan()).then_some(Edge { from, to, weight })
}

/// [`cell`] for each of `values`, which are given row by row.
pub(super) fn cells(
    values: &[f64],
    columns: usize,
    entries: Entries,
) -> impl Iterator<Item = Edge> {
    let places = values.iter().enumerate();
    places.filter_map(move |(at, &value)| cell(at / columns, at % columns, value, entries))
}

/// From the labels of the rows and of the columns, their `kinds` if known, and what [`cell`] gave.
pub(super) fn relations(
    [mut labels, columns]: [Vec<String>; 2],
    kinds: Option<[String; 2]>,
    mut cells: Vec<Edge>,
    entries: Entries,
    options: &ReadOptions,
    mut notes: Notes,
) -> Result<Relations> {
    let rows = labels.len();
    labels.extend(columns);
    let side = |node| usize::from(node >= rows);
    if let Some(kinds) = kinds.filter(|[a, b]| a != b && !a.is_empty() && !b.is_empty()) {
        for (node, label) in labels.iter_mut().enumerate() {
            *label = format!("{}:{label}", kinds[side(node)]);
        }
    }
    notes.add(sides::mark(&mut labels, side));
    let mut graph = Builder::of_matrix(&labels, rows)?;
    cells.iter_mut().for_each(|cell| cell.to += rows as u32);
    graph.edges = cells;
    graph.finish_matrix(entries, options, notes)
}
