//! Pajek networks: `*Vertices`, then `*Edges`, `*Arcs`, their lists, or `*Matrix`.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::declared::{self, Declared};
use super::pajek_label::{is_interval, label};
use super::weight::WeightReader;
use super::{Edge, Relations};
use crate::error::{Error, Result, quoted};
use crate::source::Text;
use crate::table::number::{Numbers, is_integer, is_value};
use crate::table::{Dialect, Row};
use crate::{ReadOptions, Sides, limits};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    Start,
    Vertices,
    Edges,
    Lists,
    Matrix,
    /// A project's partitions and vectors, each with a `*Vertices` line of its own.
    Extras,
}

#[derive(Default)]
struct Network {
    content: Declared,
    section: Section,
    section_line: u64,
    is_arcs: bool,
    /// Rows read in this section, and how many it must have at least.
    rows: u32,
    declared_rows: u32,
    nodes: u32,
    nodes_line: u64,
    /// In a two-mode network, the nodes of the first mode.
    first_mode: Option<u32>,
    weights: WeightReader,
    /// Cells read of a matrix's row, which may take several lines.
    cells: u32,
    /// The vertices by their labels, once an edge names one so; `None` for a label that repeats.
    by_label: OnceCell<HashMap<String, Option<u32>>>,
    has_relations: bool,
    has_times: bool,
    ignore_weights: bool,
}

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Relations> {
    let mut network = Network {
        weights: WeightReader::new(Numbers::guess([].into_iter(), options.decimal, ' ')?),
        ignore_weights: options.ignore_weights,
        ..Network::default()
    };
    let mut row = Row::default();
    while let Some((number, line)) = text.next_line()? {
        row.line = number;
        Dialect::SPACES.split(line, &mut row);
        let outcome = match row.cell(0).chars().next() {
            None | Some('%' | '#') => Ok(()),
            Some('*') => network.start_section(&row),
            Some(_) => network.read_row(&row, line),
        };
        outcome.map_err(|error| error.or_at(number, "correct or remove the line"))?;
    }
    network.end_section()?;
    let (mut content, nodes, mut notes) = (network.content, network.nodes, text.notes());
    (network.weights).finish_edges(&content.graph.edges, &mut notes)?;
    if network.has_relations {
        notes.warn("the edges of all relations were merged into one graph");
    }
    if network.has_times {
        notes.warn(declared::TIMES_MERGED);
    }
    let rows = (content.names.len() + content.graph.edges.len()) as u64;
    limits::check_declared_nodes(nodes.into(), rows, network.nodes_line)?;
    (1..=nodes).try_for_each(|node| content.graph.node(&node.to_string()).map(drop))?;
    if let (Some(first), Sides::Two) = (network.first_mode, options.sides) {
        content.sides = HashMap::from_iter((0..nodes).map(|at| (at, usize::from(at >= first))));
    }
    content.finish("Pajek", options.sides, notes)
}

impl Network {
    fn start_section(&mut self, row: &Row) -> Result<()> {
        self.end_section()?;
        // The number of a relation follows a colon: `*Arcs :2 "likes"`.
        let keyword = row.cell(0).split(':').next().unwrap_or("").to_lowercase();
        let relation = row.cell(0).contains(':') || row.cell(1).starts_with(':');
        self.has_relations |= relation;
        let is_named = keyword != "*vertices" && (relation || !row.cell(2).is_empty());
        let count = row.cell(1).parse::<u32>().ok().filter(|_| !is_named);
        (self.rows, self.declared_rows, self.section_line) = (0, 0, row.line);
        self.section = match (keyword.as_str(), self.section) {
            ("*network", Section::Start) => Section::Start,
            ("*vertices", Section::Start) => {
                let uncounted = || Error::new("*Vertices needs the number of nodes after it");
                (self.nodes, self.nodes_line) = (count.ok_or_else(uncounted)?, row.line);
                self.first_mode = row.cell(2).parse().ok().filter(|&first| first < self.nodes);
                Section::Vertices
            }
            ("*vertices", Section::Extras) => Section::Extras,
            ("*network" | "*vertices", _) => return Err(declared::second("network")),
            (_, Section::Start) => return Err(Error::new("*Vertices must come first")),
            ("*edges" | "*arcs", _) => {
                self.declared_rows = count.unwrap_or(0);
                Section::Edges
            }
            ("*edgeslist" | "*arcslist", _) => Section::Lists,
            ("*matrix", _) => {
                self.declared_rows = self.first_mode.unwrap_or(self.nodes);
                Section::Matrix
            }
            ("*partition" | "*vector" | "*permutation" | "*cluster" | "*hierarchy", _) => {
                Section::Extras
            }
            _ => {
                let cause = format!("{} is not a section of a Pajek file", quoted(row.cell(0)));
                return Err(Error::new(cause));
            }
        };
        self.is_arcs =
            keyword.starts_with("*arcs") || (keyword == "*matrix" && self.first_mode.is_none());
        Ok(())
    }

