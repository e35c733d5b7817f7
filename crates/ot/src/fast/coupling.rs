//! A group's plans `P = diag(u) K diag(v)`, and the passes that every method shares.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;

use super::lanes::{Lanes, SEED, vectorized};
use super::laplacian::Laplacian;
use super::matrix::{Size, by_size};
use super::tolerance::ROUNDING;

/// The kernel is never below 2 to this power.
pub const LEAST_EXPONENT: f32 = -80.0;

/// What subtracting row minima, and then column minima, tells about a cost matrix.
#[derive(Clone, Copy)]
pub struct Reduction<V> {
    /// A lower bound on the cost of any plan.
    pub bound: V,
    /// The widest range of a row. It bounds the price of a unit of misplaced mass.
    pub spread: V,
    /// The largest entry that is left.
    pub range: V,
}

/// The state of the solver for one group.
pub struct Coupling<V: Lanes> {
    pub isa: V::Isa,
    pub size: Size,
    /// The masses of the rows and of the columns, each summing to 1.
    pub a: Vec<V>,
    pub b: Vec<V>,
    /// What `a` and `b` summed to as given.
    pub totals: [V; 2],
    /// `1 / sqrt(a)` and `1 / b`, which [`Self::set_masses`] keeps in step.
    pub inverse_root_a: Vec<V>,
    pub inverse_b: Vec<V>,
    /// `K`; after [`Self::settle`] the plan; at last the derivative of `<C, P>` by `C`.
    pub matrix: Vec<V>,
    pub u: Vec<V>,
    pub v: Vec<V>,
    /// What [`Self::reduce`] took from each row and column.
    pub row_least: Vec<V>,
    pub column_least: Vec<V>,
    /// The sums of the rows of `P` and of `P ∘ C`, from [`Self::settle`].
    pub row_mass: Vec<V>,
    pub row_cost: Vec<V>,
    pub column_mass: Vec<V>,
    /// The right side of the linear system, and then its solution.
    pub step: Vec<V>,
    pub laplacian: Laplacian<V>,
}

impl<V: Lanes> Coupling<V> {
    pub fn new(isa: V::Isa, size: Size) -> Self {
        let Size(m, n) = size;
        let filled = |value: f32, len: usize| vec![V::splat(isa, value); len];
        Self {
            isa,
            size,
            a: filled(1.0 / m as f32, m),
            b: filled(1.0 / n as f32, n),
            totals: [V::splat(isa, 1.0); 2],
            inverse_root_a: filled((m as f32).sqrt(), m),
            inverse_b: filled(n as f32, n),
            matrix: filled(0.0, m * n),
            u: filled(0.0, m),
            v: filled(0.0, n),
            row_least: filled(0.0, m),
            column_least: filled(0.0, n),
            row_mass: filled(0.0, m),
            row_cost: filled(0.0, m),
            column_mass: filled(0.0, n),
            step: filled(0.0, n),
            laplacian: Laplacian::new(isa, size),
        }
    }

    /// Scales the masses in `a` and `b` to sum to 1, and raises those too small to divide by.
    #[inline(always)]
    pub fn set_masses(&mut self) {
        for (side, masses, inverses) in [
            (0, &mut self.a, &mut self.inverse_root_a),
            (1, &mut self.b, &mut self.inverse_b),
        ] {
            let least = least_mass(masses.len());
            let mut total = masses[0].all(0.0);
            for &mass in &*masses {
                total += mass;
            }
            self.totals[side] = total;
            for (mass, inverse) in masses.iter_mut().zip(inverses) {
                *mass = (*mass / total).max(least);
                *inverse = mass.recip();
            }
        }
        for inverse in &mut self.inverse_root_a {
            *inverse = inverse.sqrt();
        }
    }

    /// Finds the row minima of the cost, and the column minima of what remains.
    pub fn reduce(&mut self, cost: &[V]) -> Reduction<V> {
        by_size!(self.size, self.reduce_sized(cost))
    }

