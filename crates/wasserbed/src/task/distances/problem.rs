//! The pairs of a fit to distances, and the start, rates and length of a run on them.

use serde::{Deserialize, Serialize};

use super::high_p;
use super::scales::Scales;
use super::targets::{Rescaled, Target, TargetList};
use crate::base::random;
use crate::task::related::{self, STEP_PAIRS_AN_ITEM};
use crate::train::loss::{Distortion, NearAndFar};
use crate::train::{Anneal, Batch, Candidate, Decay, Draw, Plan, Sampler, Sharing};
use crate::{Geometry, Ground, Model, Result};

/// The typical distance is at most this many units, which keeps cost / reg where `f32` can solve it.
pub(super) const MOST_TYPICAL: f64 = 20.0;
/// How often several machines exchange their rows in an epoch.
const EPOCH_ROUNDS: u64 = 4;
/// The standard deviation of random points, as a share of [`Problem::reach`].
const START_SPREAD: f32 = 0.1;
/// A cloud that starts beside another is that one plus this share of a random one.
const JITTER: f32 = 0.1;
/// No bounded distance is above the scale, which starts at this many times [`Scales::far`].
const BOUNDED_SCALE: f64 = 2.0;

// Learning rates, as shares of the reach.
const HYPERBOLIC_RATE: f32 = 0.012;
const VECTOR_RATE: f32 = 0.06;
const CHEBYSHEV_CLOUD_RATE: f32 = 0.08;
/// High enough for a cloud's points to pass each other, which changes how they are matched.
const CLOUD_RATE: f32 = 0.16;
/// The factor on the rate, and the first softness, for clouds that do not start at random.
const WARM_FACTOR: f32 = 0.4;
const LAST_SOFTNESS: f32 = 0.005;
const SMOOTHING: Anneal = Anneal(0.3, 0.003);
const HYPERBOLIC_SMOOTHING: Anneal = Anneal(0.03, 0.001);
/// The last [`Rescaled::floor`], as a share of [`Scales::near`].
const LAST_FLOOR: f64 = 0.05;

/// One set of pairs, on which any number of models can be trained.
pub(super) struct Problem<'a> {
    pub sampler: Box<dyn Sampler + 'a>,
    /// The length in the input that the sampler calls 1.
    pub unit: f64,
    pub scales: Scales,
    /// Whether the pairs come in the groups of [`NearAndFar`].
    pub is_grouped: bool,
}

/// How good the first clouds are.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Start {
    /// They are trained as if they were random.
    Cold,
    /// The global layout is right, and the local one is not.
    Coarse,
    /// They fit already.
    Warm,
}

/// The first clouds, which may have taken many trials.
#[derive(Serialize, Deserialize)]
pub(in crate::task) struct Initial {
    pub(super) geometry: Geometry,
    pub(super) points: Vec<f32>,
    pub(super) start: Start,
    pub(super) candidates: Option<Vec<Candidate>>,
}

impl Initial {
    pub(super) fn new(geometry: Geometry, points: Vec<f32>, start: Start) -> Self {
        Self {
            geometry,
            points,
            start,
            candidates: None,
        }
    }
}

/// More pairs in all for a larger graph, but fewer for each item that moves.
pub(super) fn default_epochs(items: usize) -> usize {
    (3400.0 / (items as f64).sqrt()).clamp(24.0, 300.0) as usize
}

