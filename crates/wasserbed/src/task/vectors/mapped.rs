//! A map of vectors, and new vectors that are each placed independently.

use ndarray::{Axis, s};
use rand::seq::SliceRandom;
use wasserbed_map::parts::{self, Vectors};
use wasserbed_map::{Item, Neighbors};
use wasserbed_stats::NeighborIndex;

use super::input::{Input, Origin, search_work};
use crate::base::random;
use crate::base::run::Run;
use crate::input::vectors::{Index, Rows, View};
use crate::model::Metric;
use crate::task::map::{Mapping, Source, Start, in_context, novelty, search};
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Error, Result, Trained};

/// The squared distance of unit vectors at right angles, less rounding. Sparse rows that share no
/// column are all that far apart, and none of them is a nearer neighbour than another.
const RIGHT_ANGLE: f32 = 1.99999;
/// Up to this many rows, an exact search costs no more than the rest of a map.
const EXACT_UP_TO: usize = 25_000;
/// Longer vectors, and sparse ones, are tested for parts on this many principal components.
const TESTED_DIM: usize = 128;

pub(super) struct Mapped {
    origin: Origin,
    /// The distinct vectors that have a direction, to be compared by Euclidean distance.
    vectors: Rows,
    /// The model's row of each.
    rows: Vec<u32>,
    /// The number of first ones that can be neighbours: the base's, or else those that are laid out.
    known: usize,
    copies: Vec<(u32, u32)>,
    metric: Metric,
    mapping: Mapping,
    /// Whether only the clouds are wanted.
    skips_regions: bool,
}

impl Mapped {
    pub fn new(input: Input, mapping: Mapping, skips_regions: bool, setup: &Setup) -> Result<Self> {
        let (all, metric, frozen) = (input.labels.len(), input.metric, setup.frozen());
        // A copy to compare, one in the index, the neighbourhoods' means, and the model's.
        let (bytes, searching) = (3.5 * input.rows.bytes(), search_work(input.rows.dim()));
        mapping.check_cost(all, bytes, searching, setup)?;
        let has_direction = Vec::from_iter((0..all).map(|row| !input.is_null(row)));
        let (mut vectors, origin) = input.into_rows(Some(mapping.spread), setup);
        if setup.base.is_some() {
            // New vectors are rounded as the old were, so that a copy is equal to its original.
            vectors = Rows::from_kept(&origin.kept, all).unwrap_or(vectors);
        }
        let pairs = vectors
            .first_equals()
            .into_iter()
            .enumerate()
            .filter(|pair| has_direction[pair.0]);
        let (distinct, copies): (Vec<_>, Vec<_>) = pairs.partition(|(row, first)| row == first);
        let mut rows = Vec::from_iter(distinct.iter().map(|pair| pair.0));
        let mut known = setup
            .base
            .map_or(rows.len(), |_| rows.partition_point(|&row| row < frozen));
        if known == 0 {
            let cause = match metric {
                Metric::Correlation => {
                    "the numbers within every vector are equal, so none has a correlation; check the input"
                }
                _ => "every vector of the map is all zeros, and has no direction; check the input",
            };
            return Err(Error::data(cause));
        }
        if setup.base.is_none() && known > mapping.most_laid_out {
            known = mapping.most_laid_out;
            rows.shuffle(&mut random::stream(setup.options.seed, "laid out", [0, 0]));
            rows[known..].sort_unstable();
        }
        if rows.len() < all || !rows.is_sorted() {
            vectors = vectors.select(&rows);
        }
        let copies = copies.iter().filter(|copy| copy.0 >= frozen);
        Ok(Self {
            origin,
            vectors: vectors.normalized(metric, known),
            rows: rows.iter().map(|&row| row as u32).collect(),
            known,
            copies: copies
                .map(|&(row, first)| (row as u32, first as u32))
                .collect(),
            metric,
            mapping,
            skips_regions,
        })
    }

    fn source(&mut self, setup: &Setup) -> Result<Source> {
        let (known, run, is_adding) = (self.known, setup.run, setup.base.is_some());
        let index = match &mut self.vectors {
            Rows::Dense(table) => {
                let mut index = dense_index(table.slice(s![..known, ..]), run)?;
                if !is_adding && known > EXACT_UP_TO {
                    // Near items that follow each other are found in the cache.
                    let order = index.renumber().into_iter().map(|at| at as usize);
                    let order = Vec::from_iter(order.chain(known..self.rows.len()));
                    *table = table.select(Axis(0), &order);
                    self.rows = order.iter().map(|&at| self.rows[at]).collect();
                }
                Index::Dense(table.view(), index)
            }
            Rows::Sparse(matrix) => View::Sparse(matrix).exact_index(known),
        };
        let unrelated = match (&index, self.metric) {
            (Index::Sparse(..), Metric::Cosine) => RIGHT_ANGLE,
            _ => f32::INFINITY,
        };
        let first = if is_adding { known } else { 0 };
        let mut items = search::items(&index, first..self.rows.len(), unrelated, run)?;
        if self.rows.len() == 1 && !is_adding {
            // All rows are equal, and so are each other's neighbours.
            items[0] = Item::from(Neighbors::new([(0, 0.0)]));
        }
        let novelty = novelty(&items, &index, known, setup)?;

        let (projected, projected_index);
        let (table, index) = match &index {
            Index::Dense(table, index) if table.ncols() <= 2 * TESTED_DIM => (table.view(), index),
            _ => {
                let mut table = index.vectors().projected(known, TESTED_DIM, run)?;
                self.metric.normalize(&mut table, known);
                projected = table;
                projected_index = dense_index(projected.slice(s![..known, ..]), run)?;
                (projected.view(), &projected_index)
            }
        };
        if self.mapping.params.points > 1 {
            let vectors = Vectors {
                table,
                known,
                index,
            };
            in_context(run, |context| parts::divide(&mut items, vectors, context))?;
        }
        let is_new = setup.options.init.is_none();
        Ok(Source {
            rows: std::mem::take(&mut self.rows),
            core: known.min(items.len()),
            items,
            novelty,
            components: is_new
                .then(|| search::components(table.slice(s![..known, ..]), run))
                .transpose()?,
            copies: std::mem::take(&mut self.copies),
        })
    }
}

fn dense_index(table: ndarray::ArrayView2<f32>, run: &Run) -> Result<NeighborIndex> {
    match table.nrows() {
        ..=EXACT_UP_TO => Ok(NeighborIndex::exact(table)),
        _ => NeighborIndex::new(table, &mut |done| run.progress("indexing", done)),
    }
}

impl Task for Mapped {
    type Prepared = Start;

    fn identity(&self) -> Identity {
        self.origin.identity.clone()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Start> {
        let source = self.source(setup)?;
        Start::new(&self.origin.labels, source, self.mapping, setup)
    }

    fn plan<'a>(&'a mut self, start: &'a Start, setup: &Setup) -> Result<Plan<'a>> {
        let mut plan = start.plan(&self.origin.labels, self.mapping, setup)?;
        plan.start.set_source(self.origin.source());
        Ok(plan)
    }

    fn finish(self, start: Start, trained: &mut Trained, setup: &Setup) -> Result<()> {
        match self.skips_regions {
            true => start.settle(&mut trained.model),
            false => start.finish(&mut trained.model, None, setup),
        }
    }
}
