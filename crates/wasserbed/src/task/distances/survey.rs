//! The distances of a source: a graph's shortest paths, or a table's rows.

use std::borrow::Cow;

use rayon::prelude::*;

use super::landmarks;
use super::large::SampledPaths;
use super::sizes::Sizes;
use super::targets::{Target, Targets};
use crate::base::error::word;
use crate::base::run::Run;
use crate::base::team::Team;
use crate::input::graph::{Adjacency, Components, PathFinder, Source};
use crate::train::Sampler;
use crate::{Error, Result};

/// A graph with more connected pairs than this is sampled.
pub(super) const MOST_PAIRS_HELD: u64 = 1 << 24;

/// A source, with the figures that set the unit and the size of a run.
pub(super) struct Survey<'a> {
    pub source: Source<'a>,
    pub adjacency: Cow<'a, Adjacency>,
    pub components: Components,
    /// The number of pairs that have a distance.
    pub pairs: u64,
    pub sizes: Sizes,
}

impl<'a> Survey<'a> {
    /// `near` stands in where every distance is 0, which is an error without it.
    pub fn new(source: Source<'a>, near: Option<f64>) -> Result<Self> {
        let adjacency = match source {
            Source::Graph(graph) => Cow::Borrowed(graph.adjacency()),
            Source::Table(table) if table.has_values() => {
                Cow::Owned(Adjacency::new(table.labels().len(), table.rows()))
            }
            Source::Table(_) => {
                let cause = "the pairs have no distances";
                return Err(Error::data(cause).advise(
                    "add a third column, or use {}, or train them as a graph",
                    [word("fit", "links")],
                ));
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
        let Some(&near) = nearest.get(nearest.len() / 2).or(near.as_ref()) else {
            let problem = "no two different items have a distance above 0, so there is nothing to fit; check the file and its columns";
            return Err(Error::data(problem));
        };
        let components = adjacency.components();
        let (pairs, sizes) = match source {
            Source::Graph(graph) => {
                let mut finder = PathFinder::new(&adjacency);
                let starts =
                    (0..graph.node_count() as u32).step_by(graph.node_count().div_ceil(32).max(1));
                let paths = starts.flat_map(|start| finder.from(start, usize::MAX).to_vec());
                let sizes = Sizes::of(near, paths.map(|(_, distance)| distance));
                // Counts of hops have no tight clusters with long gaps between them.
                let far = if adjacency.has_lengths() {
                    sizes.far
                } else {
                    sizes.typical
                };
                (components.pairs(), Sizes { far, ..sizes })
            }
            Source::Table(table) => (
                table.rows().len() as u64,
                Sizes::of(near, table.rows().iter().map(|row| row.2)),
            ),
        };
        Ok(Self {
            source,
            adjacency,
            components,
            pairs,
            sizes,
        })
    }

    pub fn is_sampled(&self) -> bool {
        matches!(self.source, Source::Graph(_)) && self.pairs > MOST_PAIRS_HELD
    }

    /// The memory that the sampler takes.
    pub fn bytes(&self) -> f64 {
        match self.is_sampled() {
            true => SampledPaths::bytes(&self.components) + landmarks::BYTES,
            false => 1.5 * self.pairs as f64 * size_of::<Target>() as f64,
        }
    }

    /// The pairs, with `unit` of the input as a distance of 1.
    pub fn sampler(&self, unit: f64, seed: u64, run: &Run) -> Result<Box<dyn Sampler + 'a>> {
        if let (Source::Graph(graph), true) = (self.source, self.is_sampled()) {
            return Ok(Box::new(SampledPaths::new(
                graph.adjacency(),
                self.components.clone(),
                unit,
                seed,
                &run.team,
            )));
        }
        let list = match self.source {
            Source::Table(table) => (table.rows().iter())
                .map(|&(a, b, distance)| Target::new(a, b, distance / unit))
                .collect(),
            Source::Graph(graph) => {
                let nodes: Vec<_> = (0..graph.node_count() as u32).collect();
                self.paths_among(&nodes, unit, &Team::default(), run)?
            }
        };
        Ok(Box::new(Targets::shuffled(
            list,
            (self.sizes.typical / unit) as f32,
            seed,
        )))
    }

    /// The connected pairs of `nodes`, which are named by their places in it.
    pub fn paths_among(
        &self,
        nodes: &[u32],
        unit: f64,
        team: &Team,
        run: &Run,
    ) -> Result<Vec<Target>> {
        const SOURCES_AT_ONCE: usize = 64;
        // A node that is not among them is at 0 too, and so after no source.
        let mut places = vec![0; self.adjacency.node_count()];
        for (place, &node) in (0..).zip(nodes) {
            places[node as usize] = place;
        }
        let most = (self.pairs as usize).min(nodes.len().saturating_pow(2) / 2);
        let mut list = Vec::with_capacity(most * 5 / 4);
        let own = &nodes[team.own(nodes.len())];
        for (index, sources) in own.chunks(SOURCES_AT_ONCE).enumerate() {
            let done = (index * SOURCES_AT_ONCE) as f64 / own.len() as f64;
            run.progress("finding shortest paths", done)?;
            let found = sources.par_iter().with_min_len(4).map_init(
                || PathFinder::new(&self.adjacency),
                |finder, &source| {
                    let from = places[source as usize];
                    let reached = finder.from(source, self.components.size_around(source));
                    (reached.iter())
                        .map(|&(node, distance)| (places[node as usize], distance))
                        .filter(|&(to, _)| to > from)
                        .map(|(to, distance)| Target::new(from, to, distance / unit))
                        .collect::<Vec<_>>()
                },
            );
            list.extend(found.collect::<Vec<_>>().into_iter().flatten());
        }
        team.collect(list)
    }
}
