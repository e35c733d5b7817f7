//! A map of a graph, or of a table of distances.

use super::map::{self, Closeness, Mapping, Start, items_by_walks};
use super::related;
use crate::input::graph::{Adjacency, Source};
use crate::model::Fit;
use crate::query::regions::Edges;
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Model, Result, Trained, Weights};

/// See [`Work::preparing`](crate::train::Work::preparing): the walks from one node.
const WALKING: f64 = 400.0;

pub(super) struct GraphMap<'a> {
    source: Source<'a>,
    labels: Vec<String>,
    /// Between the rows of the model.
    adjacency: Adjacency,
    mapping: Mapping,
}

impl<'a> GraphMap<'a> {
    pub fn new(source: Source<'a>, setup: &Setup) -> Result<Self> {
        let (mapping, numbering) = (Mapping::new(setup)?, setup.map_rows(source.labels())?);
        let (items, rows) = (numbering.labels.len(), &numbering.rows);
        let place = |(a, b, length): (u32, u32, f64)| (rows[a as usize], rows[b as usize], length);
        let adjacency = Adjacency::simple(items, source.rows().map(place));
        // Each node's steps, and where its walks go.
        let bytes = 20 * adjacency.arc_count() + 1024 * items;
        mapping.check_cost(items, bytes as f64, WALKING, setup)?;
        Ok(Self {
            source,
            labels: numbering.labels,
            adjacency,
            mapping,
        })
    }

    fn closeness(&self) -> Closeness {
        match self.source {
            Source::Graph(graph) if graph.weights() == Weights::Strengths => Closeness::Strengths,
            _ if self.adjacency.has_lengths() => Closeness::Distances,
            _ => Closeness::Strengths,
        }
    }
}

impl Task for GraphMap<'_> {
    type Prepared = Start;

    fn identity(&self) -> Identity {
        self.source
            .identity(Fit::Map, None, Some(self.mapping.spread))
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Start> {
        let (items, novelty) =
            items_by_walks(&self.adjacency, self.closeness(), setup.frozen(), setup.run)?;
        related::check_joined(
            items.iter().any(|item| !item.neighbors.items.is_empty()),
            0,
            setup,
        )?;
        let source = map::Source {
            rows: (0..self.labels.len() as u32).collect(),
            core: items.len(),
            items,
            novelty,
            ..Default::default()
        };
        Start::new(&self.labels, source, self.mapping, setup)
    }

    fn plan<'a>(&'a mut self, start: &'a Start, setup: &Setup) -> Result<Plan<'a>> {
        let mut plan = start.plan(&self.labels, self.mapping, setup)?;
        let counts = related::degrees(&self.adjacency, setup.base.and_then(Model::counts));
        plan.start = plan.start.with_counts(counts);
        Ok(plan)
    }

    fn finish(self, start: Start, trained: &mut Trained, setup: &Setup) -> Result<()> {
        let edges = match self.closeness() {
            Closeness::Distances => Edges::Distances(&self.adjacency),
            Closeness::Strengths => Edges::Strengths(&self.adjacency),
        };
        start.finish(&mut trained.model, Some(edges), setup)
    }
}
