//! Pairs with known distances, and the order in which they are trained on.

use rand::seq::SliceRandom;

use super::block_order::{BLOCK, visits};
use crate::base::memory::prefetch;
use crate::base::random;
use crate::train::{Anneal, Batch, Draw, Sampler};

/// A pair of rows, their distance in the sampler's unit, and their weight in the loss.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Target {
    pub left: u32,
    pub right: u32,
    pub distance: f32,
    pub weight: f32,
}

impl Target {
    pub fn new(left: u32, right: u32, distance: f64) -> Self {
        Self {
            left,
            right,
            distance: distance as f32,
            weight: 1.0,
        }
    }
}

/// Samples without replacement from a list.
pub(super) struct TargetList {
    list: Vec<Target>,
    seed: u64,
}

impl TargetList {
    /// Importance sampling: a pair's gradient goes as 1 / d, so it is listed about 0.7 `mean` / d
    /// times, with its weight divided among the copies. The mean loss stays, and its variance falls.
    pub fn shuffled(mut list: Vec<Target>, mean: f32, seed: u64) -> Self {
        for at in 0..list.len() {
            let copies = (0.7 * mean / list[at].distance).round().clamp(1.0, 16.0);
            if list[at].distance > 0.0 && copies > 1.0 {
                list[at].weight /= copies;
                list.extend(std::iter::repeat_n(list[at], copies as usize - 1));
            }
        }
        list.shuffle(&mut random::stream(seed, "shuffle", [0, 0]));
        Self { list, seed }
    }
}

impl Sampler for TargetList {
    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let list = &self.list;
        let visits = visits(self.seed, list.len(), draw.position / BLOCK as u64);
        for visit in visits.take(draw.pairs.div_ceil(BLOCK)) {
            let (start, coming) = (visit.block * BLOCK, visit.coming * BLOCK);
            prefetch(list.get(coming..coming + BLOCK).unwrap_or_default());
            match list.get(start..start + BLOCK) {
                Some(block) => append(batch, block.iter()),
                None => {
                    let wrapped = list[start..].iter().chain(list.iter().cycle());
                    append(batch, wrapped.take(BLOCK));
                }
            }
        }
    }
}

fn append<'a>(batch: &mut Batch, pairs: impl Iterator<Item = &'a Target> + Clone) {
    batch.left.extend(pairs.clone().map(|pair| pair.left));
    batch.right.extend(pairs.clone().map(|pair| pair.right));
    (batch.targets).extend(pairs.clone().map(|pair| pair.distance));
    batch.weights.extend(pairs.map(|pair| pair.weight));
}

/// A sampler in the units of one run, with each pair's weight multiplied by min(1, d / floor).
pub(super) struct Rescaled<'a> {
    pub sampler: &'a mut dyn Sampler,
    /// Multiplies every distance.
    pub factor: f32,
    /// Bounds the gradient by 1 / floor. Otherwise the pairs inside tight clusters would outweigh
    /// those between them, and one near-duplicate all the rest.
    pub floor: Anneal,
    /// The floor reaches its last value at this position.
    pub floor_pairs: u64,
}

impl Sampler for Rescaled<'_> {
    fn prepare(&mut self, position: u64) -> crate::Result<()> {
        self.sampler.prepare(position)
    }

    fn moves_right(&self) -> bool {
        self.sampler.moves_right()
    }

    fn divide(&mut self, parts: usize) -> Option<Vec<usize>> {
        let cuts = self.sampler.divide(parts)?;
        self.floor_pairs /= parts as u64;
        Some(cuts)
    }

    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let done = (draw.position as f32 / self.floor_pairs as f32).min(1.0);
        let floor = self.floor.at(done);
        self.sampler.sample(draw, batch);
        for (distance, weight) in batch.targets.iter_mut().zip(&mut batch.weights) {
            *distance *= self.factor;
            let share = (*distance / floor).min(1.0);
            *weight *= if *distance > 0.0 { share } else { 1.0 };
        }
    }
}
