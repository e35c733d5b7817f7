//! A group is one item against some of its neighbours and some of its rivals, which may come before
//! a neighbour unless they are pushed back. Random negatives are too far away to have a gradient.

use rand::Rng;

use super::Start;
use crate::base::random::Random;
use crate::task::independent::GROUP;
use crate::train::{Batch, Draw, Sampler};

const NEIGHBORS_A_GROUP: usize = 3;
/// An item's share of its group is in proportion to (rank + offset)^-power.
const RANK_OFFSET: f32 = 8.0;
const RANK_POWER: i32 = 2;
/// On a large map, groups are drawn among this many items at a time, whose clouds stay in the cache.
const WINDOW: usize = 8192;

/// Pushes a group for the item at `row`, which is number `item` of `start` and has a neighbour.
pub(super) fn push_group(
    start: &Start,
    item: usize,
    row: u32,
    random: &mut Random,
    batch: &mut Batch,
) {
    let others: [_; GROUP] =
        std::array::from_fn(|at| start.partners.draw(item, at >= NEIGHBORS_A_GROUP, random));
    let odds = others.map(|(_, rank)| (rank as f32 + RANK_OFFSET).powi(-RANK_POWER));
    let total: f32 = odds.iter().sum();
    for ((other, _), odds) in others.into_iter().zip(odds) {
        batch.push(row, other, odds / total);
    }
}

/// The groups of a new map, for items at random in a window that goes round once an epoch.
pub(super) struct Groups<'a> {
    start: &'a Start,
    subjects: Vec<u32>,
    epoch_pairs: u64,
}

impl<'a> Groups<'a> {
    pub fn new(start: &'a Start, epoch_pairs: u64) -> Self {
        let items = 0..start.order.len() as u32;
        Self {
            start,
            subjects: items
                .filter(|&item| start.partners.has_any(item as usize))
                .collect(),
            epoch_pairs,
        }
    }
}

impl Sampler for Groups<'_> {
    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        let (start, count) = (self.start, self.subjects.len());
        let done = (draw.position % self.epoch_pairs) as f64 / self.epoch_pairs as f64;
        let (first, window) = ((done * count as f64) as usize, WINDOW.min(count) as u32);
        let subject = |_| {
            let item =
                self.subjects[(first + draw.random.random_range(0..window) as usize) % count];
            start.partners.prefetch(item as usize);
            item as usize
        };
        for item in Vec::from_iter((0..draw.pairs / GROUP).map(subject)) {
            push_group(start, item, start.order[item], &mut draw.random, batch);
        }
    }
}
