//! Pairs with known distances, and the order in which they are trained on.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::memory::prefetch;
use crate::random;
use crate::train::{Anneal, Batch, Draw, Sampler};

/// A pair of rows, their distance in the model's units, and their weight in the loss.
#[derive(Clone, Copy, Debug, Default)]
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
#[derive(Default)]
pub(super) struct Targets {
    pub list: Vec<Target>,
    pub seed: u64,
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

    /// The first block of a pass, and a stride that visits every block once.
    fn walk(&self, pass: u64, blocks: u64) -> (u64, u64) {
        let mut random = random::stream(self.seed, "pass", [pass, 0]);
        let first = random.random_range(0..blocks);
        let mut strides = random.random_range(blocks / 4..=blocks / 2)..;
        (
            first,
            strides
                .find(|&stride| greatest_common_divisor(stride, blocks) == 1)
                .unwrap_or(1),
        )
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

impl Sampler for Targets {
    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let blocks = self.list.len().div_ceil(BLOCK) as u64;
        let (mut block, mut stride) = (0, 0);
        for taken in draw.position / BLOCK as u64.. {
            if batch.len() >= draw.pairs {
                break;
            }
            if batch.len() == 0 || taken.is_multiple_of(blocks) {
                (block, stride) = self.walk(taken / blocks, blocks);
                block = (block + taken % blocks * stride) % blocks;
            }
            let start = block as usize * BLOCK;
            let coming = ((block + 3 * stride) % blocks) as usize * BLOCK;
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
            block = (block + stride) % blocks;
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

    fn most_touches(&self, step_pairs: usize) -> f32 {
        self.sampler.most_touches(step_pairs)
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
