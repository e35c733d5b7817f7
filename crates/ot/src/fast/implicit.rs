//! The true derivative of the converged cost, from one linear system.

use super::coupling::{Coupling, least_mass};
use super::lanes::{Lanes, SEED, vectorized};
use super::laplacian::stride;
use super::matrix::{Size, blocks, by_size, row_sums, window};

/// Above the rounding of the system's entries, and below any link that matters.
const DAMPING: f32 = 1e-5;
/// With a link of less mass, `f32` does not find how the two sides of it differ in `β`.
const WEAK_LINK: f32 = 1e-4;
/// Relative to its own mass, since a light column can be far off within the total tolerance.
const COLUMN_ERROR: f32 = 0.05;

impl<V: Lanes> Coupling<V> {
    /// Turns the plan into `∂<C, P>/∂C = P ∘ (1 + (α + β - C) / reg)`, where `α[i] + β[j]` is the
    /// least-squares fit of `C` with weights `P`.
    pub fn differentiate(&mut self, cost: &[V], reg: V) {
        by_size!(self.size, self.differentiate_sized(cost, reg))
    }

    /// After that, refines `α` and `β`, which are the derivatives of `<C, P>` by the masses, and
    /// returns the lanes in which they can be trusted.
    pub fn fit_masses(&mut self) -> V::Mask {
        vectorized!(self.isa, {
            // One step undoes the damping, which the gradient by `C` hardly feels.
            let (beta, change) = (&mut self.step, &mut self.v);
            for ((change, &beta), &mass) in change.iter_mut().zip(&*beta).zip(&self.column_mass) {
                *change = beta * mass * DAMPING;
            }
            self.laplacian.solve(change);
            for (beta, &change) in beta.iter_mut().zip(&*change) {
                *beta += change;
            }
            let rows = self
                .laplacian
                .scaled_plan()
                .chunks_exact(stride(self.size.1));
            for ((alpha, &inverse), row) in self.u.iter_mut().zip(&self.row_mass).zip(rows) {
                let mut fitted = alpha.all(SEED);
                for (&scaled, &change) in row.iter().zip(&*change) {
                    fitted = scaled.mul_add(change, fitted);
                }
                *alpha -= fitted * inverse.sqrt();
            }
            let mut sound = self
                .laplacian
                .components(&self.column_mass, WEAK_LINK)
                .simd_lt(2.0);
            for (&found, &b) in self.column_mass.iter().zip(&self.b) {
                let is_massless = b.simd_le(least_mass(self.size.1));
                sound &= is_massless | (found - b).abs().simd_le(b * COLUMN_ERROR);
            }
            sound
        })
    }

    /// The same where one side has a single point, so that `<C, P>` is linear in the other's masses.
    pub fn fit_single(&mut self, cost: &[V]) {
        for fit in [&mut self.u, &mut self.step] {
            let len = fit.len();
            fit.copy_from_slice(&cost[..len]);
        }
    }

    /// Turns `α` and `β` into the gradients of `outer · <C, P>` through `a / sum(a)` and `b / sum(b)`.
    #[inline(always)]
    pub fn mass_gradients(&mut self, outer: V) -> [&[V]; 2] {
        for (side, fit, masses) in [(0, &mut self.u, &self.a), (1, &mut self.step, &self.b)] {
            let (mut mean, factor) = (outer.all(0.0), outer / self.totals[side]);
            for (&fit, &mass) in fit.iter().zip(masses) {
                mean = fit.mul_add(mass, mean);
            }
            for fit in fit {
                *fit = (*fit - mean) * factor;
            }
        }
        [&self.u, &self.step]
    }

    fn differentiate_sized<const N: usize>(&mut self, cost: &[V], reg: V) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            if m >= 4 && n >= 4 {
                self.fit::<N, 4>(cost, reg)
            } else {
                self.fit::<N, 2>(cost, reg)
            }
        })
    }

    #[inline(always)]
    fn fit<const N: usize, const B: usize>(&mut self, cost: &[V], reg: V) {
        let (m, n) = self.size.known::<N>();
        let (plan, cost) = (&mut self.matrix[..m * n], &cost[..m * n]);
        let (means, inverses, roots) = (
            &mut self.row_cost[..m],
            &mut self.row_mass[..m],
            &mut self.u[..m],
        );
        for i in 0..m {
            roots[i] = inverses[i].inverse_root();
            inverses[i] = reg.all(1.0).over(inverses[i]);
            means[i] *= inverses[i];
        }
        let (beta, column_mass) = (&mut self.step[..n], &mut self.column_mass[..n]);
        let scaled = self.laplacian.scaled_plan();
        for first in blocks::<B>(n) {
            let (mut masses, mut excess) = ([reg.all(0.0); B], [reg.all(SEED); B]);
            for i in 0..m {
                let (moved, costs) = (
                    *window::<V, B>(plan, i * n + first),
                    window::<V, B>(cost, i * n + first),
                );
                let (scaled, mean, root) = (
                    &mut scaled[i * stride(n) + first..][..B],
                    means[i],
                    roots[i],
                );
                for j in 0..B {
                    scaled[j] = moved[j] * root;
                    masses[j] += moved[j];
                    excess[j] = moved[j].mul_add(costs[j] - mean, excess[j]);
                }
            }
            column_mass[first..][..B].copy_from_slice(&masses);
            beta[first..][..B].copy_from_slice(&excess);
        }
        self.laplacian
            .factor(column_mass, column_mass, reg.all(DAMPING));
        self.laplacian.solve(beta);
        let alpha = roots;
        for first in blocks::<B>(m) {
            let fitted = row_sums::<V, B>(plan, beta, first);
            for (at, i) in (first..first + B).enumerate() {
                alpha[i] = means[i] - fitted[at] * inverses[i];
            }
        }
        let rate = reg.recip();
        for ((row, costs), &alpha) in plan
            .chunks_exact_mut(n)
            .zip(cost.chunks_exact(n))
            .zip(&*alpha)
        {
            for ((entry, &cost), &beta) in row.iter_mut().zip(costs).zip(&*beta) {
                *entry *= (alpha - cost + beta).mul_add(rate, 1.0);
            }
        }
    }
}
