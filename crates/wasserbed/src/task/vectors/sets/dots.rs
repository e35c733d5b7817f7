//! An ordinary map of the items of another, with one dot each.

use wasserbed_map::{Item, Neighbors};

use super::ranking::near_clouds;
use crate::input::graph::Adjacency;
use crate::model::{Fit, RelationSettings, TaskSettings};
use crate::query::regions::Edges;
use crate::task::map::{Mapping, Source, Start};
use crate::train::{Fingerprint, Identity, Plan, Setup, Task, drive, with_setup};
use crate::{Error, Model, Observer, Result, TrainOptions, Trained};

const SETS_AT_ONCE: usize = 1024;
/// Regions are tested on the graph that joins each set to this many of its nearest.
const JOINED: usize = 30;

/// A map with one point for each set or document of `model`, on which those with near clouds are near.
pub fn dot_map(
    model: &Model,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let rows = Vec::from_iter((0..model.len() as u32).filter(|&row| model.is_placed(row as usize)));
    if !model.has_members() || rows.len() < 2 {
        let cause =
            "a map with one dot an item is made from a map of two or more sets or documents";
        return Err(Error::data(cause));
    }
    let options = TrainOptions {
        points: Some(1),
        ..options.clone()
    };
    with_setup(None, &options, observer, |setup| {
        let mut mapping = Mapping::new(setup)?;
        // Among a few sets, all others would attract alike.
        mapping.params.n_neighbors = mapping.params.n_neighbors.min(rows.len().div_ceil(3));
        let labels = model.labels().iter().map(String::from).collect();
        drive(
            Dots {
                model,
                labels,
                rows,
                mapping,
            },
            setup,
        )
    })
}

struct Dots<'a> {
    model: &'a Model,
    labels: Vec<String>,
    /// Those that are placed.
    rows: Vec<u32>,
    mapping: Mapping,
}

impl Task for Dots<'_> {
    /// With `(row, row, distance)` for each set's nearest.
    type Prepared = (Start, Vec<(u32, u32, f64)>);

    fn identity(&self) -> Identity {
        let settings = RelationSettings {
            fit: Fit::Map,
            spread: Some(self.mapping.spread),
            ..RelationSettings::default()
        };
        let mut input = Fingerprint::default();
        input
            .add_labels(self.model.labels().iter())
            .add(self.model.points());
        (TaskSettings::Pairs(settings), input)
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Self::Prepared> {
        let (model, rows, mut edges) = (self.model, &self.rows, Vec::new());
        let clouds = Vec::from_iter(
            rows.iter()
                .map(|&row| model.cloud(row as usize).as_chunks().0),
        );
        let mut items = near_clouds(&clouds, rows.len(), 0, setup.run)?;
        for (block, first) in items
            .chunks_mut(SETS_AT_ONCE)
            .zip((0..).step_by(SETS_AT_ONCE))
        {
            setup
                .run
                .progress("measuring", first as f64 / rows.len() as f64)?;
            let pairs = block.iter().zip(&rows[first..]).flat_map(|(item, &own)| {
                (item.neighbors.items.iter()).map(move |&other| (own, rows[other as usize]))
            });
            let mut distances = model.row_distances(&Vec::from_iter(pairs))?.into_iter();
            for (item, &own) in block.iter_mut().zip(&rows[first..]) {
                let mut near =
                    Vec::from_iter(item.neighbors.items.iter().copied().zip(&mut distances));
                near.sort_by(|a, b| a.1.total_cmp(&b.1));
                let edge = |&(other, distance): &(u32, f64)| {
                    (own, rows[other as usize], distance.max(1e-6))
                };
                edges.extend(near.iter().take(JOINED).map(edge));
                *item = Item::from(Neighbors::new(
                    near.iter().map(|it| (it.0, it.1.powi(2) as f32)),
                ));
            }
        }
        let novelty = model.novelty();
        let source = Source {
            novelty: rows.iter().map(|&row| novelty[row as usize]).collect(),
            rows: rows.clone(),
            core: items.len(),
            items,
            ..Source::default()
        };
        Ok((
            Start::new(&self.labels, source, self.mapping, setup)?,
            edges,
        ))
    }

    fn plan<'a>(&'a mut self, (start, _): &'a Self::Prepared, setup: &Setup) -> Result<Plan<'a>> {
        start.plan(&self.labels, self.mapping, setup)
    }

    fn finish(
        self,
        (start, edges): Self::Prepared,
        trained: &mut Trained,
        setup: &Setup,
    ) -> Result<()> {
        let graph = Adjacency::simple(self.labels.len(), edges.into_iter());
        start.finish(&mut trained.model, Some(Edges::Distances(&graph)), setup)
    }
}
