//! Training new items so that none depends on the others.

use crate::base::random::{self, Random};
use crate::train::{Batch, Batching, Draw, Sampler};

/// The pairs of a group, which all have one item on the left.
pub(super) const GROUP: usize = 8;
pub(super) const EPOCH_PAIRS_AN_ITEM: usize = 100;

/// Each step has one group for every new item, all drawn from the same random stream, and only the
/// left rows move.
pub(super) struct Independent<F> {
    /// Pushes the group of the new item with this number, or returns `false` if it has none.
    group: F,
    items: usize,
    pub batching: Batching,
    seed: u64,
}

impl<F: Fn(usize, &mut Random, &mut Batch) -> bool> Independent<F> {
    pub fn new(items: usize, epochs: usize, seed: u64, group: F) -> Self {
        let steps = EPOCH_PAIRS_AN_ITEM.div_ceil(GROUP) as u64;
        let batching = Batching::of_whole_steps(epochs, steps, items, GROUP);
        Self {
            group,
            items,
            batching,
            seed,
        }
    }
}

impl<F: Fn(usize, &mut Random, &mut Batch) -> bool + Send + Sync> Sampler for Independent<F> {
    fn moves_right(&self) -> bool {
        false
    }

    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let step_pairs = self.batching.step_pairs() as u64;
        let random = random::stream(self.seed, "placing", [draw.position / step_pairs, 0]);
        let first = (draw.position % step_pairs) as usize / GROUP;
        for item in first..first + draw.pairs / GROUP {
            let is_real = item < self.items && (self.group)(item, &mut random.clone(), batch);
            if !is_real {
                (0..GROUP).for_each(|_| batch.push(0, 0, 1.0 / GROUP as f32));
            }
            batch.weights.extend([f32::from(is_real); GROUP]);
        }
    }
}
