//! Collects nodes and edges for every graph format.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::nodes::Nodes;
use super::{Edge, Relations};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;

#[derive(Default)]
pub(super) struct Builder {
    pub nodes: Nodes,
    pub edges: Vec<Edge>,
    pub weighted: bool,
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
        self.nodes.add(label).ok_or_else(|| {
            Error::new(format!(
                "there are more nodes than the limit of {}",
                u32::MAX
            ))
        })
    }

    pub fn edge(&mut self, from: &str, to: &str, weight: f64) -> Result<()> {
        let edge = Edge {
            from: self.node(from)?,
            to: self.node(to)?,
            weight,
        };
        self.edges.push(edge);
        Ok(())
    }

    pub fn labels(&self) -> &[String] {
        &self.nodes.labels
    }

    /// Replaces the nodes, of which each old one has become the one at its entry in `places`.
    pub fn renumber(&mut self, nodes: Nodes, places: &[u32]) {
        self.nodes = nodes;
        for edge in &mut self.edges {
            (edge.from, edge.to) = (places[edge.from as usize], places[edge.to as usize]);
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
            directed: self.directed,
            description: notes.describe(format),
            warnings: notes.warnings,
        })
    }
}
