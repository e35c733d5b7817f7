//! The distances to fit: a graph's shortest paths, or a table's rows.

use std::borrow::Cow;

use rayon::prelude::*;

use super::scales::Scales;
use super::targets::Target;
use crate::base::error::word;
use crate::base::run::Run;
use crate::input::graph::{Adjacency, Components, PathFinder, Source};
use crate::{Error, Result, Team};

/// A graph with more connected pairs than this is sampled.
pub(super) const MOST_PAIRS_HELD: u64 = 1 << 24;

/// A source, with the figures that set the unit and the size of a run.
pub(super) struct Input<'a> {
    pub source: Source<'a>,
    pub adjacency: Cow<'a, Adjacency>,
    pub components: Components,
    /// [`Scales::near`].
    pub near: f64,
}

impl<'a> Input<'a> {
    /// `near` stands in where every distance is 0, which is an error without it.
    pub fn new(source: Source<'a>, near: Option<f64>) -> Result<Self> {
        let adjacency = match source {
            Source::Graph(graph) => Cow::Borrowed(graph.adjacency()),
            Source::Table(table) if table.has_values() => {
                Cow::Owned(Adjacency::new(table.labels().len(), table.rows()))
            }
            Source::Table(_) => {
                return Err(Error::data("the pairs have no distances").advise(
                    "add a third column, or use {}, or train them as a graph",
                    [word("fit", "links")],
                ));
            }
        };
        let shortest = |node| {
            let lengths = adjacency.arcs(node).map(|arc| arc.1);
            lengths.filter(|&length| length > 0.0).reduce(f64::min)
        };
        let mut nearest = Vec::from_iter(adjacency.nodes().filter_map(shortest));
        nearest.sort_unstable_by(f64::total_cmp);
        let Some(&near) = nearest.get(nearest.len() / 2).or(near.as_ref()) else {
            let problem = "no two different items have a distance above 0, so there is nothing to fit; check the file and its columns";
            return Err(Error::data(problem));
        };
        let components = adjacency.components();
        Ok(Self {
            source,
            adjacency,
            components,
            near,
        })
    }

    /// Of a table's rows, or of a graph's paths from 32 nodes.
    pub fn scales(&self) -> Scales {
        let (adjacency, near) = (&self.adjacency, self.near);
        if let Source::Table(table) = self.source {
            return Scales::of(near, table.rows().iter().map(|row| row.2));
        }
        let mut finder = PathFinder::new(adjacency);
        let starts = (adjacency.nodes()).step_by(adjacency.node_count().div_ceil(32));
        let paths = starts.flat_map(|start| finder.from(start, usize::MAX).to_vec());
        let mut scales = Scales::of(near, paths.map(|(_, distance)| distance));
        // Counts of hops have no tight clusters with long gaps between them.
        if !adjacency.has_lengths() {
            scales.far = scales.typical;
        }
        scales
    }

    /// The number of pairs that have a distance, or `None` if they are too many to hold.
    pub fn held_pairs(&self) -> Result<Option<u64>> {
        Ok(match self.source {
            Source::Table(table) => Some(table.rows().len() as u64),
            Source::Graph(_) => Some(
                self.adjacency
                    .joined_pairs(&self.components, MOST_PAIRS_HELD)?,
            )
            .filter(|&it| it <= MOST_PAIRS_HELD),
        })
    }

    /// The pairs of `nodes`, which rise, each named by its place among them, in multiples of `unit`. Room
    /// is made for about `pairs`.
    pub fn pairs_among(
        &self,
        (nodes, pairs): (&[u32], usize),
        unit: f64,
        team: &Team,
        run: &Run,
    ) -> Result<Vec<Target>> {
        let mut places = vec![None; self.adjacency.node_count()];
        for (place, &node) in (0..).zip(nodes) {
            places[node as usize] = Some(place);
        }
        let target = |a: u32, b: u32, distance: f64| {
            let (left, right) = places[a as usize].zip(places[b as usize])?;
            (left < right).then(|| Target::new(left, right, distance / unit))
        };
        let mut list = Vec::with_capacity(pairs * 5 / 4);
        if let Source::Table(table) = self.source {
            list.extend(
                table
                    .rows()
                    .iter()
                    .filter_map(|&(a, b, distance)| target(a, b, distance)),
            );
            return Ok(list);
        }
        let mut own = nodes[team.own(nodes.len())].to_vec();
        own.retain(|&node| self.adjacency.leads_onward(node));
        self.search(&own, &mut list, run, |finder, &source| {
            let reached = finder.from(source, self.components.size_around(source));
            Ok(Vec::from_iter(reached.iter().filter_map(
                |&(node, distance)| target(source, node, distance),
            )))
        })?;
        team.collect(list)
    }

    /// Appends to `list` the pairs that are found from each of `starts`, in order.
    pub fn search<T: Sync>(
        &self,
        starts: &[T],
        list: &mut Vec<Target>,
        run: &Run,
        find: impl Fn(&mut PathFinder, &T) -> Result<Vec<Target>> + Sync,
    ) -> Result<()> {
        const AT_ONCE: usize = 64;
        for (index, block) in starts.chunks(AT_ONCE).enumerate() {
            let done = (index * AT_ONCE) as f64 / starts.len() as f64;
            run.progress("finding shortest paths", done)?;
            let found = (block.par_iter()).map_init(|| PathFinder::new(&self.adjacency), &find);
            list.extend(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(())
    }
}
