//! One run of the loop on distances: its start, its rates and its length.

use serde::{Deserialize, Serialize};
use wasserbed_ot::Ground;

use super::sizes::Sizes;
use super::targets::InUnits;
use crate::base::random;
use crate::base::run::Run;
use crate::train::loss::{Distortion, NearAndFar};
use crate::train::{Anneal, Batch, Batching, Decay, Draw, Plan, Sampler, Schedule, Sharing};
use crate::{Geometry, Model, Result};

/// The typical distance is at most this many units, which keeps cost / reg where `f32` can solve it.
pub(super) const MOST_TYPICAL: f64 = 20.0;
/// An epoch is this many pairs for each item that moves.
pub(super) const EPOCH_PAIRS_AN_ITEM: u64 = 256;
const EPOCH_ROUNDS: u64 = 4;
const STEP_PAIRS_AN_ITEM: usize = 8;
/// The default epochs are this over the square root of the items that move.
const EPOCHS_AT_ONE_ITEM: f64 = 3400.0;
/// The deviation of random points, as a share of how far they must travel.
const START_SPREAD: f32 = 0.1;
/// A cloud that starts beside another is off it by this share of a random one.
const BESIDE: f32 = 0.1;
/// No bounded distance is above the scale, which is learned from this many times the typical one.
const BOUNDED_REACH: f64 = 2.0;

// Rates, as shares of how far points must travel.
const HYPERBOLIC_RATE: f32 = 0.012;
const VECTOR_RATE: f32 = 0.06;
const CHEBYSHEV_CLOUD_RATE: f32 = 0.08;
/// A cloud's points must be free to pass each other, to change how it is matched.
const CLOUD_RATE: f32 = 0.16;
/// The share of the rate, and the first softness, for clouds that do not start at random.
const WARM_HEAT: f32 = 0.4;
const LAST_SOFTNESS: f32 = 0.005;
const SMOOTHING: Anneal = Anneal(0.3, 0.003);
const HYPERBOLIC_SMOOTHING: Anneal = Anneal(0.03, 0.001);
/// The last [`InUnits::floor`], as a share of the usual distance to the nearest item.
const LAST_FLOOR: f64 = 0.05;

/// Trains models on one set of pairs. Its figures are in the input's units.
pub(super) struct Fitter<'a> {
    pub sampler: Box<dyn Sampler + 'a>,
    /// What the sampler calls 1.
    pub unit: f64,
    pub sizes: Sizes,
    /// This many rows at the start of the table never move.
    pub frozen: usize,
    /// Whether the pairs come in the groups of [`NearAndFar`].
    pub is_grouped: bool,
}

/// How far a run may take the clouds from where they start.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Start {
    /// As far as from random points.
    Free,
    /// The whole has its shape, but no cloud has its own place yet.
    Rough,
    /// The clouds are good already.
    Warm,
}

/// The default length: more pairs in all for a larger graph, but fewer for each node.
pub(super) fn default_epochs(items: usize) -> usize {
    (EPOCHS_AT_ONE_ITEM / (items as f64).sqrt()).clamp(24.0, 300.0) as usize
}

