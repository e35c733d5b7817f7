use std::path::Path;

use wasserbed_io::{Entries, ReadOptions, Relations};

use super::ends::Ends;
use super::items::Items;
use crate::Result;

/// Rows of two items and their relation `r`, such as a distance. They may cover only some pairs.
/// Items are in the same order as a [`Graph`](crate::Graph)'s nodes.
#[derive(Clone, Debug)]
pub struct PairTable {
    pub(super) items: Items,
    rows: Vec<(u32, u32, f64)>,
    has_values: bool,
}

impl PairTable {
    /// Reads rows of `u v r`, or a square matrix.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions, ends: Ends) -> Result<Self> {
        let path = path.as_ref();
        let relations = ends.read(path, options.clone(), Entries::Distances)?;
        let mut table =
            Self::from_relations(relations, ends).map_err(|error| error.in_file(path))?;
        table.items.in_file(path);
        Ok(table)
    }

    /// The table of rows that were read with [`Ends::sides`].
    pub fn from_relations(mut rows: Relations, ends: Ends) -> Result<Self> {
        let kinds = ends.resolve_kinds(&mut rows);
        let pairs = (rows.edges.iter()).map(|edge| (edge.from, edge.to, edge.weight));
        let mut table = Self::new(rows.labels, pairs)?;
        table.items.read_as(&rows.description, rows.warnings, kinds);
        table.has_values = rows.weighted;
        Ok(table)
    }

    /// A table of rows `(u, v, r)`, whose items are positions in `labels`. Rows of an item with
    /// itself are dropped, and equal rows, in either order, are merged.
    pub fn new(
        labels: Vec<String>,
        rows: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self> {
        let (mut items, rows) = Items::sort(labels, rows, "row")?;
        let pairs = rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let conflicts = pairs.filter(|values| values.len() > 1).count();
        let fate =
            "given differing values; a fit of distances uses all, and other fits the closest";
        items.warn_of(conflicts, "pair", fate);
        items.summarize("item", rows.len(), "pair");
        Ok(Self {
            items,
            rows,
            has_values: true,
        })
    }

    /// The items' labels.
    pub fn labels(&self) -> &[String] {
        &self.items.labels
    }

    /// `(lower item, higher item, r)`, sorted.
    pub fn rows(&self) -> &[(u32, u32, f64)] {
        &self.rows
    }

    /// Whether the input gave `r`. If not, it is 1 in every row.
    pub fn has_values(&self) -> bool {
        self.has_values
    }
}
