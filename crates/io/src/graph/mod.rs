//! Graphs and distances: one file a format, and here the choice between them.

mod adjacency;
mod attributes;
mod builder;
mod dictionary;
mod edge_list;

use std::path::Path;

use crate::error::Result;
use crate::source::{Damage, Source, Text};
use crate::table::Table;
use crate::{Format, ReadOptions};

/// One row of a file: two indices into [`Relations::labels`], and a number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Edge {
    /// The first item.
    pub from: u32,
    /// The second item.
    pub to: u32,
    /// Finite and not negative; 1 if the file has none.
    pub weight: f64,
}

/// Items and the edges between them, as the file lists them: repeats and loops are kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Relations {
    /// Distinct labels as written, in the order of first mention. Isolated nodes are among them.
    pub labels: Vec<String>,
    /// The edges, in the file's order.
    pub edges: Vec<Edge>,
    /// Whether the weights come from the file.
    pub weighted: bool,
    /// The name of their column or attribute, if it has one.
    pub weight_name: Option<String>,
    /// Whether the file says that its edges have a direction.
    pub directed: bool,
    /// What was read and guessed.
    pub description: String,
}

/// Reads a graph. In a matrix, 0 means no edge.
pub fn read_graph(path: &Path, options: &ReadOptions) -> Result<Relations> {
    read(path, options).map_err(|error| error.in_file(path))
}

/// Reads rows of two items and perhaps their distance, or a square matrix of distances.
pub fn read_pairs(path: &Path, options: &ReadOptions) -> Result<Relations> {
    read(path, options).map_err(|error| error.in_file(path))
}

fn read(path: &Path, options: &ReadOptions) -> Result<Relations> {
    let text = Text::new(Source::open(path)?, options, Damage::Refuse)?;
    let named_adjacency = ["adjlist", "adj"].contains(&text.extension());
    let table = Table::open(text, options)?;
    match options.format {
        Some(Format::AdjacencyList) => adjacency::read(table, options),
        None if named_adjacency || adjacency::is_evident(&table) => adjacency::read(table, options),
        None | Some(Format::Table) => edge_list::read(table, options),
        Some(other) => Err(other.cannot_hold("a graph")),
    }
}
