use crate::Result;
use crate::base::random::Random;

/// The pairs of one shard of a step.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Each pair's first row.
    pub left: Vec<u32>,
    /// Each pair's second row.
    pub right: Vec<u32>,
    /// What the [`Loss`](super::Loss) compares each distance with.
    pub targets: Vec<f32>,
    /// Each pair's weight in the loss; empty if all are 1.
    pub weights: Vec<f32>,
}

impl Batch {
    /// Adds a pair.
    pub fn push(&mut self, left: u32, right: u32, target: f32) {
        self.left.push(left);
        self.right.push(right);
        self.targets.push(target);
    }

    pub(crate) fn len(&self) -> usize {
        self.left.len()
    }

    pub(crate) fn clear(&mut self) {
        self.left.clear();
        self.right.clear();
        self.targets.clear();
        self.weights.clear();
    }
}

/// Which pairs a sampler is asked for.
#[derive(Debug)]
pub struct Draw {
    /// The number of pairs.
    pub pairs: usize,
    /// How many pairs the run, or its `part`, has drawn before these.
    pub position: u64,
    /// After [`Sampler::divide`], the run of rows that the left rows must be from. Otherwise 0.
    pub part: usize,
    /// A stream that depends on the seed, the step and the shard alone.
    pub random: Random,
}

/// A task's pairs. They depend on the [`Draw`] alone, so a run is the same on any number of
/// threads, and can resume at any step.
pub trait Sampler: Send + Sync {
    /// Called before each step with its first position, to renew what is too large to hold for a
    /// whole run. What it leaves must depend on that position alone.
    fn prepare(&mut self, _position: u64) -> Result<()> {
        Ok(())
    }

    /// Whether a pair's gradient goes to its right row too, and not to its left one alone.
    fn moves_right(&self) -> bool {
        true
    }

    /// For [`Sharing::Owned`](super::Sharing::Owned): cuts the table into `parts` runs of rows that
    /// are on the left about equally often. Returns each one's first row and the table's end, or
    /// `None` if it cannot.
    fn divide(&mut self, _parts: usize) -> Option<Vec<usize>> {
        None
    }

    /// Pushes `draw.pairs` pairs onto an empty batch.
    fn sample(&self, draw: Draw, batch: &mut Batch);
}

/// How a run is cut into epochs, steps and shards. The number of threads has no part in it.
#[derive(Clone, Copy, Debug)]
pub struct Batching {
    pub(crate) epochs: usize,
    pub(crate) epoch_steps: u64,
    pub(crate) shards: usize,
    pub(crate) shard_pairs: usize,
}

impl Batching {
    /// A shard's gradients stay in the second-level cache.
    const SHARD_NUMBERS: usize = 1 << 14;
    const WIDEST_SIMD: usize = 16;

    /// Steps of about `step_pairs` pairs, in whole groups of `group`, for clouds of `numbers` numbers.
    pub fn new(
        epochs: usize,
        epoch_pairs: u64,
        step_pairs: usize,
        group: usize,
        numbers: usize,
    ) -> Self {
        let (epochs, group, numbers) = (epochs.max(1), group.max(1), numbers.max(1));
        let shard_pairs = (step_pairs / 8).min(Self::SHARD_NUMBERS / numbers).max(64);
        let shard_pairs =
            (shard_pairs / (group * Self::WIDEST_SIMD)).max(1) * group * Self::WIDEST_SIMD;
        // An even number keeps two cores busy to the end of a step.
        let shards = (step_pairs / shard_pairs).max(1).next_multiple_of(2);
        let epoch_steps = epoch_pairs.div_ceil((shards * shard_pairs) as u64).max(1);
        Self {
            epochs,
            epoch_steps,
            shards,
            shard_pairs,
        }
    }

    /// Steps that each have a group of `group` pairs for every one of `items`, and then padding.
    pub(crate) fn of_whole_steps(
        epochs: usize,
        epoch_steps: u64,
        items: usize,
        group: usize,
    ) -> Self {
        const GROUPS_A_SHARD: usize = 8;
        Self {
            epochs,
            epoch_steps,
            shards: items.div_ceil(GROUPS_A_SHARD),
            shard_pairs: group * items.min(GROUPS_A_SHARD),
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.epoch_steps * self.epochs as u64
    }

    pub(crate) fn step_pairs(&self) -> usize {
        self.shards * self.shard_pairs
    }

    pub(crate) fn position(&self, step: u64, shard: usize) -> u64 {
        (step * self.shards as u64 + shard as u64) * self.shard_pairs as u64
    }

    pub(crate) fn draw(&self, seed: u64, step: u64, shard: usize) -> Draw {
        let random = crate::base::random::stream(seed, "pairs", [step, shard as u64]);
        Draw {
            pairs: self.shard_pairs,
            position: self.position(step, shard),
            part: 0,
            random,
        }
    }

    /// The same where the shards of all steps go to `parts` parts in turn.
    pub(crate) fn draw_in_parts(&self, seed: u64, step: u64, shard: usize, parts: usize) -> Draw {
        let (turn, parts) = (step * self.shards as u64 + shard as u64, parts as u64);
        Draw {
            position: turn / parts * self.shard_pairs as u64,
            part: (turn % parts) as usize,
            ..self.draw(seed, step, shard)
        }
    }
}
