use std::path::Path;

use wasserbed_io::{Entries, ReadOptions, Relations, read_relations};

use super::{Ends, order};
use crate::base::fingerprint::Fingerprint;
use crate::{Diagnostic, Kinds, Result};

/// Rows of two items and their relation `r`, such as a distance. They may cover only some pairs.
/// Items are in the same order as a [`Graph`](crate::Graph)'s nodes.
#[derive(Clone, Debug)]
pub struct PairTable {
    labels: Vec<String>,
    rows: Vec<(u32, u32, f64)>,
    has_values: bool,
    kinds: Option<Kinds>,
    diagnostics: Vec<Diagnostic>,
}

impl PairTable {
    /// Reads rows of `u v r`, or a square matrix.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, ends: Ends) -> Result<Self> {
        let (path, sides) = (path.as_ref(), ends.sides());
        let options = &ReadOptions {
            sides,
            ..options.clone()
        };
        Self::from_relations(read_relations(path, options, Entries::Distances)?, ends)
            .map_err(|error| error.in_file(path))
    }

    /// The table of rows that were read with [`Ends::sides`].
    pub fn from_relations(relations: Relations, ends: Ends) -> Result<Self> {
        let (relations, kinds) = ends.settle(relations);
        let rows = relations
            .edges
            .iter()
            .map(|edge| (edge.from, edge.to, edge.weight));
        let mut table = Self::new(relations.labels, rows)?;
        (table.has_values, table.kinds) = (relations.weighted, kinds);
        let summary = &mut table.diagnostics[0].text;
        *summary = format!("read {}: {summary}", relations.description);
        table.diagnostics.extend(relations.warnings);
        Ok(table)
    }

    /// A table of rows `(u, v, r)`, whose items are positions in `labels`. Rows of an item with
    /// itself are dropped, and equal rows, in either order, are merged.
    pub fn new(
        labels: Vec<String>,
        rows: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self> {
        let order::Sorted {
            labels,
            mut rows,
            loops,
        } = order::sort(labels, rows)?;
        let listed = rows.len();
        rows.dedup();
        let summary = format!("{} items and {} pairs", labels.len(), rows.len());
        let mut diagnostics = vec![Diagnostic::note(summary)];
        diagnostics.extend(order::warnings([
            (listed - rows.len(), "repeated or reversed rows merged"),
            (
                order::count_conflicts(&rows),
                "further values of a pair, all of which are fitted",
            ),
            (loops, "pairs of an item with itself dropped"),
        ]));
        Ok(Self {
            labels,
            rows,
            has_values: true,
            kinds: None,
            diagnostics,
        })
    }

    /// The items' labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// `(lower item, higher item, r)`, sorted.
    pub fn rows(&self) -> &[(u32, u32, f64)] {
        &self.rows
    }

    /// Whether the input gave `r`. If not, it is 1 in every row.
    pub fn has_values(&self) -> bool {
        self.has_values
    }

    /// As [`Graph::kinds`](crate::Graph::kinds).
    pub fn kinds(&self) -> Option<&Kinds> {
        self.kinds.as_ref()
    }

    /// What was read, and a warning for each kind of row that was dropped or merged.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        order::fingerprint(&self.labels, self.rows.iter().copied())
    }
}
