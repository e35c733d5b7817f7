//! A new order for each pass over a list, which needs no memory.

use rand::Rng;

use crate::base::random;

/// Items are taken this many in a row, so that memory is read in whole cache lines.
pub(super) const BLOCK: usize = 16;

pub(super) struct Visit {
    pub pass: u64,
    pub block: usize,
    /// A block that is soon to come, for prefetching.
    pub coming: usize,
}

/// Endless passes over the blocks of `items` items, from visit number `skipped` on. Visit i of a pass
/// is to block (first + i stride) mod blocks, for a random stride that is coprime to their number.
pub(super) fn visits(seed: u64, items: usize, skipped: u64) -> impl Iterator<Item = Visit> {
    let blocks = items.div_ceil(BLOCK) as u64;
    (skipped / blocks..).flat_map(move |pass| {
        let mut random = random::stream(seed, "pass", [pass, 0]);
        let first = random.random_range(0..blocks);
        let mut strides = random.random_range(blocks / 4..=blocks / 2)..;
        let stride = strides.find(|&each| gcd(each, blocks) == 1).unwrap_or(1);
        (skipped.saturating_sub(pass * blocks)..blocks).map(move |at| Visit {
            pass,
            block: ((first + at * stride) % blocks) as usize,
            coming: ((first + (at + 3) * stride) % blocks) as usize,
        })
    })
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
