use std::path::Path;

use wasserbed_io::{Entries, ReadOptions, Relations, Sides};

use super::adjacency::Adjacency;
use super::ends::Ends;
use super::items::Items;
use super::weighting::Weighting;
use crate::base::error::{on, word};
use crate::{Diagnostic, Error, Kinds, Remedy, Result, Weights};

/// A simple graph whose edges have lengths. A directed one has each node twice, as the two
/// [kinds](Self::kinds) `source` and `target`, and an edge joins one of each.
///
/// Nodes are in the order of their labels (whole numbers by value, then the rest), so the order of
/// the input's rows has no effect on a model.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(super) items: Items,
    adjacency: Adjacency,
    /// `None` if the input had none, and the user did not ask to ignore them.
    pub(super) weights: Option<Weights>,
    /// Whether the user or the input said what the weights are, and no default was applied.
    pub(super) is_meaning_known: bool,
    /// Whether the input's two columns had no label in common.
    pub(crate) has_separate_ends: bool,
}

impl Graph {
    /// Reads a graph in any supported format.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        weights: impl Into<Weighting>,
        ends: Ends,
    ) -> Result<Self> {
        let (path, mut options, weights) = (path.as_ref(), options.clone(), weights.into());
        options.ignore_weights |= weights.ignores();
        let relations = ends.read(path, options, Entries::Adjacency)?;
        let graph = Self::from_relations(relations, weights, ends);
        let mut graph = graph.map_err(|error| error.in_file(path))?;
        graph.items.in_file(path);
        Ok(graph)
    }

    /// The graph of rows that were read with [`Ends::sides`].
    pub fn from_relations(
        mut rows: Relations,
        weights: impl Into<Weighting>,
        ends: Ends,
    ) -> Result<Self> {
        let weighting = weights.into();
        let (weights, name) = weighting.resolve(&rows)?;
        let kinds = ends.resolve_kinds(&mut rows);
        if rows.directed && kinds.is_none() {
            let text = "the graph is directed; each edge was made undirected";
            let remedy = Remedy::new("{} keeps the directions", [on("directed")]);
            rows.warnings.push(Diagnostic::warning(text).with(remedy));
        }
        let weights = (rows.weighted || weights == Weights::Ignore).then_some(weights);
        let has_separate_ends = ends.sides() == Sides::Guess && rows.has_separate_ends();
        let edges = (rows.edges.iter()).map(|edge| (edge.from, edge.to, edge.weight));
        let taken = weights.unwrap_or(Weights::Ignore);
        let mut graph = Self::named(rows.labels, edges, taken, name.as_deref())?;
        graph.is_meaning_known = name.is_some() || weighting.chosen.is_some();
        graph.items.read_as(&rows.description, rows.warnings);
        graph.set_kinds(kinds);
        graph.items.is_matrix = rows.is_matrix;
        (graph.weights, graph.has_separate_ends) = (weights, has_separate_ends);
        Ok(graph)
    }

    /// A graph of edges `(from, to, weight)`, whose ends are positions in `labels`. Self-loops are
    /// dropped, and of repeated edges, in either direction, the shortest is kept.
    pub fn new(
        labels: Vec<String>,
        edges: impl IntoIterator<Item = (u32, u32, f64)>,
        weights: Weights,
    ) -> Result<Self> {
        Self::named(labels, edges, weights, None)
    }

    /// [`Self::new`], where the weights' `name` may have decided how they are taken.
    fn named(
        labels: Vec<String>,
        edges: impl IntoIterator<Item = (u32, u32, f64)>,
        weights: Weights,
        name: Option<&str>,
    ) -> Result<Self> {
        let edges = edges.into_iter().map(|(from, to, weight)| match weights {
            Weights::Ignore => (from, to, 1.0),
            _ => (from, to, weight),
        });
        let (mut items, mut edges) = Items::sort(labels, edges, "edge")?;
        items.diagnostics.extend(assumption(weights, name));
        if weights == Weights::Strengths {
            let zeros = edges.extract_if(.., |edge| edge.2 == 0.0).count();
            items.warn_of(zeros, "edge", "dropped for a strength of 0");
            edges.iter_mut().for_each(|edge| edge.2 = edge.2.recip());
        }
        let listed = edges.len();
        let adjacency = Adjacency::simple(items.labels.len(), edges.into_iter());
        if adjacency.edges().map(|edge| edge.2).sum::<f64>() == f64::INFINITY {
            let cause = "the edges' lengths are too large to add up; change their unit";
            return Err(Error::data(cause));
        }
        let kept = adjacency.arc_count() / 2;
        let fate = "dropped for a shorter or stronger one between the same nodes";
        items.warn_of(listed - kept, "edge", fate);
        items.summarize("node", kept, "edge");
        Ok(Self {
            items,
            adjacency,
            weights: Some(weights),
            is_meaning_known: false,
            has_separate_ends: false,
        })
    }

    pub(super) fn set_kinds(&mut self, kinds: Option<Kinds>) {
        (self.adjacency).set_roles(kinds.as_ref(), self.items.labels.iter().map(String::as_str));
        self.items.kinds = kinds;
    }

    /// The nodes' labels.
    pub fn labels(&self) -> &[String] {
        &self.items.labels
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.labels().len()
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
        self.adjacency.edges()
    }

    /// [`Self::edges`], each from the first kind of node if there are two.
    pub(crate) fn oriented_edges(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        self.edges().map(|(a, b, length)| match self.kinds() {
            Some(kinds) if !kinds.is_first(&self.labels()[a as usize]) => (b, a, length),
            _ => (a, b, length),
        })
    }

    /// The two kinds of node, if every label has one of two prefixes and every edge joins the two.
    pub fn kinds(&self) -> Option<&Kinds> {
        self.items.kinds.as_ref()
    }

    /// How the input's weights were taken; [`Weights::Ignore`] if it had none.
    pub fn weights(&self) -> Weights {
        self.weights.unwrap_or(Weights::Ignore)
    }

    /// A name for the weights that keeps their meaning, if the user or the input gave them one.
    pub fn weight_name(&self) -> Option<&'static str> {
        match self.weights.filter(|_| self.is_meaning_known)? {
            Weights::Lengths => Some("length"),
            Weights::Strengths => Some("strength"),
            Weights::Ignore => None,
        }
    }

    /// What was read and assumed, and a warning for each kind of edge that was dropped or merged.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.items.diagnostics
    }

    /// For each node, the size of its connected component, whatever the edges' directions.
    pub fn component_sizes(&self) -> Vec<usize> {
        let (components, nodes) = (self.adjacency.components(), self.adjacency.nodes());
        nodes.map(|node| components.size_around(node)).collect()
    }

    /// The first `most` nodes of a breadth-first search from `start`, whatever the edges' directions.
    /// A node's two roles come together.
    pub fn breadth_first(&self, start: u32, most: usize) -> Vec<u32> {
        let found = self.adjacency.forest(|node| node == start);
        let nodes = [start]
            .into_iter()
            .chain(found.iter().map(|it| it.0 as u32));
        let mut seen = foldhash::HashSet::default();
        let roles = nodes.flat_map(|node| [node].into_iter().chain(self.adjacency.twin(node)));
        roles.filter(|&node| seen.insert(node)).take(most).collect()
    }

    pub(crate) fn adjacency(&self) -> &Adjacency {
        &self.adjacency
    }
}

/// How weights were taken, if there are any.
fn assumption(weights: Weights, name: Option<&str>) -> Option<Diagnostic> {
    let (taken, sentence, other) = match weights {
        Weights::Lengths => ("lengths", "use {} if larger means closer", "strengths"),
        Weights::Strengths => {
            let taken = "strengths, so a length is 1 / weight";
            (taken, "use {} if larger means farther", "lengths")
        }
        Weights::Ignore => return None,
    };
    let named = name.map_or(String::new(), |name| format!(" named {name}"));
    let note = Diagnostic::note(format!("weights{named} are taken as {taken}"));
    Some(note.with(Remedy::new(sentence, [word("weights", other)])))
}
