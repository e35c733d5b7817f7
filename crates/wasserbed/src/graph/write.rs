//! A graph as text that reads back the same.

use std::io::{self, Write};
use std::path::Path;

use crate::{Graph, Result, Weights, output};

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
            .edges()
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
        let separator = if plain { ' ' } else { ',' };
        let field = |node: u32| match &labels[node as usize] {
            label if is_number(label) => label.clone(),
            label => format!("\"{}\"", label.replace('"', "\"\"")),
        };
        for (from, to, length) in rows {
            write!(out, "{}{separator}{}", field(from), field(to))?;
            if weighted {
                write!(out, "{separator}{}", self.weight_of(length))?;
            }
            writeln!(out)?;
        }
        Ok(())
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
    pub(crate) fn part(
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
        Self::new(
            nodes
                .iter()
                .map(|&node| self.labels()[node as usize].clone())
                .collect(),
            edges
                .iter()
                .map(|&(a, b, length)| (position(a), position(b), self.weight_of(length))),
            self.weights(),
        )
    }
}
