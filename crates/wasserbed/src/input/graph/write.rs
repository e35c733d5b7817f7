//! A graph as text that reads back the same.

use std::io::{self, Write};
use std::path::Path;

use crate::base::output;
use crate::{Graph, Result, Weights};

impl Graph {
    /// Writes one edge a line, with its weight if the graph has weights. Whole-number labels give a
    /// plain list; any others give CSV with a header. A node without edges is kept as a self-loop.
    pub fn write_edges(&self, out: &mut dyn Write) -> io::Result<()> {
        let labels = self.labels();
        let is_number =
            |label: &String| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
        let weighted = self.weights() != Weights::Ignore;
        let lone = (0..self.node_count() as u32).filter(|&node| self.neighbors(node).is_empty());
        let rows: Vec<_> = self
            .oriented_edges()
            .chain(lone.map(|node| (node, node, 1.0)))
            .collect();
        // So few bare rows could be taken for a matrix.
        let plain = labels.iter().all(is_number) && rows.len() > 2 + usize::from(weighted);
        if !plain {
            writeln!(
                out,
                "source,target{}",
                if weighted { ",weight" } else { "" }
            )?;
        }
        // Bare, a label such as `#a` or ` a` would read back as a comment or lose its space.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(if plain { b' ' } else { b',' })
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(out);
        for (from, to, length) in rows {
            let weight = weighted.then(|| self.weight_of(length).to_string());
            let ends = [from, to].map(|node| &labels[node as usize]);
            (writer.write_record(ends.into_iter().chain(&weight))).map_err(with_its_kind)?;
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
        let mut nodes: Vec<_> = edges
            .iter()
            .flat_map(|&(a, b, _)| [a, b])
            .chain(extra)
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        let position = |node| nodes.partition_point(|&other| other < node) as u32;
        let part = Self::new(
            nodes
                .iter()
                .map(|&node| self.labels()[node as usize].clone())
                .collect(),
            edges
                .iter()
                .map(|&(a, b, length)| (position(a), position(b), self.weight_of(length))),
            self.weights(),
        )?;
        let kinds = self.kinds.clone();
        Ok(Self { kinds, ..part })
    }
}

/// Keeps a closed pipe or a full disk recognisable, which csv's own conversion does not.
fn with_its_kind(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
