//! Undirected graphs and tables of pairs, as training and scoring see them.

mod adjacency;
mod ends;
mod karate;
mod network;
mod order;
mod pair_table;
mod paths;
mod source;
mod strangers;
mod write;

use std::path::Path;

use wasserbed_io::{Diagnostic, Entries, ReadOptions, Relations, Remedy, Sides, read_relations};

pub(crate) use adjacency::{Adjacency, Components};
pub use ends::Ends;
pub(crate) use network::Network;
pub use pair_table::PairTable;
pub(crate) use paths::PathFinder;
pub(crate) use source::Source;
pub use source::{GraphOrPairs, RelationKind};

use crate::base::error::{on, word};
use crate::base::fingerprint::Fingerprint;
use crate::{Error, Kinds, Result, Weights};

/// A simple undirected graph whose edges have lengths.
///
/// Nodes are in the order of their labels (whole numbers by value, then the rest), so the order of
/// the input's rows has no effect on a model.
#[derive(Clone, Debug)]
pub struct Graph {
    labels: Vec<String>,
    adjacency: Adjacency,
    /// `None` if the input had none, and the user did not ask to ignore them.
    weights: Option<Weights>,
    kinds: Option<Kinds>,
    /// Whether the input's two columns had no label in common.
    pub(crate) has_separate_ends: bool,
    diagnostics: Vec<Diagnostic>,
}

