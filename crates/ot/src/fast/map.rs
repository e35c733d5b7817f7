//! Maps: the bounded Euclidean plane at `p = 2`, where `C = r² / (1 + r²)` needs no root.
//!
//! Costs lie in [0, 1], so at a usual `reg` the kernel cannot underflow, and a training step needs
//! neither annealing nor a factorisation: a few sweeps with momentum find the plan, and a few more
//! its derivative. Every point has mass 1 here.

use std::f32::consts::LOG2_E;

use fearless_simd::prelude::*;

use super::flat::Points;
use super::lanes::{Lanes, vectorized};
use super::matrix::{Even, Scaling, Size, blocks, column_sums, row_sums, scale_rows, window};
use super::tolerance;
use crate::{Accuracy, Gradient, Ground, Settings, Shape};

/// Below this, clouds that are almost equal need too many sweeps.
const LEAST_REG: f64 = 0.09;
const MOST_SWEEPS: usize = 200;
/// The mean error of the columns of `∂<C, P>/∂C`.
const GRADIENT_TOLERANCE: f32 = 0.018;

/// Calls `$function::<N, B>`, as `by_block` does, but for fewer sizes.
macro_rules! by_side {
    ($side:expr, $($function:ident).+ ($($argument:expr),*)) => {
        match $side {
            16 => $($function).+::<16, 8>($($argument),*),
            _ => $($function).+::<0, 4>($($argument),*),
        }
    };
}

/// Whether a problem has the cost of a map.
pub fn has_cost(settings: &Settings, shape: Shape) -> bool {
    settings.bounded && settings.ground == Ground::Euclidean && settings.p == 2.0 && shape.dim == 2
}

/// Whether a problem with equal masses is for [`Map`].
pub fn suits(settings: &Settings, shape: Shape) -> bool {
    has_cost(settings, shape)
        && (shape.left == shape.right && shape.left >= 4)
        && (settings.accuracy == Accuracy::Training && settings.iterations.is_none())
        && settings.reg >= LEAST_REG
}

/// NaN if the square overflows, which leaves the pair to `f64`.
#[inline(always)]
fn cost<V: Lanes>(x: [V; 2], y: [V; 2]) -> V {
    let (across, up) = (x[0] - y[0], x[1] - y[1]);
    let square = across.mul_add(across, up * up);
    square.over(square + 1.0)
}

/// Writes the cost between every two points, and returns the largest.
pub fn costs<V: Lanes>(points: Points<V>, out: &mut [V]) -> V {
    vectorized!(out[0].token(), {
        let (xs, ys) = (points.x.as_chunks().0, points.y.as_chunks().0);
        let mut largest = out[0].all(0.0);
        for (&x, row) in xs.iter().zip(out.chunks_mut(ys.len())) {
            for (&y, entry) in ys.iter().zip(row) {
                *entry = cost(x, y);
                largest = largest.larger(*entry);
            }
        }
        largest
    })
}

/// The mean of each cost matrix, and the lanes in which that is the cost of the plan, to 1e-5. Clouds
/// that do not touch have an almost flat matrix, whose plan is almost even: its cost is below the
/// mean by at most the entries' variance over `reg`.
pub fn apart<V: Lanes>(costs: &[V], width: usize, reg: f32) -> (V, V::Mask) {
    vectorized!(costs[0].token(), {
        let (one, zero) = (costs[0].all(1.0), costs[0].all(0.0));
        let (mut least, mut saved) = (one, zero);
        for row in costs.chunks_exact(width) {
            let mut sum = zero;
            for &cost in row {
                least = least.smaller(cost);
                sum += one - cost;
            }
            saved += sum;
        }
        let mean = one - saved * (1.0 / costs.len() as f32);
        let widest = (4e-5 * reg).sqrt().min(0.01);
        (mean, least.simd_gt(1.0 - widest) & mean.is_finite())
    })
}

/// The state of a training step's solver for one group.
pub struct Map<V: Lanes> {
    isa: V::Isa,
    size: Size,
    cost: Vec<V>,
    /// `K`, and then the plan `diag(u) K diag(v)`.
    matrix: Vec<V>,
    u: Vec<V>,
    v: Vec<V>,
    /// The plan's column sums, and the sums of `P ∘ C`.
    column_mass: Vec<V>,
    row_cost: Vec<V>,
    column_cost: Vec<V>,
    /// `∂<C, P>/∂C = P ∘ (α + β - C / reg)`.
    alpha: Vec<V>,
    beta: Vec<V>,
    /// The error of each of its column sums.
    gaps: Vec<V>,
    /// `v` or `β`, a sweep ago.
    previous: Vec<V>,
}

impl<V: Lanes> Map<V> {
    pub fn new(isa: V::Isa, n: usize) -> Self {
        let zeros = |len: usize| vec![V::splat(isa, 0.0); len];
        Self {
            isa,
            size: Size(n, n),
            cost: zeros(n * n),
            matrix: zeros(n * n),
            u: zeros(n),
            v: zeros(n),
            column_mass: zeros(n),
            row_cost: zeros(n),
            column_cost: zeros(n),
            alpha: zeros(n),
            beta: zeros(n),
            gaps: zeros(n),
            previous: zeros(n),
        }
    }

