//! A map of a graph, or of a table of distances.

use super::map::{Closeness, MapParams, Start, rank_by_walks};
use super::related;
use crate::input::graph::{Adjacency, Source};
use crate::model::Fit;
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Model, Result, Weights};

/// See [`Work::preparing`](crate::train::Work::preparing): the walks from one node.
const WALKING: f64 = 400.0;

pub(super) struct GraphMap<'a> {
    source: Source<'a>,
    labels: Vec<String>,
    /// Between the rows of the model.
    adjacency: Adjacency,
    map: MapParams,
}

impl<'a> GraphMap<'a> {
    pub fn new(source: Source<'a>, setup: &Setup) -> Result<Self> {
        let (map, mapping) = (MapParams::new(setup)?, setup.map_rows(source.labels())?);
        let (items, rows) = (mapping.labels.len(), &mapping.rows);
        let place = |(a, b, length): (u32, u32, f64)| (rows[a as usize], rows[b as usize], length);
        let adjacency = Adjacency::simple(items, source.rows().map(place));
        // Each node's steps, and where its walks go.
        let bytes = 20 * adjacency.arc_count() + 1024 * items;
        map.check_cost(items, bytes as f64, WALKING, setup)?;
        Ok(Self {
            source,
            labels: mapping.labels,
            adjacency,
            map,
        })
    }
}

impl Task for GraphMap<'_> {
    type Prepared = Start;

    fn identity(&self) -> Identity {
        self.source.identity(Fit::Map, None, Some(self.map.spread))
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Start> {
        let closeness = match self.source {
            Source::Graph(graph) if graph.weights() == Weights::Strengths => Closeness::Strengths,
            _ if self.adjacency.has_lengths() => Closeness::Distances,
            _ => Closeness::Strengths,
        };
        let ranked = rank_by_walks(&self.adjacency, closeness, setup.frozen(), setup.run)?;
        let is_unjoined = |&item: &usize| ranked.of(item).is_empty();
        let unjoined = (0..ranked.len()).filter(is_unjoined).count();
        related::check_joined(unjoined < ranked.len(), unjoined, setup)?;
        Start::new(&self.labels, ranked, self.map, setup)
    }

    fn plan<'a>(&'a mut self, start: &'a Start, setup: &Setup) -> Result<Plan<'a>> {
        let mut plan = start.plan(&self.labels, self.map, setup)?;
        let counts = related::degrees(&self.adjacency, setup.base.and_then(Model::counts));
        plan.start = plan.start.with_counts(counts);
        Ok(plan)
    }
}
