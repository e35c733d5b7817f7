//! The few items that training compares an item with.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::Ranked;
use crate::base::memory::prefetch;
use crate::base::random::Random;

/// An item's nearest, which training draws in.
const NEIGHBORS: usize = 32;
/// The items that start nearest to it, which may come before a neighbour unless they are pushed back.
pub(super) const RIVALS: usize = 40;
/// The rank of an item that is not in the list.
const UNLISTED_RANK: usize = 300;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Partners {
    /// `[items, NEIGHBORS + RIVALS]`.
    rows: Vec<u32>,
    /// `[items, 2 + RIVALS]`: how many there are of each kind, and the rivals' ranks.
    ranks: Vec<u8>,
}

impl Partners {
    /// Adds the next item of `ranked`.
    pub fn push(&mut self, ranked: &Ranked, rivals: &[u32]) {
        let item = self.len();
        let nearest = &ranked.of(item)[..NEIGHBORS.min(ranked.of(item).len())];
        for (rows, width) in [(nearest, NEIGHBORS), (rivals, RIVALS)] {
            self.rows
                .extend(rows.iter().copied().chain(std::iter::repeat(0)).take(width));
        }
        self.ranks.extend([nearest.len() as u8, rivals.len() as u8]);
        let rank = |&rival: &u32| ranked.rank(item, rival).map_or(u8::MAX, |rank| rank as u8);
        self.ranks.extend(rivals.iter().map(rank));
        self.ranks.resize((item + 1) * (2 + RIVALS), 0);
    }

    pub fn len(&self) -> usize {
        self.ranks.len() / (2 + RIVALS)
    }

    pub fn has_any(&self, item: usize) -> bool {
        self.ranks[item * (2 + RIVALS)] > 0
    }

    pub fn renumber(&mut self, rows: &[u32]) {
        (self.rows.iter_mut()).for_each(|row| *row = rows[*row as usize]);
    }

    pub fn prefetch(&self, item: usize) {
        prefetch(&self.rows[item * (NEIGHBORS + RIVALS)..][..NEIGHBORS + RIVALS]);
        prefetch(&self.ranks[item * (2 + RIVALS)..][..2 + RIVALS]);
    }

    /// A neighbour or a rival of `item`, more often one of the first, and its rank.
    pub fn draw(&self, item: usize, is_rival: bool, random: &mut Random) -> (u32, usize) {
        let rows = &self.rows[item * (NEIGHBORS + RIVALS)..];
        let (counts, ranks) = self.ranks[item * (2 + RIVALS)..].split_at(2);
        let place =
            |share: f32, count: u8| ((share * f32::from(count)) as u8).min(count - 1).into();
        let draw = random.random::<f32>();
        if is_rival && counts[1] > 0 {
            let at: usize = place(draw * draw.sqrt(), counts[1]);
            let is_listed = ranks[at] < u8::MAX;
            let rank = if is_listed {
                ranks[at].into()
            } else {
                UNLISTED_RANK
            };
            return (rows[NEIGHBORS + at], rank);
        }
        let at = place(draw * draw, counts[0]);
        (rows[at], at)
    }
}
