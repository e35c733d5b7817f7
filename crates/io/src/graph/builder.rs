//! Collects nodes and edges for every graph format.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::nodes::Nodes;
use super::{Edge, Entries, Relations};
use crate::ReadOptions;
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;

#[derive(Default)]
pub(super) struct Builder {
    pub nodes: Nodes,
    pub edges: Vec<Edge>,
    pub weighted: bool,
    pub weight_name: Option<String>,
    pub directed: bool,
    pub notes: Notes,
}

impl Builder {
    /// With a node for each of `labels`: those of a matrix's `rows`, then any of its columns.
    pub fn of_matrix(labels: &[String], rows: usize) -> Result<Self> {
        let mut graph = Self::default();
        for (index, label) in labels.iter().enumerate() {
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

    /// Two labels that were probably meant as one: `7` and `7.0`, or two encodings of an accent.
    fn lookalikes(&self) -> Option<(&str, &str)> {
        self.labels().iter().find_map(|label| {
            let other = match label.strip_suffix(".0") {
                Some(whole) => self.nodes.find(whole),
                None if label.is_ascii() || is_nfc(label) => None,
                None => self.nodes.find(&label.nfc().collect::<String>()),
            };
            Some((self.nodes.labels[other? as usize].as_str(), label.as_str()))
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
            self.weighted = false;
        }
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
            directed: self.directed,
            description: notes.describe(format),
            warnings: notes.warnings,
        })
    }
}
