//! Where the distances come from: a graph's shortest paths, or a table's rows.

use std::borrow::Cow;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::large::SampledPaths;
use super::targets::{Target, Targets};
use crate::graph::{Adjacency, Components, PathFinder};
use crate::run::Run;
use crate::train::{Fingerprint, Sampler};
use crate::{Error, Graph, PairTable, Result};

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Graph(&'a Graph),
    Table(&'a PairTable),
}

/// A graph with more connected pairs than this is sampled.
pub(super) const MOST_PAIRS_HELD: u64 = 1 << 24;

impl<'a> Source<'a> {
    pub fn labels(self) -> &'a [String] {
        match self {
            Self::Graph(graph) => graph.labels(),
            Self::Table(table) => table.labels(),
        }
    }

    pub(super) fn fingerprint(self) -> Fingerprint {
        match self {
            Self::Graph(graph) => graph.fingerprint(),
            Self::Table(table) => table.fingerprint(),
        }
    }

    pub(super) fn settings(self) -> Value {
        match self {
            Self::Graph(graph) => {
                json!({ "task": "graph", "fit": "distances", "weights": graph.weights() })
            }
            Self::Table(_) => json!({ "task": "pairs", "fit": "distances" }),
        }
    }
}

/// A source, with the figures that set the unit and the size of a run.
pub(super) struct Survey<'a> {
    pub source: Source<'a>,
    pub adjacency: Cow<'a, Adjacency>,
    pub components: Components,
    /// The number of pairs that have a distance.
    pub pairs: u64,
    /// The median distance from an item to its nearest other, in the input's units.
    pub near: f64,
    /// The geometric mean of the distances above 0, in the input's units.
    pub typical: f64,
}

impl<'a> Survey<'a> {
    pub fn new(source: Source<'a>) -> Result<Self> {
        let adjacency = match source {
            Source::Graph(graph) => Cow::Borrowed(graph.adjacency()),
            Source::Table(table) if table.has_values() => {
                Cow::Owned(Adjacency::new(table.labels().len(), table.rows()))
            }
            Source::Table(_) => {
                let problem = "the pairs have no distances; add a third column, or use --fit links, or train them as a graph";
                return Err(Error::Data(problem.into()));
            }
        };
        let shortest = |node| {
            adjacency
                .arcs(node)
                .map(|arc| arc.1)
                .filter(|&length| length > 0.0)
                .reduce(f64::min)
        };
        let mut nearest: Vec<_> = (0..adjacency.node_count() as u32)
            .filter_map(shortest)
            .collect();
        nearest.sort_unstable_by(f64::total_cmp);
        let Some(&near) = nearest.get(nearest.len() / 2) else {
            let problem = "no two different items have a distance above 0, so there is nothing to fit; check the file and its columns";
            return Err(Error::Data(problem.into()));
        };
        let components = adjacency.components();
        let (mut log_sum, mut count) = (0.0, 0.0);
        let mut include = |distance: f64| {
            if distance > 0.0 {
                (log_sum, count) = (log_sum + (distance / near).ln(), count + 1.0);
            }
        };
        let pairs = match source {
            Source::Graph(graph) => {
                let mut finder = PathFinder::new(&adjacency);
                for start in (0..graph.node_count() as u32).step_by(graph.node_count().div_ceil(32))
                {
                    finder
                        .from(start, usize::MAX)
                        .iter()
                        .for_each(|reached| include(reached.1));
                }
                components.pairs()
            }
            Source::Table(table) => {
                table.rows().iter().for_each(|row| include(row.2));
                table.rows().len() as u64
            }
        };
        let typical = near * (log_sum / f64::max(count, 1.0)).exp();
        Ok(Self {
            source,
            adjacency,
            components,
            pairs,
            near,
            typical,
        })
    }

    pub fn is_sampled(&self) -> bool {
        matches!(self.source, Source::Graph(_)) && self.pairs > MOST_PAIRS_HELD
    }

    /// The memory that the sampler takes.
    pub fn bytes(&self) -> f64 {
        match self.is_sampled() {
            true => SampledPaths::bytes(self.adjacency.node_count()),
            false => 1.5 * self.pairs as f64 * size_of::<Target>() as f64,
        }
    }

    /// The pairs, with `unit` of the input as a distance of 1.
    pub fn sampler(&self, unit: f64, seed: u64, run: &Run) -> Result<Box<dyn Sampler + '_>> {
        if self.is_sampled() {
            return Ok(Box::new(SampledPaths::new(
                &self.adjacency,
                &self.components,
                unit,
                seed,
            )));
        }
        let list = self.all_targets(unit, run)?;
        Ok(Box::new(Targets::shuffled(
            list,
            (self.typical / unit) as f32,
            seed,
        )))
    }

    fn all_targets(&self, unit: f64, run: &Run) -> Result<Vec<Target>> {
        let mut list = Vec::with_capacity(self.pairs as usize * 5 / 4);
        if let Source::Table(table) = self.source {
            list.extend(
                table
                    .rows()
                    .iter()
                    .map(|&(a, b, distance)| Target::new(a, b, distance / unit)),
            );
            return Ok(list);
        }
        const SOURCES_AT_ONCE: u32 = 256;
        let nodes = self.adjacency.node_count() as u32;
        for first in (0..nodes).step_by(SOURCES_AT_ONCE as usize) {
            run.progress(
                "finding shortest paths",
                f64::from(first) / f64::from(nodes),
            )?;
            let sources = (first..nodes.min(first + SOURCES_AT_ONCE))
                .into_par_iter()
                .with_min_len(16);
            let found = sources.map_init(
                || PathFinder::new(&self.adjacency),
                |finder, source| {
                    let reached = finder
                        .from(source, self.components.size_around(source))
                        .iter();
                    let onward = reached.filter(|&&(node, _)| node > source);
                    onward
                        .map(|&(node, distance)| Target::new(source, node, distance / unit))
                        .collect::<Vec<_>>()
                },
            );
            list.extend(found.collect::<Vec<_>>().into_iter().flatten());
        }
        Ok(list)
    }
}
