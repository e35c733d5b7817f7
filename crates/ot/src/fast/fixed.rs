//! A fixed number of Sinkhorn steps from `v = 1`, and back-propagation through them. Each cloud's
//! masses are equal here.

use std::f32::consts::LN_2;

use fearless_simd::prelude::*;

use super::coupling::{Coupling, LEAST_EXPONENT};
use super::lanes::{Lanes, SEED, vectorized};
use super::matrix::{
    Even, Scaling, Size, blocks, by_block, by_size, column_sums, row_sums, sinkhorn_step, window,
};

/// Up to this `u[i] · v[j]`, an entry at the kernel's floor moves no mass that matters.
const MOST_GROWTH: f32 = 1e15;

/// What back-propagation needs.
pub struct Tape<V> {
    kernel: Vec<V>,
    /// A [`record`] for each step, of the earlier `v` and then `u`; after them, the last `v`.
    scalings: Vec<V>,
    /// In the same places, the factors that pair with them in the derivative by `K`.
    adjoints: Vec<V>,
}

/// The length of a step on the tape. The gap keeps the steps out of each other's cache sets.
#[inline(always)]
fn record(m: usize, n: usize) -> usize {
    m + n + 2
}

impl<V> Tape<V> {
    pub fn new() -> Self {
        Self {
            kernel: Vec::new(),
            scalings: Vec::new(),
            adjoints: Vec::new(),
        }
    }
}

impl<V: Lanes> Coupling<V> {
    /// Finds `K`, `u` and `v`, and returns the lanes that `f32` could hold.
    pub fn iterate(
        &mut self,
        cost: &[V],
        largest: V,
        reg: V,
        count: usize,
        tape: Option<&mut Tape<V>>,
    ) -> V::Mask {
        vectorized!(self.isa, {
            let (zero, one) = (reg.all(0.0), reg.all(1.0));
            // Where the kernel would underflow, minima come out of it. The first step absorbs
            // those of the rows, and those of the columns go into the first `v`.
            let narrow = largest.simd_lt(reg * (-LEAST_EXPONENT * LN_2));
            if narrow.all_true() {
                self.exponentiate_whole(cost, reg);
                self.v.fill(one);
            } else {
                self.reduce(cost);
                for least in self.row_least.iter_mut().chain(&mut self.column_least) {
                    *least = narrow.select(zero, *least);
                }
                for (v, &least) in self.v.iter_mut().zip(&self.column_least) {
                    *v = narrow.select(one, (-least / reg).max(-28.0).exp());
                }
                self.exponentiate(cost, reg);
            }
            let Size(m, n) = self.size;
            let history = match tape {
                Some(tape) => {
                    tape.kernel.clone_from(&self.matrix);
                    tape.scalings.resize(count * record(m, n) + n, zero);
                    tape.adjoints.resize(count * record(m, n) + n, zero);
                    &mut tape.scalings[..]
                }
                None => &mut [],
            };
            by_block!(self.size, self.forward(count, history));
            let (mut most_u, mut most_v) = (zero, zero);
            for &u in &self.u {
                most_u = most_u.larger(u);
            }
            for &v in &self.v {
                most_v = most_v.larger(v);
            }
            (most_u * most_v).simd_lt(narrow.select(reg.all(1e30), reg.all(MOST_GROWTH)))
        })
    }