impl Fitter<'_> {
    /// `geometry` with the scale that suits these pairs.
    pub fn scaled(&self, geometry: Geometry) -> Geometry {
        let scale = match geometry.ground {
            _ if geometry.bounded => BOUNDED_REACH * self.sizes.far,
            // This scale is learned, and finds a better optimum from below than from above.
            Ground::Hyperbolic => self.sizes.typical / MOST_TYPICAL,
            _ => self.unit,
        };
        Geometry { scale, ..geometry }
    }

    pub fn random_points(
        &self,
        items: usize,
        geometry: &Geometry,
        seed: u64,
        attempt: u64,
    ) -> Vec<f32> {
        let mut random = random::stream(seed, "start", [attempt, 0]);
        random::normal(
            &mut random,
            items * geometry.numbers(),
            START_SPREAD * self.size(geometry),
        )
    }

    /// For each item, a cloud close to that of a row of `model`, or else a random one.
    pub fn points_beside(
        &self,
        model: &Model,
        rows: impl ExactSizeIterator<Item = Option<usize>>,
        seed: u64,
    ) -> Vec<f32> {
        let geometry = model.geometry();
        let mut points = self.random_points(rows.len(), geometry, seed, 0);
        for (cloud, row) in points.chunks_exact_mut(geometry.numbers()).zip(rows) {
            let beside = row.map(|row| model.cloud(row)).unwrap_or_default();
            for (number, beside) in cloud.iter_mut().zip(beside) {
                *number = beside + BESIDE * *number;
            }
        }
        points
    }

    /// The length that a start and a step are proportional to. Hyperbolic space has its own.
    fn size(&self, geometry: &Geometry) -> f32 {
        match geometry.ground {
            Ground::Hyperbolic => 1.0,
            _ => (self.sizes.far / geometry.scale) as f32,
        }
    }

    fn schedule(&self, geometry: &Geometry, start: Start) -> Schedule {
        let (rate, smoothing) = match (geometry.ground, geometry.points) {
            (Ground::Hyperbolic, _) => (HYPERBOLIC_RATE, HYPERBOLIC_SMOOTHING),
            (_, 1) => (VECTOR_RATE, SMOOTHING),
            (Ground::Chebyshev, _) => (CHEBYSHEV_CLOUD_RATE, SMOOTHING),
            _ => (CLOUD_RATE, SMOOTHING),
        };
        let heat = if start == Start::Free { 1.0 } else { WARM_HEAT };
        // With a hard maximum from the start, coordinates settle on their pairs far too early.
        let softness = Anneal(heat, LAST_SOFTNESS);
        Schedule {
            smoothing,
            softness,
            ..Schedule::new(heat * rate * self.size(geometry), Decay::Cosine)
        }
    }

    /// Pairs to judge a model by. Where pairs are drawn in rounds, they are from one that no run reaches.
    pub fn sample(&mut self, pairs: usize, seed: u64) -> Result<Batch> {
        let (position, random) = (1 << 60, random::stream(seed, "scored", [0, 0]));
        let mut batch = Batch::default();
        self.sampler.prepare(position)?;
        self.sampler.sample(
            Draw {
                pairs,
                position,
                part: 0,
                random,
            },
            &mut batch,
        );
        Ok(batch)
    }

    /// For each pair of `sample` that is apart, the model's distance over the true one, and its weight.
    pub fn ratios(&self, model: &Model, sample: &Batch) -> Result<Vec<(f64, f64)>> {
        let rows: Vec<_> = sample
            .left
            .iter()
            .copied()
            .zip(sample.right.iter().copied())
            .collect();
        let pairs = model
            .row_distances(&rows)?
            .into_iter()
            .zip(&sample.targets)
            .zip(&sample.weights);
        let apart = pairs.filter(|&((_, &target), _)| target > 0.0);
        Ok(apart
            .map(|((distance, &target), &weight)| {
                (distance / (f64::from(target) * self.unit), weight.into())
            })
            .collect())
    }

    /// The weighted mean distortion of the pairs of `sample`.
    pub fn distortion(&self, model: &Model, sample: &Batch) -> Result<f64> {
        let (mut error, mut total) = (0.0, f64::MIN_POSITIVE);
        for (ratio, weight) in self.ratios(model, sample)? {
            error += weight * (ratio - 1.0).abs();
            total += weight;
        }
        Ok(error / total)
    }

    /// A run from the clouds of `model`.
    pub fn plan(&mut self, model: Model, start: Start, epochs: usize) -> Plan<'_> {
        let geometry = *model.geometry();
        let moving = model.len() - self.frozen;
        let step_pairs = (STEP_PAIRS_AN_ITEM * moving).clamp(256, 1 << 16);
        let batching = Batching::new(
            epochs,
            moving as u64 * EPOCH_PAIRS_AN_ITEM,
            step_pairs,
            1,
            geometry.numbers(),
        );
        let Sizes { near, typical, far } = self.sizes;
        let last_floor = LAST_FLOOR * near;
        let first_floor = if start != Start::Warm && far > typical {
            far.max(last_floor)
        } else {
            last_floor
        };
        // A row that moves on fewer pairs has a noisier gradient.
        let share_of_pairs = match self.sampler.moves_right() {
            true => (step_pairs as f32 / (STEP_PAIRS_AN_ITEM * moving) as f32).min(1.0),
            false => 0.5,
        };
        let mut schedule = self.schedule(&geometry, start);
        schedule.rate *= share_of_pairs.sqrt();
        let sampler = InUnits {
            sampler: &mut *self.sampler,
            factor: (self.unit / geometry.scale) as f32,
            floor: Anneal(
                (first_floor / geometry.scale) as f32,
                (last_floor / geometry.scale) as f32,
            ),
            floor_pairs: batching.position(batching.steps(), 0) * 3 / 4,
        };
        let zero = (near / geometry.scale) as f32;
        let mut plan = Plan {
            schedule,
            learn_scale: (geometry.bounded || geometry.ground == Ground::Hyperbolic)
                && self.frozen == 0,
            ..Plan::new(model, sampler, Distortion { zero }, batching, schedule.rate)
        };
        if self.is_grouped {
            plan.loss = Box::new(NearAndFar::new(zero, (typical / near) as f32));
            plan.sharing = Sharing::Owned(EPOCH_ROUNDS);
        }
        plan
    }
}

/// A score that fails or is interrupted must not cost the user a finished model.
pub(super) fn scored<T>(score: Result<T>, run: &Run) -> Option<T> {
    score
        .inspect_err(|error| {
            run.warn(format!(
                "the model is finished, but was not scored: {error}"
            ))
        })
        .ok()
}
