//! The converged plan: Sinkhorn steps while the temperature halves down to `reg`, then Newton's.
//!
//! Each lane has its own schedule and its own end. While it waits for the others its numbers do
//! not change, so a pair's result does not depend on its group.

use fearless_simd::prelude::*;

use super::coupling::{Coupling, marginal_error};
use super::lanes::{Lanes, vectorized};
use super::laplacian::stride;
use super::matrix::{
    Scaling, Size, blocks, by_block, by_size, column_sums, scale_rows, sinkhorn_step,
};

/// The first temperature is high enough that no reduced cost is more than this many times it.
const FIRST_RANGE: f32 = 24.0;
/// Sinkhorn steps before a halving, and after the last.
const STAGE_SWEEPS: usize = 4;
const LAST_SWEEPS: usize = 7;
/// Sinkhorn alone falls behind after this many halvings, so later stages add Newton's steps, until
/// the marginals are within [`STAGE_TOLERANCE`].
const EASY_HALVINGS: f32 = 4.0;
const STAGE_TOLERANCE: f32 = 0.05;
const MOST_STEPS: usize = 90;
/// A factorisation costs as much as the rest of two steps, so it is reused.
const STEPS_A_FACTOR: usize = 3;
/// Newton's system is damped by this times the worst column's error, and always a little.
const DAMPING: f32 = 0.2;
const LEAST_DAMPING: f32 = 2e-6;
/// Entries are raised to this before they are squared. That is harmless while the scalings stay
/// within [`MOST_DRIFT`] of each other.
const FLOOR: f32 = 1e-9;
const MOST_DRIFT: f32 = 1e9;

impl<V: Lanes> Coupling<V> {
    /// Finds `K`, `u` and `v` for a cost that has been reduced to `range`. The rows are exact, and
    /// the result is the total error of the columns: at most `tolerance`, if all goes well.
    /// Unless all masses are `even`, Sinkhorn is slow, and every stage takes Newton's steps.
    /// `by_masses` prepares for the masses' gradients.
    pub fn converge(
        &mut self,
        cost: &[V],
        range: V,
        reg: V,
        tolerance: V,
        even: bool,
        by_masses: bool,
    ) -> V {
        vectorized!(self.isa, {
            let (mut temperature, mut halvings, mut most) = (reg, reg.all(0.0), 0);
            loop {
                let cold = range.simd_gt(temperature * FIRST_RANGE);
                if !cold.any_true() {
                    break;
                }
                temperature = cold.select(temperature * 2.0, temperature);
                halvings = cold.select(halvings + 1.0, halvings);
                most += 1;
            }
            self.exponentiate(cost, temperature);
            if by_masses {
                self.part_massless();
            }
            let never = reg.all(f32::INFINITY);
            let mut penalty = reg.all(0.0);
            for left in (1..=most).rev() {
                let done = halvings - left as f32;
                let late = done.simd_ge(if even { EASY_HALVINGS } else { 0.0 });
                self.v.copy_from_slice(&self.b);
                by_block!(self.size, self.sweep(STAGE_SWEEPS, late.any_true()));
                if late.any_true() {
                    self.newton(late.select(reg.all(STAGE_TOLERANCE), never));
                    penalty = (late & !self.steady()).select(never, penalty);
                }
                by_size!(self.size, self.square(done));
            }
            self.v.copy_from_slice(&self.b);
            by_block!(self.size, self.sweep(LAST_SWEEPS, true));
            let error = self.newton(tolerance);
            self.steady().select(error + penalty, never)
        })
    }

