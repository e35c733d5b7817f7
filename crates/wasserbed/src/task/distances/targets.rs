//! Pairs with known distances, and the order in which they are trained on.

use rand::seq::SliceRandom;

use super::walk::Walk;
use crate::base::memory::prefetch;
use crate::base::random;
use crate::train::{Anneal, Batch, Draw, Sampler};

/// A pair of rows, their distance in the model's units, and their weight in the loss.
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

/// A list of targets that is gone through again and again, each time in another order.
pub(super) struct Targets {
    list: Vec<Target>,
    seed: u64,
}

/// Targets are taken this many in a row, so that memory is read in whole cache lines.
const BLOCK: usize = 16;

impl Targets {
    /// A near pair's slope is large, so in a uniform sample the few near pairs make most of the
    /// noise. They are listed several times with less weight, which leaves the mean loss as it is.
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

impl Sampler for Targets {
    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let blocks = self.list.len().div_ceil(BLOCK);
        let walk = Walk::new(self.seed, blocks, draw.position / BLOCK as u64);
        for stop in walk.take(draw.pairs.div_ceil(BLOCK)) {
            let (start, coming) = (stop.block * BLOCK, stop.coming * BLOCK);
            prefetch(self.list.get(coming..coming + BLOCK).unwrap_or_default());
            match self.list.get(start..start + BLOCK) {
                Some(targets) => append(batch, targets.iter()),
                None => append(
                    batch,
                    self.list[start..]
                        .iter()
                        .chain(self.list.iter().cycle())
                        .take(BLOCK),
                ),
            }
        }
    }
}

pub(super) fn append<'a>(batch: &mut Batch, targets: impl Iterator<Item = &'a Target> + Clone) {
    batch.left.extend(targets.clone().map(|target| target.left));
    batch
        .right
        .extend(targets.clone().map(|target| target.right));
    batch
        .targets
        .extend(targets.clone().map(|target| target.distance));
    batch.weights.extend(targets.map(|target| target.weight));
}

/// A sampler as one run sees it: in that run's units, and with its nearest pairs held back.
pub(super) struct InUnits<'a> {
    pub sampler: &'a mut dyn Sampler,
    /// Multiplies every distance.
    pub factor: f32,
    /// A pair nearer than this pulls no harder than one at this distance. Otherwise the pairs inside
    /// tight clusters would drown out those between them, and one near-duplicate all the rest.
    pub floor: Anneal,
    /// The floor reaches its last value at this position.
    pub floor_pairs: u64,
}

impl Sampler for InUnits<'_> {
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
        let floor = self
            .floor
            .at((draw.position as f32 / self.floor_pairs as f32).min(1.0));
        self.sampler.sample(draw, batch);
        for (distance, weight) in batch.targets.iter_mut().zip(&mut batch.weights) {
            *distance *= self.factor;
            *weight *= if *distance > 0.0 {
                (*distance / floor).min(1.0)
            } else {
                1.0
            };
        }
    }
}
