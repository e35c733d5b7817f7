//! Clouds fitted to how alike the rows of a table of vectors are. Words and vectors share this.

mod neighborhoods;
mod sampler;
mod start;
mod style;
mod table;

use wasserbed_stats::ndarray::ArrayView2;

use neighborhoods::Neighborhoods;
use sampler::{GROUP, Groups};
pub(crate) use style::Goal;
use style::Style;

use crate::run::Run;
use crate::train::{self, Batching, Decay, Job, Optimizer, Role, Schedule};
use crate::{Geometry, Model, Result, TrainOptions, Trained};

/// The default weight of the entropy.
pub(crate) const REG: f64 = 0.1;
/// A map needs sharper plans, which keep a cloud's points from merging.
pub(crate) const MAP_REG: f64 = 0.05;

const EPOCH_PAIRS_AN_ITEM: usize = 100;
/// Small inputs get more pairs an item, up to this many an epoch, since they cost little.
const SMALL_EPOCH_PAIRS: usize = 1 << 19;
const STEP_PAIRS: usize = 1 << 13;

/// Items whose likeness is given by vectors.
pub(crate) struct Affinities<'a> {
    pub labels: &'a [String],
    /// `[items, any size]` in standard layout, compared by Euclidean distance. There are at least two.
    pub vectors: ArrayView2<'a, f32>,
    /// Frequent items get more of the training.
    pub counts: Option<&'a [u64]>,
    pub goal: Goal,
    /// This many items at the start keep the clouds that [`TrainOptions::init`] has for them.
    pub frozen: usize,
}

impl Affinities<'_> {
    /// Trains the clouds. The model keeps `task_data`.
    pub fn fit(
        &self,
        geometry: Geometry,
        role: Role,
        task_data: Option<Vec<u8>>,
        options: &TrainOptions,
        run: &Run,
    ) -> Result<Trained> {
        let style = Style::new(self.goal, &geometry, self.frozen > 0);
        let neighborhoods = Neighborhoods::find(self.vectors, self.frozen, run)?;
        let points = start::clouds(self, &neighborhoods, style, &geometry, options, run)?;
        let mut start = Model::new(self.labels, points, geometry)?;
        if let Some(counts) = self.counts {
            start = start.with_counts(counts.into());
        }
        if let Some(bytes) = task_data {
            start = start.with_task_data(bytes);
        }
        let free = self.labels.len() - self.frozen;
        let epoch_pairs =
            (EPOCH_PAIRS_AN_ITEM * free).max(SMALL_EPOCH_PAIRS.min(4 * EPOCH_PAIRS_AN_ITEM * free));
        let step_pairs = STEP_PAIRS.min(GROUP * free);
        let job = Job {
            sampler: &mut Groups::new(self, neighborhoods, style.targets),
            batching: Batching::new(
                options.epochs.unwrap_or(style.epochs),
                epoch_pairs as u64,
                step_pairs,
                GROUP,
                geometry.numbers(),
            ),
            loss: style.loss(),
            optimizer: Optimizer::RowAdagrad,
            schedule: Schedule::new(style.rate, Decay::Linear),
            compactness: style.compactness,
            frozen: self.frozen,
            learn_scale: false,
            role,
        };
        let mut trained = train::train(&start, job, options, run)?;
        if self.frozen > 0 {
            trained.report.add("added", free);
        }
        Ok(trained)
    }
}
