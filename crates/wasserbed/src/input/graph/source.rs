//! A graph or a table of pairs, for the work that takes either.

use std::path::Path;

use wasserbed_io::ReadOptions;

use super::{Ends, Graph, PairTable};
use crate::base::fingerprint::Fingerprint;
use crate::base::run::Run;
use crate::choice;
use crate::model::{Fit, RelationSettings, TaskSettings};
use crate::{Kinds, Model, Result, Weights};

choice! {
    /// What rows of two items are.
    RelationKind, "kind" {
        /// Edges, which paths lead along.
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
    /// Reads a file as `kind`. Only a graph has a use for `weights`.
    pub fn read(
        kind: RelationKind,
        path: impl AsRef<Path>,
        options: &ReadOptions,
        weights: Weights,
        ends: Ends,
    ) -> Result<Self> {
        match kind {
            RelationKind::Graph => Graph::read(path, options, weights, ends).map(Self::Graph),
            RelationKind::Pairs => PairTable::read(path, options, ends).map(Self::Pairs),
        }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        match self {
            Self::Graph(graph) => Source::Graph(graph),
            Self::Pairs(table) => Source::Table(table),
        }
    }
}

/// A borrowed [`GraphOrPairs`].
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Graph(&'a Graph),
    Table(&'a PairTable),
}

impl<'a> Source<'a> {
    pub fn labels(self) -> &'a [String] {
        match self {
            Self::Graph(graph) => graph.labels(),
            Self::Table(table) => table.labels(),
        }
    }

    pub fn kinds(self) -> Option<&'a Kinds> {
        match self {
            Self::Graph(graph) => graph.kinds(),
            Self::Table(table) => table.kinds(),
        }
    }

    /// Each item's row in `model`, if it has one.
    pub fn rows_in(self, model: &Model) -> Vec<Option<u32>> {
        let row = |label: &String| model.labels().find(label).map(|row| row as u32);
        self.labels().iter().map(row).collect()
    }

    /// Says what was read and guessed.
    pub fn tell(self, run: &Run) {
        let diagnostics = match self {
            Self::Graph(graph) => graph.diagnostics(),
            Self::Table(table) => table.diagnostics(),
        };
        diagnostics.iter().for_each(|each| run.report(each.clone()));
    }

    pub fn fingerprint(self) -> Fingerprint {
        match self {
            Self::Graph(graph) => graph.fingerprint(),
            Self::Table(table) => table.fingerprint(),
        }
    }

    /// What a model records of a fit to this.
    pub fn settings(self, fit: Fit, budget: Option<usize>, spread: Option<f64>) -> TaskSettings {
        let settings = |weights| RelationSettings {
            fit,
            weights,
            budget,
            kinds: self.kinds().cloned(),
            spread,
        };
        match self {
            Self::Graph(graph) => TaskSettings::Graph(settings(graph.chosen_weights())),
            Self::Table(_) => TaskSettings::Pairs(settings(None)),
        }
    }
}
