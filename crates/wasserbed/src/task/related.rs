//! What the fits to a graph or a table of pairs share.

use crate::Geometry;
use crate::input::graph::{Adjacency, Source};
use crate::train::Figures;

pub(super) fn default_geometry() -> Geometry {
    Geometry::new(8, 4)
}

/// Adds the size of the input to a report.
pub(super) fn count(source: Source, figures: &mut Figures) {
    match source {
        Source::Graph(graph) => {
            figures.edges = Some(graph.edge_count());
            figures.components = Some(graph.adjacency().components().sizes.len());
        }
        Source::Table(table) => figures.rows = Some(table.rows().len()),
    }
}

/// Each row's degree; an `old` row keeps its count.
pub(super) fn degrees(adjacency: &Adjacency, old: Option<&[u64]>) -> Vec<u64> {
    let old = old.unwrap_or_default();
    let new =
        (old.len()..adjacency.node_count()).map(|row| adjacency.neighbors(row as u32).len() as u64);
    old.iter().copied().chain(new).collect()
}
