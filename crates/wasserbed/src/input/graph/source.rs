//! A graph or a table of pairs, for the work that takes either.

use std::borrow::Cow;
use std::path::Path;

use rayon::iter::Either;
use wasserbed_io::ReadOptions;

use super::ends::Ends;
use super::items::{Items, Row};
use super::pair_table::PairTable;
use super::undirected::Graph;
use super::weighting::Weighting;
use crate::base::fingerprint::Fingerprint;
use crate::base::run::Run;
use crate::choice;
use crate::model::{Fit, RelationSettings, TaskSettings};
use crate::{Diagnostic, Kinds, Model, Result};

choice! {
    /// What rows of two items are.
    RelationKind, "kind" {
        /// Edges, which make up paths.
        Graph = "graph",
        /// Pairs, which say nothing of any other pair.
        Pairs = "pairs",
    }
}

impl RelationKind {
    /// What a model was trained on; a graph if it was neither.
    pub fn of(model: &Model) -> Self {
        match model.training().task {
            Some(TaskSettings::Pairs(_)) => Self::Pairs,
            _ => Self::Graph,
        }
    }
}

/// A graph or a table of pairs.
#[derive(Clone, Debug)]
pub enum GraphOrPairs {
    /// A graph.
    Graph(Graph),
    /// A table of pairs.
    Pairs(PairTable),
}

impl GraphOrPairs {
    /// Reads a file as `kind`.
    pub fn read(
        kind: RelationKind,
        path: impl AsRef<Path>,
        options: &ReadOptions,
        weights: impl Into<Weighting>,
        ends: Ends,
    ) -> Result<Self> {
        match kind {
            RelationKind::Graph => Graph::read(path, options, weights, ends).map(Self::Graph),
            RelationKind::Pairs => {
                let table = PairTable::read(path, options, ends)?;
                Ok(Self::Pairs(table.taken_as(weights.into())))
            }
        }
    }

    /// See [`PairTable::for_fit`]. A graph's lengths serve every fit.
    pub(crate) fn for_fit(&self, fit: Fit, earlier: Option<&Model>) -> Cow<'_, Self> {
        if let Self::Pairs(table) = self
            && let Cow::Owned(table) = table.for_fit(fit, earlier)
        {
            return Cow::Owned(Self::Pairs(table));
        }
        Cow::Borrowed(self)
    }

    pub(crate) fn source(&self) -> Source<'_> {
        match self {
            Self::Graph(graph) => Source::Graph(graph),
            Self::Pairs(table) => Source::Table(table),
        }
    }
}

impl Graph {
    /// A digest of all that a fit takes from the graph.
    pub fn fingerprint(&self) -> Fingerprint {
        let (settings, mut digest) = Source::Graph(self).identity(Fit::Distances, None, None);
        digest.add(format!("{settings:?}").as_bytes());
        digest
    }
}

/// A borrowed [`GraphOrPairs`].
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Graph(&'a Graph),
    Table(&'a PairTable),
}

impl<'a> Source<'a> {
    fn items(self) -> &'a Items {
        match self {
            Self::Graph(graph) => &graph.items,
            Self::Table(table) => &table.items,
        }
    }

    pub fn labels(self) -> &'a [String] {
        &self.items().labels
    }

    pub fn kinds(self) -> Option<&'a Kinds> {
        self.items().kinds.as_ref()
    }

    /// Its kinds, if they are the two roles of a directed graph's nodes.
    pub fn roles(self) -> Option<&'a Kinds> {
        self.kinds().filter(|kinds| kinds.directed)
    }

    /// A graph's edges with their lengths, or a table's rows.
    pub fn rows(self) -> impl Iterator<Item = Row> {
        match self {
            Self::Graph(graph) => Either::Left(graph.edges()),
            Self::Table(table) => Either::Right(table.rows().iter().copied()),
        }
    }

    /// Each item's row in `model`, if it has one.
    pub fn rows_in(self, model: &Model) -> Vec<Option<u32>> {
        let row = |label: &String| model.labels().find(label).map(|row| row as u32);
        self.labels().iter().map(row).collect()
    }

    /// What was read, assumed, dropped or merged.
    pub fn diagnostics(self) -> &'a [Diagnostic] {
        &self.items().diagnostics
    }

    pub fn tell(self, run: &Run) {
        (self.diagnostics().iter()).for_each(|each| run.report(each.clone()));
    }

    /// What a model records of a fit to this, and a digest of it.
    pub fn identity(
        self,
        fit: Fit,
        budget: Option<usize>,
        spread: Option<f64>,
    ) -> (TaskSettings, Fingerprint) {
        let mut digest = Fingerprint::default();
        digest.add_labels(self.labels().iter().map(String::as_str));
        for (a, b, value) in self.rows() {
            digest.add(&[u64::from(a) << 32 | u64::from(b), value.to_bits()]);
        }
        let settings = |weights| RelationSettings {
            fit,
            weights,
            budget,
            kinds: self.kinds().cloned(),
            matrix: self.items().is_matrix,
            spread,
        };
        match self {
            Self::Graph(graph) => (TaskSettings::Graph(settings(graph.weights)), digest),
            Self::Table(table) => (TaskSettings::Pairs(settings(table.meaning)), digest),
        }
    }
}