    fn forward<const N: usize, const B: usize>(&mut self, count: usize, history: &mut [V]) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (kernel, masses) = (&self.matrix[..m * n], (Even(self.a[0]), Even(self.b[0])));
            let (u, v) = (&mut self.u[..m], &mut self.v[..n]);
            let mut history = history;
            if let Some(kept) = history.split_off_mut(..n) {
                kept.copy_from_slice(v);
            }
            for _ in 0..count {
                sinkhorn_step::<V, B>(kernel, masses, u, v, Scaling::Exact);
                if let Some(kept) = history.split_off_mut(..record(m, n)) {
                    kept[..m].copy_from_slice(u);
                    kept[record(m, n) - n..].copy_from_slice(v);
                }
            }
        })
    }

    /// Turns the plan, whose cost is `total`, into `∂<C, P>/∂C` through every step.
    pub fn unroll(&mut self, cost: &[V], total: V, reg: V, tape: &mut Tape<V>) {
        by_size!(self.size, self.begin_backward(cost, total, reg));
        by_block!(self.size, self.backward(tape));
        by_size!(self.size, self.gather_steps(tape));
    }

    /// Leaves the derivatives by the last `log u` and `log v`, over `reg`, in `row_cost` and
    /// `step`. The plan's mass is always 1, so `total` can come off the cost, which keeps digits.
    fn begin_backward<const N: usize>(&mut self, cost: &[V], total: V, reg: V) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (by_u, by_v, rate) = (&mut self.row_cost[..m], &mut self.step[..n], reg.recip());
            by_v.fill(reg.all(0.0));
            for ((row, costs), by_u) in self
                .matrix
                .chunks_exact_mut(n)
                .zip(cost.chunks_exact(n))
                .zip(by_u)
            {
                let mut sum = reg.all(0.0);
                for ((entry, &cost), by_v) in row.iter_mut().zip(costs).zip(&mut *by_v) {
                    let direct = *entry * ((cost - total) * rate);
                    *entry -= direct;
                    *by_v += direct;
                    sum += direct;
                }
                *by_u = sum;
            }
        })
    }

    /// Writes `g = by_log_v · v / b` in the place of each `v`, and `h` likewise for each `u`.
    fn backward<const N: usize, const B: usize>(&mut self, tape: &mut Tape<V>) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            let (kernel, scalings) = (&tape.kernel[..m * n], &tape.scalings[..]);
            let (adjoints, by_u) = (&mut tape.adjoints[..], &mut self.row_cost[..m]);
            let last = scalings.len() - n;
            for j in 0..n {
                adjoints[last + j] = self.step[j] * scalings[last + j] * n as f32;
            }
            for step in (0..last / record(m, n)).rev() {
                let (earlier_v, u) = scalings[step * record(m, n)..][..n + m].split_at(n);
                let (earlier_g, rest) =
                    adjoints[step * record(m, n)..][..n + record(m, n)].split_at_mut(n);
                let (h, g) = rest.split_at_mut(record(m, n) - n);
                let h = &mut h[..m];
                for first in blocks::<B>(m) {
                    let sums = row_sums::<V, B>(kernel, g, first);
                    let (u, by_u, h) = (
                        window::<V, B>(u, first),
                        window::<V, B>(by_u, first),
                        &mut h[first..][..B],
                    );
                    for at in 0..B {
                        h[at] = u[at].mul_sub(sums[at], by_u[at]) * (u[at] * -(m as f32));
                    }
                }
                if (step + 1) * record(m, n) == last {
                    by_u.fill(u[0].all(0.0));
                }
                for first in blocks::<B>(n) {
                    let sums = column_sums::<V, B>(h, kernel, n, first);
                    let (v, g) = (
                        window::<V, B>(earlier_v, first),
                        &mut earlier_g[first..][..B],
                    );
                    for at in 0..B {
                        g[at] = (v[at] * sums[at]) * (v[at] * -(n as f32));
                    }
                }
            }
        })
    }

    /// Adds `K ∘ sum(u gᵀ + h earlier_vᵀ)`, as one matrix product over all steps.
    fn gather_steps<const N: usize>(&mut self, tape: &mut Tape<V>) {
        vectorized!(self.isa, {
            let (m, n) = self.size.known::<N>();
            if m >= 4 && n >= 4 {
                self.gather_tiles::<N, 4>(tape)
            } else {
                self.gather_tiles::<N, 2>(tape)
            }
        })
    }

    #[inline(always)]
    fn gather_tiles<const N: usize, const B: usize>(&mut self, tape: &mut Tape<V>) {
        let (m, n) = self.size.known::<N>();
        let (kernel, grads) = (&mut tape.kernel[..m * n], &mut self.matrix[..m * n]);
        let zero = kernel[0].all(0.0);
        for top in blocks::<2>(m) {
            for left in blocks::<B>(n) {
                let mut sums = [[zero.all(SEED); B]; 2];
                let steps = tape
                    .scalings
                    .chunks_exact(record(m, n))
                    .zip(tape.adjoints[n..].chunks_exact(record(m, n)));
                for (scalings, adjoints) in steps {
                    let (u, h) = (
                        *window::<V, 2>(scalings, n + top),
                        *window::<V, 2>(adjoints, top),
                    );
                    let (v, g) = (
                        window::<V, B>(scalings, left),
                        window::<V, B>(adjoints, record(m, n) - n + left),
                    );
                    for j in 0..B {
                        for i in 0..2 {
                            sums[i][j] = h[i].mul_add(v[j], u[i].mul_add(g[j], sums[i][j]));
                        }
                    }
                }
                for (i, sums) in sums.iter().enumerate() {
                    let at = (top + i) * n + left;
                    for ((grad, entry), &sum) in grads[at..][..B]
                        .iter_mut()
                        .zip(&mut kernel[at..][..B])
                        .zip(sums)
                    {
                        // Clearing the entry keeps overlapping tiles from adding twice.
                        *grad = std::mem::replace(entry, zero).mul_add(sum, *grad);
                    }
                }
            }
        }
    }
}
