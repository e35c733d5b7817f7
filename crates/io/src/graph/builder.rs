//! Collects nodes and edges for every graph format.

use super::nodes::Nodes;
use super::{Edge, Entries, Relations};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::roles::pairs::check_item;
use crate::{ReadOptions, Sides, normal_form};

#[derive(Default)]
pub(super) struct Builder {
    pub nodes: Nodes,
    pub edges: Vec<Edge>,
    pub weighted: bool,
    pub weight_name: Option<String>,
    pub directed: bool,
    /// The places of the edges that the file says have no direction.
    two_way: Vec<usize>,
    pub notes: Notes,
}

impl Builder {
    /// With a node for each of `labels`: those of a matrix's `rows`, then any of its columns.
    pub fn of_matrix(labels: &[String], rows: usize) -> Result<Self> {
        let mut graph = Self::default();
        for (index, label) in labels.iter().enumerate() {
            check_item(label)?;
            if graph.node(label)? as usize != index {
                let lines = if index < rows { "rows" } else { "columns" };
                let cause = format!("two {lines} are labelled {}", quoted(label));
                return Err(Error::new(cause).remedy("rename one"));
            }
        }
        Ok(graph)
    }

    /// The index of the node `label`, which is added if it is new.
    pub fn node(&mut self, label: &str) -> Result<u32> {
        let too_many = || format!("there are more nodes than the limit of {}", u32::MAX);
        self.nodes.add(label).ok_or_else(|| Error::new(too_many()))
    }

    pub fn edge(&mut self, from: &str, to: &str, weight: f64) -> Result<()> {
        let (from, to) = (self.node(from)?, self.node(to)?);
        self.edges.push(Edge { from, to, weight });
        Ok(())
    }

    /// [`Self::edge`] for the cells of a table's row, which may hold what is no item.
    #[inline]
    pub fn row(&mut self, from: &str, to: &str, weight: f64, line: u64) -> Result<()> {
        let known = self.labels().len();
        self.edge(from, to, weight)?;
        for label in &self.labels()[known..] {
            check_item(label).map_err(|error| error.on_line(line))?;
        }
        Ok(())
    }

    /// Records whether the last edge has a direction, in a format where that may differ by edge.
    pub fn direct_last(&mut self, is_directed: bool) {
        self.directed |= is_directed;
        (self.two_way).extend((!is_directed).then(|| self.edges.len() - 1));
    }

    /// Where directions are kept, adds the way back of each undirected edge of a directed graph.
    pub fn list_both_ways(&mut self, sides: Sides) {
        if sides == Sides::Roles && self.directed {
            for &at in &self.two_way {
                let edge @ Edge { from, to, .. } = self.edges[at];
                self.edges.push(Edge {
                    from: to,
                    to: from,
                    ..edge
                });
            }
        }
    }

    pub fn labels(&self) -> &[String] {
        &self.nodes.labels
    }

    /// Gives each node the label that `rename` returns for its index and label. Nodes that get the
    /// same one are merged. Those that get none are dropped, and must be in no edge.
    pub fn relabel(&mut self, rename: impl Fn(u32, &str) -> Option<&str>) {
        let old = std::mem::take(&mut self.nodes).labels;
        let place = |(node, label)| self.nodes.add(rename(node, label)?);
        let labels = old.iter().map(String::as_str);
        let places: Vec<_> = (0..).zip(labels).map(place).collect();
        let place = |node: u32| places[node as usize].unwrap_or_default();
        for edge in &mut self.edges {
            (edge.from, edge.to) = (place(edge.from), place(edge.to));
        }
    }

    /// Two labels that were probably meant as one: `7` and `7.0`.
    fn lookalikes(&self) -> Option<(&str, &str)> {
        self.labels().iter().find_map(|label| {
            let other = self.nodes.find(label.strip_suffix(".0")?)?;
            Some((self.nodes.labels[other as usize].as_str(), label.as_str()))
        })
    }

    /// [`Self::finish`] for a matrix, whose numbers tell the edges even if weights are ignored.
    pub fn finish_matrix(
        mut self,
        entries: Entries,
        options: &ReadOptions,
        notes: Notes,
    ) -> Result<Relations> {
        if options.ignore_weights {
            self.edges.iter_mut().for_each(|edge| edge.weight = 1.0);
        }
        let has_distances = entries == Entries::Distances && !options.ignore_weights;
        self.weighted = has_distances || self.edges.iter().any(|edge| edge.weight != 1.0);
        match entries {
            Entries::Adjacency => self.finish("adjacency matrix", notes),
            Entries::Distances => self.finish("distance matrix", notes),
        }
    }

    /// `notes` are those of the file's bytes and layout, which come before the graph's own.
    pub fn finish(mut self, format: &str, mut notes: Notes) -> Result<Relations> {
        notes.extend(std::mem::take(&mut self.notes));
        if let Some((one, other)) = self.lookalikes() {
            let (one, other) = (quoted(one), quoted(other));
            let text = format!("{one} and {other} are written differently, and so are two items");
            notes.advise(text, "if they are one, write them alike");
        }
        if self.nodes.labels.is_empty() {
            return Err(Error::new("the graph is empty"));
        }
        Ok(Relations {
            labels: self.nodes.labels,
            edges: self.edges,
            weighted: self.weighted,
            weight_name: self.weight_name,
            is_matrix: false,
            directed: self.directed,
            description: notes.describe(format),
            warnings: notes.warnings,
        })
    }
}

impl Relations {
    /// Puts the labels in Unicode's normal form C and merges those that are then equal, as every
    /// reader does. It is for rows that no reader gave.
    #[must_use]
    pub fn in_normal_form(mut self) -> Self {
        if self.labels.iter().all(|label| normal_form(label) == *label) {
            return self;
        }
        let mut nodes = Nodes::default();
        let places = Vec::from_iter(self.labels.iter().map(|label| nodes.add(label)));
        let place = |node: u32| {
            places
                .get(node as usize)
                .copied()
                .flatten()
                .unwrap_or(u32::MAX)
        };
        for edge in &mut self.edges {
            (edge.from, edge.to) = (place(edge.from), place(edge.to));
        }
        self.labels = nodes.labels;
        self
    }
}
