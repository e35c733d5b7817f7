//! Graphs and distances: one file a format, and here the choice between them.

mod adjacency;
mod array;
mod attributes;
mod builder;
mod declared;
mod edge_list;
mod float_ids;
mod gexf;
mod gml;
mod graphml;
mod konect;
mod matrix;
mod matrix_market;
mod nodes;
mod pajek;
mod pajek_label;
mod rectangle;
mod sides;
mod square;
mod weight;
mod xml;

use std::path::Path;

use crate::error::{Error, Result, quoted};
use crate::roles::matrix::Layout;
use crate::source::{Damage, Source, Text};
use crate::table::{Column, Opened, Row, Table};
use crate::{Diagnostic, Format, ReadOptions, npy, settings};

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

impl Edge {
    /// The two ends, the lower first.
    fn pair(&self) -> (u32, u32) {
        (self.from.min(self.to), self.from.max(self.to))
    }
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
    /// The name of their column or attribute, which may have a [`Meaning`](crate::Meaning).
    pub weight_name: Option<String>,
    /// Whether the items are the rows of a matrix.
    pub is_matrix: bool,
    /// Whether the file says that its edges have a direction.
    pub directed: bool,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl Relations {
    /// A table in memory, whose named `columns` are read as [`read_relations`] reads a file's.
    ///
    /// Errors call it `name`, and count its lines as in a CSV file with a header.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
        entries: Entries,
    ) -> Result<Self> {
        let read = |table, own: &ReadOptions| read_table(table, options.format, entries, own);
        Ok(Table::read_columns(name, columns, options, read)?.with_roles_if(options.sides))
    }
}

/// What the numbers of a matrix are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entries {
    /// Zero means no edge.
    Adjacency,
    /// Zero is a distance like any other.
    Distances,
}

/// Reads a graph or distances: rows of two items, an adjacency list, a matrix as text or `.npy`,
/// Matrix Market, GraphML, GEXF, GML or Pajek.
///
/// A symmetric matrix gives each pair once. An empty cell, or a whole triangle of zeros, gives none.
pub fn read_relations(path: &Path, options: &ReadOptions, entries: Entries) -> Result<Relations> {
    let relations = read(path, options, entries).map_err(|error| error.in_file(path))?;
    Ok(relations.with_roles_if(options.sides))
}

fn read(path: &Path, options: &ReadOptions, entries: Entries) -> Result<Relations> {
    let source = Source::open(path)?;
    let is_npy = source.head().starts_with(npy::MAGIC);
    if options.format == Some(Format::Npy) || (options.format.is_none() && is_npy) {
        return array::read(source, entries, options);
    }
    let mut text = match Opened::new(source, options, Damage::Refuse)? {
        Opened::Text(text) => *text,
        Opened::Records(table) => {
            return table.read(options, |table, options| {
                read_table(table, options.format, entries, options)
            });
        }
    };
    let format = match options.format {
        None => announced_format(&mut text)?,
        chosen => chosen,
    };
    match format {
        Some(Format::MatrixMarket) => matrix_market::read(text, entries, options),
        Some(Format::GraphMl) => graphml::read(text, options),
        Some(Format::Gexf) => gexf::read(text, options),
        Some(Format::Gml) => gml::read(text, options),
        Some(Format::Pajek) => pajek::read(text, options),
        None | Some(Format::AdjacencyList | Format::Matrix | Format::Table) => {
            read_table(Table::open(text, options)?, format, entries, options)
        }
        Some(other) => {
            let cause = format!("the format {other} does not hold a graph or distances");
            Err(Error::new(cause).remedy(settings::OTHER_FORMAT))
        }
    }
}

/// The layout is guessed unless `format` names one.
fn read_table(
    mut table: Table,
    format: Option<Format>,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let names_columns =
        options.source.is_some() || options.target.is_some() || options.weight.is_some();
    let has_attributes = |row: &&Row| crate::dictionary::entries(row.cell(1)).is_some();
    match format {
        Some(Format::AdjacencyList) => return adjacency::read(table, options),
        Some(Format::Matrix) => {}
        Some(Format::Table) => return edge_list::read(table, options),
        _ if names_columns || konect::Konect::of(&table).is_some() => {
            return edge_list::read(table, options);
        }
        // The gaps of a matrix make its rows uneven too.
        _ if table.has_names() || table.sample[0].cell(0).is_empty() => {}
        _ if Layout::of_pivot(&table, options).is_some() => {}
        _ => {
            if let Some(row) = table.sample.iter().find(has_attributes) {
                let cause = "this is networkx's multiline adjacency list, which is not read";
                let error = Error::at(row.line, cause);
                return Err(error.remedy("save the graph with write_edgelist"));
            } else if entries == Entries::Adjacency && adjacency::is_evident(&table) {
                return adjacency::read(table, options);
            }
        }
    }
    match Layout::find(&mut table, entries == Entries::Adjacency, options)? {
        Some(layout) => matrix::read(table, &layout, entries, options),
        None => edge_list::read(table, options),
    }
}

/// The format that a file's first words show or, where they cannot, its name.
fn announced_format(text: &mut Text) -> Result<Option<Format>> {
    let by_name = match text.extension() {
        "adjlist" | "adj" => Some(Format::AdjacencyList),
        "mtx" => Some(Format::MatrixMarket),
        _ => None,
    };
    let sample = text.ahead(1 << 16)?.trim_start();
    let mut lines = sample.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let first = first.unwrap_or("");
    let markup = ["<?xml", "<!--", "<!doctype", "<graphml", "<gexf", "<html"];
    let json_or_dot = ["{\"", "[{", "[[", "[\"", "digraph ", "graph {"];
    let is_json_or_dot = json_or_dot.iter().any(|start| first.starts_with(start));
    if starts_with_any(sample, &markup) {
        match xml::has_root(sample, "gexf") {
            true => Ok(Some(Format::Gexf)),
            false => Ok(Some(Format::GraphMl)),
        }
    } else if starts_with_any(sample.trim_start_matches(['%', ' ']), &["matrixmarket"]) {
        Ok(Some(Format::MatrixMarket))
    } else if starts_with_any(first, &["*vertices", "*network"]) {
        Ok(Some(Format::Pajek))
    } else if gml::is_evident(sample) {
        Ok(Some(Format::Gml))
    } else if ["{", "["].contains(&first) || (is_json_or_dot && first.contains(['{', '"', ','])) {
        let first = quoted(first);
        let cause = format!("it starts with {first}, like DOT or faulty JSON, which are not read");
        let remedy = "save the graph as an edge list or GraphML, or pass {}";
        Err(Error::new(cause).advise(remedy, &[settings::format(Format::Table)]))
    } else {
        Ok(by_name)
    }
}

/// Ignores ASCII case.
fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    let head = |length: usize| text.get(..length).unwrap_or("");
    (starts.iter()).any(|start| head(start.len()).eq_ignore_ascii_case(start))
}
