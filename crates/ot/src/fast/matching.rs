//! Exact transport between clouds of one size and equal masses, which is a matching.
//!
//! Each pair's distances are divided by a unit of its own before the power, so that any `p` stays
//! within `f32`. The unit is a lower bound on the longest move of every matching, so the cheapest
//! costs at least 1 in all.

use fearless_simd::prelude::*;

use super::assignment::Assignment;
use super::lanes::{Lanes, vectorized};
use super::transpose::scatter;
use crate::{Settings, Shape};

/// Costs are held within 2 to these powers: below is nothing, and above is too dear to be used.
const CHEAPEST: f32 = -60.0;
const DEAREST: f32 = 90.0;
/// Likewise a move's share of a result. An optimiser squares it, and subnormal numbers are slow.
const LEAST_SHARE: f32 = -32.0;
const LEAST_UNIT: f32 = 1e-18;
/// The unit rises by 2^(`DEAREST` / p) at a time, which beyond this takes too long.
const MOST_P: f64 = 1024.0;

/// Whether equal masses are matched here. One or two points have closed forms, but need `d^p` itself.
pub fn suits(settings: &Settings, shape: Shape) -> bool {
    let is_closed = shape.left <= 2 && settings.p <= 2.0;
    settings.reg == 0.0 && shape.left == shape.right && settings.p <= MOST_P && !is_closed
}

/// The matchings of one group.
pub struct Matching<V> {
    size: usize,
    cost: Vec<V>,
    column_least: Vec<V>,
    /// The costs, one pair after another.
    by_pair: Vec<f32>,
    assignment: Assignment,
    /// Each column's row, and the length of that move.
    rows: Vec<V>,
    moves: Vec<V>,
    shares: Vec<V>,
}

impl<V: Lanes> Matching<V> {
    pub fn new(isa: V::Isa, size: usize) -> Self {
        let zeros = |len: usize| vec![V::splat(isa, 0.0); len];
        Self {
            size,
            cost: zeros(size * size),
            column_least: zeros(size),
            by_pair: vec![0.0; (size * size + 1) * V::LEN],
            assignment: Assignment::new::<V>(size),
            rows: zeros(size),
            moves: zeros(size),
            shares: zeros(size),
        }
    }

    /// A number that is at most `W`: the row minima of the cost, plus the column minima of the rest.
    pub fn lower_bound(&mut self, distances: &[V], p: f32) -> V {
        vectorized!(distances[0].token(), {
            let (unit, _) = self.match_nearest(distances);
            let total = self.reduce(distances, unit, p);
            unit * (total / self.size as f32).power(1.0 / p)
        })
    }

    /// Matches the lanes whose bits are set, whose `distances` must be finite, and returns `W`.
    pub fn solve(&mut self, distances: &[V], p: f32, mut lanes: u64) -> V {
        vectorized!(distances[0].token(), {
            let (size, longest_held) = (self.size, (DEAREST / p).exp2());
            let (mut unit, is_matched) = self.match_nearest(distances);
            lanes &= !is_matched.to_bitmask();
            while lanes != 0 {
                self.reduce(distances, unit, p);
                let by_pair = &mut self.by_pair[..size * size * V::LEN];
                scatter(unit.token(), &self.cost, by_pair);
                for lane in (0..V::LEN).filter(|lane| lanes >> lane & 1 == 1) {
                    let cost = &self.by_pair[lane * size * size..];
                    let rows = self.assignment.solve::<V>(unit.token(), cost);
                    for (column, &row) in rows.iter().enumerate() {
                        self.rows[column][lane] = row as f32;
                        self.moves[column][lane] = distances[row as usize * size + column][lane];
                    }
                }
                // If the cheapest matching has an entry that was held down, all are as dear as that.
                unit *= longest_held;
                lanes &= self.longest_move().simd_gt(unit).to_bitmask();
            }
            let (longest, mut total) = (self.longest_move(), unit.all(0.0));
            self.set_shares(longest, p);
            for &share in &self.shares {
                total += share;
            }
            longest * (total / size as f32).power(1.0 / p)
        })
    }

