//! Each item's nearest others, and from them an estimate of any other item's rank.

use rand::Rng;
use serde::{Deserialize, Serialize};
use wasserbed_stats::Neighbor;

use crate::Result;
use crate::base::memory::prefetch;
use crate::base::random::Random;
use crate::base::run::Run;
use crate::input::vectors::{Index, View};
use crate::train::Setup;

const NEAREST: usize = 64;
/// Making an index takes about as long as this many exact searches.
const INDEX_QUERIES: usize = 4096;
/// log(rank) is taken as piecewise linear in the distance, through this many knots. The last is the
/// mean distance, at half the items.
const KNOTS: usize = 4;
/// The last segment is extrapolated to this multiple of its length.
const MOST_SHARE: f32 = 1.1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Neighborhoods {
    /// `[items, width]`, nearest first. A row that was not searched for holds its own number.
    rows: Vec<u32>,
    width: usize,
    /// Only this many first rows are anyone's neighbours.
    pub(super) among: usize,
    /// For each item, the distances at the knots.
    distances: Vec<[f32; KNOTS]>,
    log_ranks: [f32; KNOTS],
}

impl Neighborhoods {
    /// Searches the first `among` rows for the neighbours of the rows that move, and of theirs.
    pub fn find(vectors: View, among: usize, setup: &Setup) -> Result<Self> {
        let (items, first, run) = (vectors.len(), setup.frozen(), setup.run);
        let width = (among - 1).clamp(1, NEAREST);
        let ranks = [1, width.isqrt(), width, (among / 2).max(width)];
        let mut found = Self {
            rows: (0..items as u32)
                .flat_map(|row| std::iter::repeat_n(row, width))
                .collect(),
            width,
            among,
            distances: vec![[0.0; KNOTS]; items],
            log_ranks: ranks.map(|rank| (rank as f32).ln()),
        };
        let is_few = first > 0 && (items - first) * width < INDEX_QUERIES;
        let index = match is_few || found.is_independent() {
            true => vectors.exact_index(among),
            false => vectors.index(vectors.len(), run)?,
        };
        let order = index.order();
        let moving = order.iter().copied().filter(|&row| row >= first);
        found.search(&index, moving.chain(among..items), run)?;
        let mut is_reached = vec![false; items];
        (found.rows[first * width..].iter()).for_each(|&row| is_reached[row as usize] = true);
        let reached = order
            .into_iter()
            .filter(|&row| row < first && is_reached[row]);
        found.search(&index, reached, run)?;

        // The mean squared distance from x to a row is |x − mean|² + variance.
        let off_centre = vectors.off_centre(among);
        let squares = off_centre[..among].iter().map(|&square| f64::from(square));
        let variance = (squares.sum::<f64>() / among as f64) as f32;
        for (knots, square) in found.distances.iter_mut().zip(off_centre) {
            knots[KNOTS - 1] = (square + variance).sqrt().max(knots[KNOTS - 2]);
        }
        Ok(found)
    }

    /// Whether new rows are compared with old ones alone.
    pub(super) fn is_independent(&self) -> bool {
        self.among < self.distances.len()
    }

    fn search(
        &mut self,
        index: &Index,
        rows: impl Iterator<Item = usize>,
        run: &Run,
    ) -> Result<()> {
        let width = self.width;
        let digest = |row: usize, answer: Vec<Neighbor>| {
            let knots = [1, width.isqrt(), width].map(|rank| {
                let found = answer.get(rank - 1).or(answer.last());
                found.map_or(0.0, |neighbor| neighbor.squared_distance.sqrt())
            });
            // A short answer is repeated to fill the row.
            let rows = answer
                .iter()
                .cycle()
                .take(width)
                .map(|neighbor| neighbor.row);
            (row, Vec::from_iter(rows), knots)
        };
        index.search(&Vec::from_iter(rows), width, run, digest, |answers| {
            for (row, rows, knots) in answers {
                self.rows[row * width..][..rows.len()].copy_from_slice(&rows);
                self.distances[row][..knots.len()].copy_from_slice(&knots);
            }
        })
    }

    /// An item's neighbours, nearest first.
    pub fn of(&self, row: u32) -> &[u32] {
        &self.rows[row as usize * self.width..][..self.width]
    }

    /// A neighbour at random, more often one of the nearest. It is prefetched, and not read.
    pub fn near(&self, row: u32, random: &mut Random) -> &u32 {
        let place = random.random::<f32>().powi(2) * self.width as f32;
        self.fetch(row, (place as usize).min(self.width - 1))
    }

    /// The same with even chances.
    pub fn any_of(&self, row: u32, random: &mut Random) -> &u32 {
        self.fetch(row, random.random_range(0..self.width as u32) as usize)
    }

    fn fetch(&self, row: u32, place: usize) -> &u32 {
        let neighbor = &self.of(row)[place];
        prefetch(std::slice::from_ref(neighbor));
        neighbor
    }

    /// About the logarithm of the rank that an item at this distance has among those of `row`.
    pub fn log_rank(&self, row: u32, distance: f32) -> f32 {
        let (knots, ranks) = (&self.distances[row as usize], &self.log_ranks);
        let upper = (1..KNOTS - 1)
            .find(|&knot| distance <= knots[knot])
            .unwrap_or(KNOTS - 1);
        let share = (distance - knots[upper - 1])
            / (knots[upper] - knots[upper - 1]).max(f32::MIN_POSITIVE);
        // Infinite distances give NaN, which `min` drops.
        let share = if share < 0.0 {
            0.0
        } else {
            share.min(MOST_SHARE)
        };
        ranks[upper - 1] + (ranks[upper] - ranks[upper - 1]) * share
    }
}