    fn end_section(&self) -> Result<()> {
        let (rows, declared) = (self.rows, self.declared_rows);
        if rows >= declared {
            return Ok(());
        }
        let cause = format!("this section has {rows} of its {declared} rows");
        Err(Error::at(self.section_line, cause).remedy("if the file is whole, correct the count"))
    }

    fn read_row(&mut self, row: &Row, line: &str) -> Result<()> {
        match self.section {
            Section::Start => return Err(Error::new("*Vertices must come first")),
            Section::Vertices => {
                let (_number, rest) = line.trim().split_once([' ', '\t']).unwrap_or_default();
                let node = self.numbered(row.cell(0))?;
                if self.content.names.insert(node, label(rest)?).is_some() {
                    return Err(Error::new(format!("vertex {} is given twice", row.cell(0))));
                }
            }
            Section::Edges | Section::Lists => self.read_edges(row)?,
            Section::Matrix => return self.read_matrix_cells(row),
            Section::Extras => {}
        }
        self.rows = self.rows.saturating_add(1);
        Ok(())
    }

    fn read_edges(&mut self, row: &Row) -> Result<()> {
        // A row may start with the number of its relation, as `2:`.
        let relation = row.cell(0).split_once(':').filter(|it| is_integer(it.0));
        self.has_relations |= relation.is_some();
        let (first, from) = match relation {
            Some((_, "")) => (1, row.cell(1)),
            Some((_, from)) => (0, from),
            None => (0, row.cell(0)),
        };
        let from = self.node(from)?;
        self.has_times |= row.cell(row.len() - 1).ends_with(']');
        if self.section == Section::Lists {
            let rest = row.cells().skip(first + 1);
            for neighbour in rest.take_while(|cell| !is_interval(cell)) {
                self.add(from, self.node(neighbour)?, None, row.line)?;
            }
            return Ok(());
        }
        // Words after the ends set how the edge is drawn.
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !is_value(cell);
        let is_weight = |cell: &&str| !cell.is_empty() && !is_interval(cell) && !is_word(cell);
        let value = Some(row.cell(first + 2)).filter(is_weight);
        self.add(from, self.node(row.cell(first + 1))?, value, row.line)
    }

    fn read_matrix_cells(&mut self, row: &Row) -> Result<()> {
        let columns = self.first_mode.unwrap_or(0)..self.nodes;
        let unread = columns.start + self.cells..columns.end;
        if row.len() > unread.len() || self.rows >= self.declared_rows {
            let shape = format!("{} × {}", self.declared_rows, columns.len());
            return Err(Error::new(format!("the matrix must be {shape}")));
        }
        for (cell, column) in row.cells().zip(unread) {
            if self.weights.numbers.parse(cell)? != 0.0 {
                self.add(self.rows, column, Some(cell), row.line)?;
            }
        }
        self.cells += row.len() as u32;
        if self.cells as usize == columns.len() {
            (self.rows, self.cells) = (self.rows + 1, 0);
        }
        Ok(())
    }

    /// The vertex with this number or, failing that, this label.
    fn node(&self, cell: &str) -> Result<u32> {
        self.numbered(cell).or_else(|error| {
            let by_label = self.by_label.get_or_init(|| {
                let mut nodes = HashMap::new();
                for (&node, name) in &self.content.names {
                    let is_unique = !name.is_empty() && !nodes.contains_key(name);
                    nodes.insert(name.clone(), is_unique.then_some(node));
                }
                nodes
            });
            // Among numbers, a label that is a number could mean two vertices.
            let found = by_label.get(cell).filter(|_| !is_integer(cell));
            found.copied().flatten().ok_or(error)
        })
    }

    fn numbered(&self, cell: &str) -> Result<u32> {
        let node = (cell.parse().ok()).filter(|at| (1..=self.nodes).contains(at));
        let cause = || format!("{} is not a vertex from 1 to {}", quoted(cell), self.nodes);
        Ok(node.ok_or_else(|| Error::new(cause()))? - 1)
    }

    fn add(&mut self, from: u32, to: u32, value: Option<&str>, line: u64) -> Result<()> {
        let value = value.filter(|_| !self.ignore_weights);
        let weight = value.map_or(Ok(1.0), |cell| self.weights.parse(cell, line))?;
        // Most programs write a 1 after every edge of a graph that has no weights.
        self.content.graph.weighted |= weight != 1.0;
        self.content.graph.edges.push(Edge { from, to, weight });
        self.content.graph.direct_last(self.is_arcs);
        Ok(())
    }
}