    /// Runs `count` Sinkhorn steps, makes the rows exact, and may sum the columns.
    fn sweep<const N: usize, const B: usize>(&mut self, count: usize, measure: bool) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (kernel, a, b) = (&self.matrix[..m * n], &self.a[..m], &self.b[..n]);
            let (u, v) = (&mut self.u[..m], &mut self.v[..n]);
            // Any scalings will do on the way, so these steps use the rough reciprocal.
            for step in 0..count {
                if step == 0 {
                    sinkhorn_step::<V, B>(kernel, (a, b), u, v, Scaling::Rough);
                } else {
                    sinkhorn_step::<V, B>(kernel, (a, b), u, v, Scaling::Ahead);
                }
            }
            scale_rows::<V, B>(kernel, a, v, u, Scaling::Exact);
            if measure {
                let masses = &mut self.column_mass[..n];
                for first in blocks::<B>(n) {
                    let sums = column_sums::<V, B>(u, kernel, n, first);
                    for at in 0..B {
                        masses[first + at] = sums[at] * v[first + at];
                    }
                }
            }
        })
    }

    /// Halves the temperature of the lanes that have begun, where `done` is not negative, by
    /// squaring `P / (a × b)`.
    fn square<const N: usize>(&mut self, done: V) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            // Factors of 1 keep the other lanes as they are: a masked store is slow on some cores.
            let (begun, one) = (done.simd_ge(0.0), done.all(1.0));
            let floor = begun.select(done.all(FLOOR), done.all(0.0));
            let v = &mut self.v[..n];
            for (v, &inverse) in v.iter_mut().zip(&self.inverse_b) {
                *v = begun.select(*v * inverse, one);
            }
            let factors = self.u.iter().zip(&self.inverse_root_a);
            for (row, (&u, &root)) in self.matrix[..m * n].chunks_exact_mut(n).zip(factors) {
                let u = begun.select(u * root * root, one);
                for (entry, &v) in row.iter_mut().zip(&*v) {
                    let ratio = (*entry * (u * v)).larger(floor);
                    *entry = ratio * begun.select(ratio, one);
                }
            }
        })
    }

    /// Takes damped Newton steps on `log v`, and returns the error of the columns.
    fn newton(&mut self, tolerance: V) -> V {
        vectorized!(self.isa, {
            let mut steps = 0;
            loop {
                let error = marginal_error(&self.column_mass, &self.b);
                let active = error.simd_gt(tolerance);
                if !active.any_true() || steps == MOST_STEPS {
                    break error;
                }
                for ((step, &mass), &b) in self.step.iter_mut().zip(&self.column_mass).zip(&self.b)
                {
                    *step = b - mass;
                }
                if steps % STEPS_A_FACTOR == 0 {
                    let mut worst = error.all(0.0);
                    for (step, &inverse) in self.step.iter().zip(&self.inverse_b) {
                        worst = worst.larger(step.abs() * inverse);
                    }
                    by_size!(self.size, self.scale_plan());
                    let damping = worst.min(1.0).mul_add(DAMPING, LEAST_DAMPING);
                    self.laplacian.factor(&self.column_mass, &self.b, damping);
                }
                self.laplacian.solve(&mut self.step);
                for (v, step) in self.v.iter_mut().zip(&self.step) {
                    // This ratio is `e^step` to second order.
                    let half = (*step * 0.5).max(-0.76).min(0.76);
                    *v = active.select((*v * (half + 1.0)).over(-half + 1.0), *v);
                }
                by_block!(self.size, self.sweep(0, true));
                steps += 1;
            }
        })
    }

    /// Gives the linear system its `Q`.
    fn scale_plan<const N: usize>(&mut self) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let v = &self.v[..n];
            let rows = self
                .laplacian
                .scaled_plan()
                .chunks_exact_mut(stride(n))
                .zip(self.matrix[..m * n].chunks_exact(n));
            for ((scaled, row), (&u, &root)) in rows.zip(self.u.iter().zip(&self.inverse_root_a)) {
                let u = u * root;
                for ((scaled, &entry), &v) in scaled.iter_mut().zip(row).zip(v) {
                    *scaled = entry * (u * v);
                }
            }
        })
    }

    /// The lanes in which no entry at the floor can have grown to matter.
    #[inline(always)]
    fn steady(&self) -> V::Mask {
        let (mut low, mut high) = (self.v[0].all(f32::INFINITY), self.v[0].all(0.0));
        for (&v, &inverse) in self.v.iter().zip(&self.inverse_b) {
            (low, high) = (low.smaller(v * inverse), high.larger(v * inverse));
        }
        high.simd_lt(low * MOST_DRIFT)
    }
}