    /// Writes the derivative of `W` by each distance `d`: the plan times `(d / W)^(p - 1)`.
    pub fn differentiate(&mut self, distance: V, p: f32, matrix: &mut [V]) {
        vectorized!(distance.token(), {
            self.set_shares(distance, p - 1.0);
            let (mass, zero) = (1.0 / self.size as f32, distance.all(0.0));
            self.shares.iter_mut().for_each(|share| *share *= mass);
            for (at, entries) in matrix.chunks_exact_mut(self.size).enumerate() {
                for ((entry, &row), &share) in entries.iter_mut().zip(&self.rows).zip(&self.shares)
                {
                    *entry = row.simd_eq(at as f32).select(share, zero);
                }
            }
        })
    }

    /// Writes the plan.
    pub fn plan(&mut self, matrix: &mut [V]) {
        self.differentiate(self.moves[0], 1.0, matrix);
    }

    /// Sets each move's `(length / whole)^exponent`.
    fn set_shares(&mut self, whole: V, exponent: f32) {
        vectorized!(whole.token(), {
            if exponent == 0.0 {
                return self.shares.fill(whole.all(1.0));
            }
            let (whole, least) = (whole.max(LEAST_UNIT), (LEAST_SHARE / exponent).exp2());
            for (share, &length) in self.shares.iter_mut().zip(&self.moves) {
                *share = (length / whole).max(least);
            }
            V::raise(&mut self.shares, exponent);
        })
    }

    #[inline(always)]
    fn longest_move(&self) -> V {
        let mut longest = self.moves[0];
        for &length in &self.moves {
            longest = longest.larger(length);
        }
        longest
    }

    /// Gives each column its nearest row. Returns the farthest that a point of either cloud is from
    /// its nearest, and the lanes in which no row was given twice: those are solved, for any `p`.
    fn match_nearest(&mut self, distances: &[V]) -> (V, V::Mask) {
        vectorized!(distances[0].token(), {
            let mut unit = distances[0].all(LEAST_UNIT);
            self.moves.fill(unit.all(f32::INFINITY));
            self.rows.fill(unit.all(0.0));
            for (at, entries) in distances.chunks_exact(self.size).enumerate() {
                let (mut least, at) = (entries[0], unit.all(at as f32));
                for ((row, length), &entry) in
                    self.rows.iter_mut().zip(&mut self.moves).zip(entries)
                {
                    *row = row.larger(at.zero_where(entry.simd_ge(*length)));
                    (*length, least) = (length.smaller(entry), least.smaller(entry));
                }
                unit = unit.larger(least);
            }
            let mut is_matched = V::Mask::splat(unit.token(), true);
            for (column, &row) in self.rows.iter().enumerate() {
                for &earlier in &self.rows[..column] {
                    is_matched &= !row.simd_eq(earlier);
                }
            }
            (unit.larger(self.longest_move()), is_matched)
        })
    }

    /// Writes the costs less their row minima and then their column minima, and sums those.
    fn reduce(&mut self, distances: &[V], unit: V, p: f32) -> V {
        vectorized!(unit.token(), {
            let [low, high] = [CHEAPEST, DEAREST].map(|exponent| (exponent / p).exp2());
            let (inverse, low, high) = (unit.all(1.0) / unit, unit.all(low), unit.all(high));
            for (cost, &distance) in self.cost.iter_mut().zip(distances) {
                *cost = (distance * inverse).larger(low).smaller(high);
            }
            V::raise(&mut self.cost, p);
            let mut total = unit.all(0.0);
            self.column_least.fill(unit.all(f32::INFINITY));
            for row in self.cost.chunks_exact_mut(self.size) {
                let mut least = row[0];
                for &cost in &*row {
                    least = least.smaller(cost);
                }
                for (cost, column_least) in row.iter_mut().zip(&mut self.column_least) {
                    *cost -= least;
                    *column_least = column_least.smaller(*cost);
                }
                total += least;
            }
            for row in self.cost.chunks_exact_mut(self.size) {
                for (cost, &least) in row.iter_mut().zip(&self.column_least) {
                    *cost -= least;
                }
            }
            for &least in &self.column_least {
                total += least;
            }
            total
        })
    }
}
