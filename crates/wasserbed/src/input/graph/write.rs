//! A graph as a list of edges that reads back the same.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use super::undirected::Graph;
use crate::base::output;
use crate::{Result, Weights};

impl Graph {
    /// Each edge's labels, and its weight if the input had weights. A node without edges is listed
    /// as a self-loop.
    pub fn edge_list(&self) -> impl Iterator<Item = (&str, &str, Option<f64>)> {
        let lone = (self.adjacency().nodes()).filter(|&node| self.neighbors(node).is_empty());
        let edges = (self.oriented_edges()).chain(lone.map(|node| (node, node, 1.0)));
        edges.map(|(from, to, length)| {
            let label = |node: u32| self.labels()[node as usize].as_str();
            let weight = (self.weights() != Weights::Ignore).then(|| self.weight_of(length));
            (label(from), label(to), weight)
        })
    }

    /// Writes [`Self::edge_list`]: bare if the labels are whole numbers and the weights need no
    /// name, or else as CSV with a header.
    /// A label that a spreadsheet would run as a formula gets a leading apostrophe, which reading drops.
    pub fn write_edges(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_number =
            |label: &String| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
        let columns = 2 + usize::from(self.weights() != Weights::Ignore);
        // Without more rows than columns, a bare list could be taken for a matrix.
        let bare = self.labels().iter().all(is_number)
            && self.edge_list().nth(columns).is_some()
            && self.weight_name().is_none();
        let is_guarded = |label: &str| output::is_guarded(label, true);
        if !bare {
            // Only our reader sees these quotes, which tell it that the apostrophes are ours.
            let target = match self.labels().iter().any(|label| is_guarded(label)) {
                true => "\"target\"",
                false => "target",
            };
            let weight = self.weight_name().unwrap_or("weight");
            let header = ["source", target, weight][..columns].join(",");
            writeln!(out, "{header}")?;
        }
        // Unquoted, a label such as `#a` or ` a` would read back as a comment or lose its space.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(if bare { b' ' } else { b',' })
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(out);
        for (from, to, weight) in self.edge_list() {
            let weight = weight.map(|weight| weight.to_string());
            let ends = [from, to].map(|label| match is_guarded(label) {
                true => Cow::from(format!("'{label}")),
                false => label.into(),
            });
            let cells = ends.iter().map(|end| &**end).chain(weight.as_deref());
            writer.write_record(cells).map_err(with_its_kind)?;
        }
        writer.flush()
    }

    /// Saves what [`Self::write_edges`] writes.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        output::write(path.as_ref(), |out| self.write_edges(out))
    }

    /// The number that the input had on an edge of this length.
    fn weight_of(&self, length: f64) -> f64 {
        match self.weights() {
            // Fifteen digits drop the rounding of two reciprocals.
            Weights::Strengths => format!("{:.14e}", length.recip())
                .parse()
                .expect("a number was just written"),
            _ => length,
        }
    }

    /// A graph of some of this one's edges, which has their ends and the `extra` nodes.
    pub fn subgraph(
        &self,
        edges: &[(u32, u32, f64)],
        extra: impl IntoIterator<Item = u32>,
    ) -> Result<Self> {
        let mut nodes = Vec::from_iter(edges.iter().flat_map(|&(a, b, _)| [a, b]).chain(extra));
        nodes.sort_unstable();
        nodes.dedup();
        let position = |node| nodes.partition_point(|&other| other < node) as u32;
        let label = |&node: &u32| self.labels()[node as usize].clone();
        let edge = |&(a, b, length): &_| (position(a), position(b), self.weight_of(length));
        let labels = nodes.iter().map(label).collect();
        let mut part = Self::new(labels, edges.iter().map(edge), self.weights())?;
        part.is_meaning_known = self.is_meaning_known;
        part.set_kinds(self.kinds().cloned());
        Ok(part)
    }
}

/// Keeps a closed pipe or a full disk recognisable, which csv's own conversion does not.
fn with_its_kind(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
