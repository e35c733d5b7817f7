//! The order in which a list is gone through again and again, without holding that order.

use rand::Rng;

use crate::base::random;

/// An endless order of blocks: each pass visits every block once, by another start and stride.
pub(super) struct Walk {
    seed: u64,
    blocks: u64,
    taken: u64,
    /// The next block and the stride, until the pass ends.
    ahead: Option<(u64, u64)>,
}

pub(super) struct Stop {
    pub pass: u64,
    pub block: usize,
    /// A block that is soon to come, for the cache.
    pub coming: usize,
}

impl Walk {
    /// The order after its first `taken` stops.
    pub fn new(seed: u64, blocks: usize, taken: u64) -> Self {
        Self {
            seed,
            blocks: blocks as u64,
            taken,
            ahead: None,
        }
    }

    fn join_pass(&self) -> (u64, u64) {
        let blocks = self.blocks;
        let mut random = random::stream(self.seed, "pass", [self.taken / blocks, 0]);
        let first = random.random_range(0..blocks);
        let mut strides = random.random_range(blocks / 4..=blocks / 2)..;
        let stride = strides
            .find(|&stride| greatest_common_divisor(stride, blocks) == 1)
            .unwrap_or(1);
        ((first + self.taken % blocks * stride) % blocks, stride)
    }
}

impl Iterator for Walk {
    type Item = Stop;

    fn next(&mut self) -> Option<Stop> {
        let (block, stride) = self.ahead.unwrap_or_else(|| self.join_pass());
        let pass = self.taken / self.blocks;
        self.taken += 1;
        let goes_on = self.taken < (pass + 1) * self.blocks;
        self.ahead = goes_on.then_some(((block + stride) % self.blocks, stride));
        Some(Stop {
            pass,
            block: block as usize,
            coming: ((block + 3 * stride) % self.blocks) as usize,
        })
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}