    /// Returns `<C, P>` for a plan of mass 1, and the lanes in which it can be trusted. With a
    /// `rule`, writes the gradients of its root.
    pub fn solve(
        &mut self,
        settings: &Settings,
        rule: Option<Gradient>,
        points: Points<V>,
        gradients: [&mut [V]; 2],
    ) -> (V, V::Mask) {
        vectorized!(self.isa, {
            let (n, one) = (self.size.0, V::splat(self.isa, 1.0));
            let (mass, mut rate) = (1.0 / n as f32, one.all(settings.reg.recip() as f32));
            let least = by_side!(n, self.exponentiate(points, rate)) * mass;
            let goal = tolerance::goal(settings, least, one, one);
            let mut sound = by_side!(n, self.balance(goal));
            let total = by_side!(n, self.settle()) * mass;
            match rule {
                None => return (total, sound & total.is_finite()),
                Some(Gradient::Plan) => {
                    rate = one.all(0.0);
                    self.alpha.fill(one);
                    self.beta.fill(rate);
                }
                Some(_) => sound &= by_side!(n, self.differentiate(rate)),
            }
            let outer = tolerance::root_derivative(total.sqrt(), total) * mass;
            by_side!(n, self.backprop(points, rate, outer, gradients));
            (total, sound & total.is_finite())
        })
    }

    /// Finds `C` and `K`, and returns the sum of the row minima of `C`.
    fn exponentiate<const N: usize, const B: usize>(&mut self, points: Points<V>, rate: V) -> V {
        vectorized!(self.isa, {
            let n = self.size.known::<N>().1;
            let (xs, ys) = (points.x.as_chunks().0, &points.y.as_chunks().0[..n]);
            let (rate, mut total) = (rate * -LOG2_E, rate.all(0.0));
            let rows = (self.cost.chunks_exact_mut(n)).zip(self.matrix.chunks_exact_mut(n));
            for (&x, (costs, kernel)) in xs.iter().zip(rows) {
                let mut least = rate.all(1.0);
                for (&y, entry) in ys.iter().zip(&mut *costs) {
                    *entry = cost(x, y);
                    least = least.smaller(*entry);
                }
                for first in blocks::<4>(n) {
                    let &[a, b, c, d] = window(costs, first);
                    let four = V::rough_exp2([a * rate, b * rate, c * rate, d * rate]);
                    kernel[first..][..4].copy_from_slice(&four);
                }
                total += least;
            }
            total
        })
    }

    /// Finds `u` and `v`, and returns the lanes whose columns have a mean error within `goal`. The
    /// rows are exact. A lane that has converged stays as it is.
    fn balance<const N: usize, const B: usize>(&mut self, goal: V) -> V::Mask {
        vectorized!(self.isa, {
            let (n, one) = (self.size.known::<N>().1, goal.all(1.0));
            let (kernel, u, v) = (&self.matrix[..n * n], &mut self.u[..n], &mut self.v[..n]);
            let (sums, previous) = (&mut self.column_mass[..n], &mut self.previous[..n]);
            let goal = goal * n as f32;
            // `v = 1 / sqrt(Kᵀ1)` is the solution for a cluster that both clouds have.
            u.fill(one);
            sum_columns::<V, B>(u, kernel, sums);
            for j in 0..n {
                v[j] = sums[j].approximate_recip().sqrt();
            }
            let mut sweep = 0;
            loop {
                scale_rows::<V, B>(kernel, Even(one), v, u, Scaling::Exact);
                sum_columns::<V, B>(u, kernel, sums);
                let mut error = one.all(0.0);
                for j in 0..n {
                    error += sums[j].mul_sub(v[j], one).abs();
                }
                let active = error.simd_gt(goal);
                if !active.any_true() || sweep == MOST_SWEEPS {
                    break error.simd_le(goal);
                }
                for j in 0..n {
                    let target = sums[j].approximate_recip();
                    let (next, last) = match sweep {
                        0 => (target, target),
                        // `1.5 log target - (log v + log previous) / 4`, with bits for logarithms.
                        _ => {
                            let behind = (v[j].to_bits() >> 2) + (previous[j].to_bits() >> 2);
                            let ahead = target.to_bits() + (target.to_bits() >> 1);
                            (V::from_bits(ahead - behind), v[j])
                        }
                    };
                    (v[j], previous[j]) = (active.select(next, v[j]), last);
                }
                sweep += 1;
            }
        })
    }