    fn reduce_sized<const N: usize>(&mut self, cost: &[V]) -> Reduction<V> {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (cost, row_least) = (&cost[..m * n], &mut self.row_least[..m]);
            let zero = cost[0].all(0.0);
            let (mut bound, mut spread, mut range) = (zero, zero, zero);
            for ((row, least), &a) in cost.chunks_exact(n).zip(&mut *row_least).zip(&self.a) {
                let mut found = row[0];
                for &entry in &row[1..] {
                    found = found.smaller(entry);
                }
                *least = found;
                bound = found.mul_add(a, bound);
            }
            for (j, (least, &b)) in self.column_least[..n].iter_mut().zip(&self.b).enumerate() {
                let (mut low, mut high) = (zero.all(f32::INFINITY), zero);
                for (row, &taken) in cost.chunks_exact(n).zip(&*row_least) {
                    low = low.smaller(row[j] - taken);
                    high = high.larger(row[j] - taken);
                }
                *least = low;
                bound = low.mul_add(b, bound);
                spread = spread.larger(high);
                range = range.larger(high - low);
            }
            Reduction {
                bound,
                spread,
                range,
            }
        })
    }

    /// Sets `K = exp(-(C - minima) / temperature)`.
    pub fn exponentiate(&mut self, cost: &[V], temperature: V) {
        by_size!(self.size, self.exponentiate_sized(cost, temperature))
    }

    fn exponentiate_sized<const N: usize>(&mut self, cost: &[V], temperature: V) {
        vectorized!(self.isa, {
            let n = self.size.known::<N>().1;
            let (rate, floor) = (
                temperature.all(LOG2_E) / temperature,
                temperature.all(LEAST_EXPONENT),
            );
            let column_least = &self.column_least[..n];
            for ((row, costs), &least) in self
                .matrix
                .chunks_exact_mut(n)
                .zip(cost.chunks_exact(n))
                .zip(&self.row_least)
            {
                for ((entry, &cost), &also) in row.iter_mut().zip(costs).zip(column_least) {
                    *entry = ((least - cost + also) * rate).max(floor);
                }
            }
            let (fours, rest) = self.matrix.as_chunks_mut::<4>();
            for four in fours {
                *four = V::rough_exp2(*four);
            }
            for entry in rest {
                [*entry] = V::rough_exp2([*entry]);
            }
        })
    }

    /// The same with minima of 0, for a cost that cannot reach the kernel's floor.
    pub fn exponentiate_whole(&mut self, cost: &[V], temperature: V) {
        vectorized!(self.isa, {
            let rate = temperature.all(-LOG2_E) / temperature;
            let ((fours, rest), (costs, last)) =
                (self.matrix.as_chunks_mut::<4>(), cost.as_chunks::<4>());
            for (four, &[a, b, c, d]) in fours.iter_mut().zip(costs) {
                *four = V::rough_exp2([a * rate, b * rate, c * rate, d * rate]);
            }
            for (entry, &cost) in rest.iter_mut().zip(last) {
                [*entry] = V::rough_exp2([cost * rate]);
            }
        })
    }

    /// Keeps massless points from trading among themselves, so that each one's share of the plan
    /// shows where a little mass would go from there.
    pub fn part_massless(&mut self) {
        vectorized!(self.isa, {
            let Size(m, n) = self.size;
            for (row, a) in self.matrix.chunks_exact_mut(n).zip(&self.a) {
                for (entry, b) in row.iter_mut().zip(&self.b) {
                    let both = a.simd_le(least_mass(m)) & b.simd_le(least_mass(n));
                    *entry = both.select(a.all(LEAST_EXPONENT.exp2()), *entry);
                }
            }
        })
    }

    /// Turns the kernel into the plan, sums its rows, and returns `<C, P>`.
    pub fn settle(&mut self, cost: &[V]) -> V {
        by_size!(self.size, self.settle_sized(cost))
    }

    fn settle_sized<const N: usize>(&mut self, cost: &[V]) -> V {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (u, v) = (&self.u[..m], &self.v[..n]);
            let (row_mass, row_cost) = (&mut self.row_mass[..m], &mut self.row_cost[..m]);
            let mut total = u[0].all(0.0);
            let rows = self.matrix.chunks_exact_mut(n).zip(cost.chunks_exact(n));
            for (i, (row, costs)) in (0..m).zip(rows) {
                let (scale, mut mass, mut paid) = (u[i], total.all(0.0), total.all(SEED));
                for ((entry, &cost), &v) in row.iter_mut().zip(costs).zip(v) {
                    let moved = *entry * (scale * v);
                    *entry = moved;
                    mass += moved;
                    paid = moved.mul_add(cost, paid);
                }
                (row_mass[i], row_cost[i]) = (mass, paid);
                total += paid;
            }
            total
        })
    }
}

/// What a smaller mass among so many points is raised to.
pub fn least_mass(points: usize) -> f32 {
    ROUNDING / 4.0 / points as f32
}

/// `sum |masses - wanted|`.
#[inline(always)]
pub fn marginal_error<V: Lanes>(masses: &[V], wanted: &[V]) -> V {
    let mut error = masses[0].all(0.0);
    for (&mass, &wanted) in masses.iter().zip(wanted) {
        error += (mass - wanted).abs();
    }
    error
}
