//! A square matrix to edges, whatever format it came from.

use super::builder::Builder;
use super::{Edge, Entries, Relations};
use crate::ReadOptions;
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;

pub(super) struct Square {
    pub labels: Vec<String>,
    /// Of shape `[n, n]`, with NaN for a cell that is left out.
    pub values: Vec<f64>,
}

impl Square {
    pub fn into_relations(
        self,
        entries: Entries,
        options: &ReadOptions,
        mut notes: Notes,
    ) -> Result<Relations> {
        let mut graph = Builder::default();
        for (index, label) in self.labels.iter().enumerate() {
            if graph.node(label)? as usize != index {
                return Err(
                    Error::new(format!("two rows are labelled {}", quoted(label)))
                        .remedy("rename one"),
                );
            }
        }
        let size = self.labels.len();
        let at = |row: usize, column: usize| self.values[row * size + column];
        let upper = || (0..size).flat_map(|row| (row + 1..size).map(move |column| (row, column)));
        let largest = self.values.iter().copied().fold(0.0, f64::max);
        if entries == Entries::Distances
            && let Some(row) = (0..size).find(|&row| at(row, row) > ROUNDING * largest)
        {
            let cause = format!(
                "the distance from {} to itself is {}, not 0",
                quoted(&self.labels[row]),
                at(row, row)
            );
            return Err(Error::new(cause)
                .remedy("if these are similarities, turn them into distances first"));
        }

        let has_upper = upper().any(|(row, column)| at(row, column) > 0.0);
        let has_lower = upper().any(|(row, column)| at(column, row) > 0.0);
        let is_edge =
            |weight: f64| weight > 0.0 || (weight == 0.0 && entries == Entries::Distances);
        for (row, column) in upper() {
            let above = Some(at(row, column))
                .filter(|&weight| is_edge(weight) && (has_upper || !has_lower));
            let below = Some(at(column, row)).filter(|&weight| is_edge(weight) && has_lower);
            let (from, to) = (row as u32, column as u32);
            let mirrored = above
                .zip(below)
                .is_some_and(|(above, below)| (above - below).abs() <= ROUNDING * above);
            graph
                .edges
                .extend(above.map(|weight| Edge { from, to, weight }));
            graph
                .edges
                .extend(below.filter(|_| !mirrored).map(|weight| Edge {
                    from: to,
                    to: from,
                    weight,
                }));
            graph.directed |= has_upper && has_lower && !mirrored && above.or(below).is_some();
        }
        if has_upper != has_lower {
            notes.add(if has_upper {
                "upper triangle"
            } else {
                "lower triangle"
            });
        }
        if options.ignore_weights {
            graph.edges.iter_mut().for_each(|edge| edge.weight = 1.0);
        } else {
            graph.weighted =
                entries == Entries::Distances || graph.edges.iter().any(|edge| edge.weight != 1.0);
        }
        graph.finish(notes.describe(match entries {
            Entries::Adjacency => "adjacency matrix",
            Entries::Distances => "distance matrix",
        }))
    }
}

/// Relative differences this small come from arithmetic in `f32`.
const ROUNDING: f64 = 1e-6;

/// Whether a value on the diagonal is 0 but for rounding, as `1 - cosine` often is.
pub(super) fn is_nearly_zero(value: f64) -> bool {
    value.abs() <= ROUNDING
}