    /// Turns the kernel into the plan, and returns `<C, P>`.
    fn settle<const N: usize, const B: usize>(&mut self) -> V {
        vectorized!(self.isa, {
            let (n, zero) = (self.size.known::<N>().1, self.u[0].all(0.0));
            let (u, v) = (&self.u[..n], &self.v[..n]);
            let (row_cost, column_cost) = (&mut self.row_cost[..n], &mut self.column_cost[..n]);
            column_cost.fill(zero);
            let mut total = zero;
            let rows = (self.matrix.chunks_exact_mut(n)).zip(self.cost.chunks_exact(n));
            for (i, (row, costs)) in (0..n).zip(rows) {
                let (scale, mut paid) = (u[i], zero);
                for j in 0..n {
                    let moved = row[j] * (scale * v[j]);
                    let price = moved * costs[j];
                    row[j] = moved;
                    paid += price;
                    column_cost[j] += price;
                }
                row_cost[i] = paid;
                total += paid;
            }
            for (mass, &v) in self.column_mass.iter_mut().zip(v) {
                *mass *= v;
            }
            total
        })
    }

    /// Finds the `α` and `β` with which the derivative's rows and columns sum to 1, and returns the
    /// lanes that met the tolerance. That also corrects most of the plan's own error.
    fn differentiate<const N: usize, const B: usize>(&mut self, rate: V) -> V::Mask {
        vectorized!(self.isa, {
            let n = self.size.known::<N>().1;
            let (plan, masses) = (&self.matrix[..n * n], &self.column_mass[..n]);
            let (alpha, beta) = (&mut self.alpha[..n], &mut self.beta[..n]);
            let (row_cost, column_cost) = (&self.row_cost[..n], &self.column_cost[..n]);
            let (gaps, previous) = (&mut self.gaps[..n], &mut self.previous[..n]);
            // In a sharp plan, `α + β` is `C / reg` where it matters, as `log u + log v` is.
            for (beta, v) in beta.iter_mut().zip(&self.v) {
                *beta = v.ln();
            }
            let mut sweep = 0;
            loop {
                for first in blocks::<B>(n) {
                    let sums = row_sums::<V, B>(plan, beta, first);
                    for at in 0..B {
                        alpha[first + at] = row_cost[first + at].mul_add(rate, 1.0) - sums[at];
                    }
                }
                sum_columns::<V, B>(alpha, plan, gaps);
                let mut error = rate.all(0.0);
                for j in 0..n {
                    gaps[j] =
                        column_cost[j].mul_add(rate, 1.0) - masses[j].mul_add(beta[j], gaps[j]);
                    error += gaps[j].abs();
                }
                let goal = GRADIENT_TOLERANCE * n as f32;
                let active = error.simd_gt(goal);
                if !active.any_true() || sweep == MOST_SWEEPS {
                    break error.simd_le(goal);
                }
                for j in 0..n {
                    let target = gaps[j].mul_add(masses[j].approximate_recip(), beta[j]);
                    let (next, last) = match sweep {
                        0 => (target, target),
                        _ => (target * 1.5 - (beta[j] + previous[j]) * 0.25, beta[j]),
                    };
                    (beta[j], previous[j]) = (active.select(next, beta[j]), last);
                }
                sweep += 1;
            }
        })
    }

    /// Writes the gradients of `outer · <C, P> / 2`. The cost's is `2 (1 - C)² (x - y)`.
    fn backprop<const N: usize, const B: usize>(
        &self,
        points: Points<V>,
        rate: V,
        outer: V,
        [grad_x, grad_y]: [&mut [V]; 2],
    ) {
        vectorized!(self.isa, {
            let (n, zero) = (self.size.known::<N>().1, rate.all(0.0));
            let (xs, ys) = (
                &points.x.as_chunks::<2>().0[..n],
                &points.y.as_chunks::<2>().0[..n],
            );
            let (grad_x, sums_y) = (
                &mut grad_x.as_chunks_mut().0[..n],
                &mut grad_y.as_chunks_mut().0[..n],
            );
            let (alpha, beta, falling) = (&self.alpha[..n], &self.beta[..n], -rate);
            sums_y.fill([zero; 2]);
            let rows = self.matrix.chunks_exact(n).zip(self.cost.chunks_exact(n));
            for (i, (row, costs)) in (0..n).zip(rows) {
                let (x, alpha, mut sum) = (xs[i], alpha[i], [zero; 2]);
                for j in 0..n {
                    let nearness = zero.all(1.0) - costs[j];
                    let grad = row[j] * costs[j].mul_add(falling, alpha + beta[j]);
                    let weight = grad * (nearness * nearness);
                    for axis in 0..2 {
                        let gap = x[axis] - ys[j][axis];
                        sum[axis] = gap.mul_add(weight, sum[axis]);
                        sums_y[j][axis] = gap.mul_add(weight, sums_y[j][axis]);
                    }
                }
                grad_x[i] = [sum[0] * outer, sum[1] * outer];
            }
            for sum in sums_y.as_flattened_mut() {
                *sum *= -outer;
            }
        })
    }
}

/// `out = leftᵀ · matrix`, for a square matrix.
#[inline(always)]
fn sum_columns<V: Lanes, const B: usize>(left: &[V], matrix: &[V], out: &mut [V]) {
    for first in blocks::<B>(out.len()) {
        let sums = column_sums::<V, B>(left, matrix, out.len(), first);
        out[first..][..B].copy_from_slice(&sums);
    }
}