impl Problem<'_> {
    /// Of pairs that are all held.
    pub fn listed(list: Vec<Target>, unit: f64, scales: Scales, seed: u64) -> Self {
        let mean = (scales.typical / unit) as f32;
        Self {
            sampler: Box::new(TargetList::shuffled(list, mean, seed)),
            unit,
            scales,
            is_grouped: false,
        }
    }

    /// `geometry` with the scale that suits these pairs.
    pub fn scaled(&self, geometry: Geometry) -> Geometry {
        let scale = match geometry.ground {
            _ if geometry.bounded => BOUNDED_SCALE * self.scales.far,
            // This scale is learned, and finds a better optimum from below than from above.
            Ground::Hyperbolic => self.scales.typical / MOST_TYPICAL,
            _ => self.unit,
        };
        Geometry { scale, ..geometry }
    }

    /// How far points must move from a random start, in the model's units.
    pub fn reach(&self, geometry: &Geometry) -> f32 {
        match geometry.ground {
            Ground::Hyperbolic => 1.0,
            _ => (self.scales.far / geometry.scale) as f32,
        }
    }

    fn noise(&self, items: usize, shape: &Geometry, seed: u64, trial: u64) -> Vec<f32> {
        let random = &mut random::stream(seed, "start", [trial, 0]);
        let spread = START_SPREAD * self.reach(shape);
        random::normal(random, items * shape.numbers(), spread)
    }

    pub fn random_points(&self, items: usize, shape: &Geometry, seed: u64, trial: u64) -> Vec<f32> {
        let mut points = self.noise(items, shape, seed, trial);
        let centre = high_p::centre(shape, self.reach(shape));
        (points.iter_mut().zip(centre.iter().cycle())).for_each(|(number, at)| *number += at);
        points
    }

    /// For each item, a cloud close to that of its row in `known`, or a random one if it has no row.
    pub fn points_beside(
        &self,
        known: &[f32],
        geometry: &Geometry,
        rows: &[Option<usize>],
        seed: u64,
    ) -> Vec<f32> {
        let numbers = geometry.numbers();
        let centre = high_p::centre(geometry, self.reach(geometry));
        let mut points = self.noise(rows.len(), geometry, seed, 0);
        for (cloud, row) in points.chunks_exact_mut(numbers).zip(rows) {
            let (beside, share) = match row {
                Some(row) => (&known[row * numbers..], JITTER),
                None => (&centre[..], 1.0),
            };
            for (number, beside) in cloud.iter_mut().zip(beside) {
                *number = beside + share * *number;
            }
        }
        points
    }

    /// Pairs to score a model on, from a position that no run reaches.
    pub fn sample(&mut self, pairs: usize, seed: u64) -> Result<Vec<Target>> {
        let draw = Draw {
            pairs,
            position: 1 << 60,
            part: 0,
            random: random::stream(seed, "scored", [0, 0]),
        };
        let mut batch = Batch::default();
        self.sampler.prepare(draw.position)?;
        self.sampler.sample(draw, &mut batch);
        let target = |at: usize| Target {
            weight: batch.weights[at],
            ..Target::new(batch.left[at], batch.right[at], batch.targets[at].into())
        };
        Ok((0..batch.len()).map(target).collect())
    }

    /// `(W / d, weight)` for each of the pairs with d above 0.
    pub fn ratios(&self, model: &Model, pairs: &[Target]) -> Result<Vec<(f64, f64)>> {
        let rows = Vec::from_iter(pairs.iter().map(|pair| (pair.left, pair.right)));
        let truth = |pair: &Target| f64::from(pair.distance) * self.unit;
        Ok((pairs.iter().zip(model.row_distances(&rows)?))
            .filter(|(pair, _)| pair.distance > 0.0)
            .map(|(pair, found)| (found / truth(pair), pair.weight.into()))
            .collect())
    }

    /// The weighted mean of |W / d - 1|.
    pub fn distortion(&self, model: &Model, pairs: &[Target]) -> Result<f64> {
        let (mut error, mut total) = (0.0, f64::MIN_POSITIVE);
        for (ratio, weight) in self.ratios(model, pairs)? {
            error += weight * (ratio - 1.0).abs();
            total += weight;
        }
        Ok(error / total)
    }

    /// A run from the clouds of `model`, of which the first `frozen` never move.
    pub fn plan(&mut self, model: Model, frozen: usize, start: Start, epochs: usize) -> Plan<'_> {
        let (geometry, moving) = (*model.geometry(), model.len() - frozen);
        let batching = related::batching(epochs, moving, 1, &geometry);
        let (rate, smoothing) = match (geometry.ground, geometry.points) {
            (Ground::Hyperbolic, _) => (HYPERBOLIC_RATE, HYPERBOLIC_SMOOTHING),
            (_, 1) => (VECTOR_RATE, SMOOTHING),
            (Ground::Chebyshev, _) => (CHEBYSHEV_CLOUD_RATE, SMOOTHING),
            _ => (CLOUD_RATE, SMOOTHING),
        };
        let factor = match start {
            Start::Cold => 1.0,
            _ => WARM_FACTOR,
        };
        // A row that moves on fewer pairs a step has a noisier gradient.
        let full_step = (STEP_PAIRS_AN_ITEM * moving) as f32;
        let share_of_pairs = match self.sampler.moves_right() {
            true => (related::step_pairs(moving) as f32 / full_step).min(1.0),
            false => 0.5,
        };
        let rate = factor * rate * self.reach(&geometry) * share_of_pairs.sqrt();

        let Scales { near, typical, far } = self.scales;
        let in_units = |length: f64| (length / geometry.scale) as f32;
        let last_floor = LAST_FLOOR * near;
        let first_floor = match start != Start::Warm && far > typical {
            true => far.max(last_floor),
            false => last_floor,
        };
        let sampler = Rescaled {
            sampler: &mut *self.sampler,
            factor: in_units(self.unit),
            floor: Anneal(in_units(first_floor), in_units(last_floor)),
            floor_pairs: batching.position(batching.steps(), 0) * 3 / 4,
        };
        let zero = in_units(near);
        let mut plan = Plan::new(model, sampler, Distortion { zero }, batching, rate);
        (plan.schedule.decay, plan.schedule.smoothing) = (Decay::Cosine, smoothing);
        // With a hard maximum from the start, Chebyshev coordinates stick in local minima.
        plan.schedule.softness = Anneal(factor, LAST_SOFTNESS);
        plan.schedule.p = high_p::schedule(&geometry, start == Start::Warm);
        let is_curved = geometry.bounded || geometry.ground == Ground::Hyperbolic;
        plan.learn_scale = is_curved && frozen == 0;
        if self.is_grouped {
            plan.loss = Box::new(NearAndFar::new(zero, (typical / near) as f32));
            plan.sharing = Sharing::Owned(EPOCH_ROUNDS);
        }
        plan
    }
}