impl Graph {
    /// Reads a graph in any supported format.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        weights: Weights,
        ends: Ends,
    ) -> Result<Self> {
        let mut options = options.clone();
        options.ignore_weights |= weights == Weights::Ignore;
        options.sides = ends.sides();
        let path = path.as_ref();
        let relations = read_relations(path, &options, Entries::Adjacency)?;
        Self::from_relations(relations, weights, ends).map_err(|error| error.in_file(path))
    }

    /// The graph of rows that were read with [`Ends::sides`].
    pub fn from_relations(relations: Relations, weights: Weights, ends: Ends) -> Result<Self> {
        let (relations, kinds) = ends.settle(relations);
        let chosen = (relations.weighted || weights == Weights::Ignore).then_some(weights);
        let has_separate_ends = ends.sides() == Sides::Guess && relations.has_separate_ends();
        let edges = relations
            .edges
            .iter()
            .map(|edge| (edge.from, edge.to, edge.weight));
        let mut graph = Self::new(relations.labels, edges, chosen.unwrap_or(Weights::Ignore))?;
        graph.weights = chosen;
        let summary = &mut graph.diagnostics[0].text;
        *summary = format!("read {}: {summary}", relations.description);
        graph.diagnostics.extend(relations.warnings);
        if relations.directed && kinds.is_none() {
            let text = "the graph is directed; each edge was made undirected";
            let remedy = Remedy::new("{} keeps the directions", [on("directed")]);
            (graph.diagnostics).push(Diagnostic::warning(text).with(remedy));
        }
        (graph.kinds, graph.has_separate_ends) = (kinds, has_separate_ends);
        Ok(graph)
    }

    /// A graph of edges `(from, to, weight)`, whose ends are positions in `labels`. Self-loops are
    /// dropped, and of repeated edges, in either direction, the shortest is kept.
    pub fn new(
        labels: Vec<String>,
        edges: impl IntoIterator<Item = (u32, u32, f64)>,
        weights: Weights,
    ) -> Result<Self> {
        let edges = edges.into_iter().map(|(from, to, weight)| match weights {
            Weights::Ignore => (from, to, 1.0),
            _ => (from, to, weight),
        });
        let order::Sorted {
            labels,
            mut rows,
            loops,
        } = order::sort(labels, edges)?;
        let listed = rows.len();
        if weights == Weights::Strengths {
            rows.retain(|&(_, _, strength)| strength > 0.0);
            rows.reverse();
        }
        let absent = listed - rows.len();
        let conflicts = order::count_conflicts(&rows);
        rows.dedup_by_key(|&mut (from, to, _)| (from, to));
        if weights == Weights::Strengths {
            rows.reverse();
            rows.iter_mut()
                .for_each(|(_, _, weight)| *weight = weight.recip());
        }
        if !rows
            .iter()
            .map(|&(_, _, length)| length)
            .sum::<f64>()
            .is_finite()
        {
            return Err(Error::data(
                "the edges' lengths are too large to add up; change their unit",
            ));
        }

        let summary = format!("{} nodes and {} edges", labels.len(), rows.len());
        let mut diagnostics = vec![Diagnostic::note(summary)];
        diagnostics.extend(assumption(weights));
        diagnostics.extend(order::warnings([
            (
                listed - absent - rows.len(),
                "repeated or reversed edges merged",
            ),
            (
                conflicts,
                "repeated edges have differing weights, of which the closest was kept",
            ),
            (loops, "self-loops dropped"),
            (absent, "edges of strength 0 dropped"),
        ]));
        let adjacency = Adjacency::new(labels.len(), &rows);
        Ok(Self {
            labels,
            adjacency,
            weights: Some(weights),
            kinds: None,
            has_separate_ends: false,
            diagnostics,
        })
    }

    /// The nodes' labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.labels.len()
    }

    /// The number of distinct undirected edges.
    pub fn edge_count(&self) -> usize {
        self.adjacency.arc_count() / 2
    }

    /// The neighbours of a node, in rising order.
    pub fn neighbors(&self, node: u32) -> &[u32] {
        self.adjacency.neighbors(node)
    }

    /// Each edge once, as `(lower node, higher node, length)`.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        (0..self.node_count() as u32).flat_map(move |from| {
            let onward = self.adjacency.arcs(from).filter(move |&(to, _)| to > from);
            onward.map(move |(to, length)| (from, to, length))
        })
    }

    /// [`Self::edges`], each from the first kind of node if there are two.
    pub fn oriented_edges(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        let is_first = |node: u32| {
            (self.kinds.as_ref()).is_none_or(|kinds| kinds.is_first(&self.labels[node as usize]))
        };
        (self.edges()).map(move |(a, b, length)| match is_first(a) {
            true => (a, b, length),
            false => (b, a, length),
        })
    }

    /// The two kinds of node, if every label has one of two prefixes and every edge joins the two.
    pub fn kinds(&self) -> Option<&Kinds> {
        self.kinds.as_ref()
    }

    /// How the input's weights were taken; [`Weights::Ignore`] if it had none.
    pub fn weights(&self) -> Weights {
        self.weights.unwrap_or(Weights::Ignore)
    }

    /// What a model records, for later files to be read alike.
    pub(crate) fn chosen_weights(&self) -> Option<Weights> {
        self.weights
    }

    /// What was read and assumed, and a warning for each kind of edge that was dropped or merged.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// For each node, the size of its connected component.
    pub fn component_sizes(&self) -> Vec<usize> {
        let (components, nodes) = (self.adjacency.components(), self.node_count() as u32);
        Vec::from_iter((0..nodes).map(|node| components.size_around(node)))
    }

    /// The first `most` nodes of a breadth-first search from `start`.
    pub fn breadth_first(&self, start: u32, most: usize) -> Vec<u32> {
        let mut finder = PathFinder::new(&self.adjacency);
        Vec::from_iter(finder.by_hops(start, most).iter().map(|found| found.0))
    }

    pub(crate) fn adjacency(&self) -> &Adjacency {
        &self.adjacency
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        order::fingerprint(&self.labels, self.edges())
    }
}

/// How weights were taken, if there are any.
fn assumption(weights: Weights) -> Option<Diagnostic> {
    let (text, sentence, other) = match weights {
        Weights::Lengths => (
            "weights are taken as lengths",
            "use {} if larger means closer",
            "strengths",
        ),
        Weights::Strengths => (
            "weights are taken as strengths, so a length is 1 / weight",
            "use {} if larger means farther",
            "lengths",
        ),
        Weights::Ignore => return None,
    };
    Some(Diagnostic::note(text).with(Remedy::new(sentence, [word("weights", other)])))
}
