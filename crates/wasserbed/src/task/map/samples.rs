//! The pairs of training. A group is one item against some of its neighbours and some negatives: items
//! that start near it, and may come before a neighbour unless they are pushed back. Random negatives
//! are too far away to have a gradient.

use rand::Rng;
use serde::{Deserialize, Serialize};
use wasserbed_map::{Map, Neighbors};

use crate::base::memory::prefetch;
use crate::base::random::Random;
use crate::task::independent::GROUP;
use crate::train::{Batch, Draw, Sampler};

const NEIGHBORS: usize = 32;
const NEGATIVES: usize = Map::OVERLAPPING;
const NEIGHBORS_A_GROUP: usize = 3;
/// The rank of an item that is not in the list.
const UNLISTED_RANK: usize = 300;
/// An item's share of its group is in proportion to (rank + offset)⁻².
const RANK_OFFSET: f32 = 8.0;
/// On a large map, groups are drawn among this many items at a time, whose clouds stay in the cache.
const WINDOW: usize = 8192;

/// For each placed item, the rows of the model that it is compared with.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Samples {
    /// `[items, 1 + NEIGHBORS + NEGATIVES]`, its own row first.
    rows: Vec<u32>,
    /// `[items, 2 + NEGATIVES]`: how many there are of each kind, and the negatives' ranks.
    ranks: Vec<u8>,
}

impl Samples {
    const ROWS: usize = 1 + NEIGHBORS + NEGATIVES;
    const RANKS: usize = 2 + NEGATIVES;

    /// Adds an item, if it has a neighbour. `rows` has the row for each number.
    pub fn push(&mut self, own: usize, neighbors: &Neighbors, negatives: &[u32], rows: &[u32]) {
        let nearest = neighbors.first(NEIGHBORS);
        if nearest.is_empty() {
            return;
        }
        self.rows.push(rows[own]);
        for (numbers, width) in [(nearest, NEIGHBORS), (negatives, NEGATIVES)] {
            let listed = numbers.iter().map(|&number| rows[number as usize]);
            self.rows
                .extend(listed.chain(std::iter::repeat(0)).take(width));
        }
        self.ranks
            .extend([nearest.len() as u8, negatives.len() as u8]);
        let rank = |negative| {
            neighbors
                .items
                .iter()
                .position(|item| item == negative)
                .map_or(u8::MAX, |rank| rank as u8)
        };
        self.ranks.extend(
            negatives
                .iter()
                .map(rank)
                .chain(std::iter::repeat(0))
                .take(NEGATIVES),
        );
    }

    pub fn len(&self) -> usize {
        self.rows.len() / Self::ROWS
    }

    fn of(&self, item: usize) -> (&[u32], &[u8]) {
        (
            &self.rows[item * Self::ROWS..][..Self::ROWS],
            &self.ranks[item * Self::RANKS..][..Self::RANKS],
        )
    }

    /// Nearer neighbours, and negatives with more overlap, are drawn more often.
    pub fn push_group(&self, item: usize, random: &mut Random, batch: &mut Batch) {
        let (rows, ranks) = self.of(item);
        let (counts, ranks) = ranks.split_at(2);
        let position =
            |share: f32, count: u8| usize::from(((share * f32::from(count)) as u8).min(count - 1));
        let others: [_; GROUP] = std::array::from_fn(|at| {
            let draw = random.random::<f32>();
            if at < NEIGHBORS_A_GROUP || counts[1] == 0 {
                let rank = position(draw * draw, counts[0]);
                return (rows[1 + rank], rank);
            }
            let at = position(draw * draw.sqrt(), counts[1]);
            (
                rows[1 + NEIGHBORS + at],
                if ranks[at] < u8::MAX {
                    ranks[at].into()
                } else {
                    UNLISTED_RANK
                },
            )
        });
        let odds = others.map(|(_, rank)| (rank as f32 + RANK_OFFSET).powi(-2));
        let total: f32 = odds.iter().sum();
        for ((other, _), odds) in others.into_iter().zip(odds) {
            batch.push(rows[0], other, odds / total);
        }
    }
}

/// The groups of a new map, for items at random in a window that goes round once an epoch.
pub(super) struct Windowed<'a> {
    pub samples: &'a Samples,
    pub epoch_pairs: u64,
}

impl Sampler for Windowed<'_> {
    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        let count = self.samples.len();
        let done = (draw.position % self.epoch_pairs) as f64 / self.epoch_pairs as f64;
        let (first, window) = ((done * count as f64) as usize, WINDOW.min(count) as u32);
        let subject = |_| {
            let item = (first + draw.random.random_range(0..window) as usize) % count;
            let (rows, ranks) = self.samples.of(item);
            prefetch(rows);
            prefetch(ranks);
            item
        };
        for item in Vec::from_iter((0..draw.pairs / GROUP).map(subject)) {
            self.samples.push_group(item, &mut draw.random, batch);
        }
    }
}
