//! The linear system of both Newton's step and the implicit gradient:
//! `(diag(Pᵀ1) - Pᵀ diag(P1)⁻¹ P + diag(leaks)) z = rhs`.

use super::factors::Factors;
use super::plan::Plan;
use super::sparse::Sparse;
use crate::reference::matrix::add_scaled;
use crate::reference::simd::{dot, larger, norm, vectorized};
use crate::stop;

/// A smaller system that once needed factors is quickest with fresh ones.
const LEAST_REUSED: usize = 80;
/// The steps for which the column sums stand in for a dense diagonal, which takes a pass.
const PLAIN_STEPS: usize = 8;

/// Solves by conjugate gradients until they have cost as much as a factorisation would. The factors
/// then precondition the systems that follow.
#[derive(Default)]
pub(super) struct Laplacian {
    sparse: Sparse,
    factors: Option<Factors>,
    /// Whether a system has needed more than [`PLAIN_STEPS`].
    stiff: bool,
}

impl Laplacian {
    /// Sets `z` to a solution whose residual is at most `tolerance` in all.
    pub fn solve(
        &mut self,
        plan: &Plan,
        leaks: &[f64],
        rhs: &[f64],
        tolerance: f64,
        z: &mut [f64],
    ) {
        let is_direct = self.factors.is_some() && rhs.len() < LEAST_REUSED;
        if is_direct || !self.iterate(plan, leaks, rhs, tolerance, z) {
            let factors = self.factors.get_or_insert_default();
            factors.factorise(plan, leaks);
            z.copy_from_slice(rhs);
            factors.substitute(z);
        }
    }

    /// Whether conjugate gradients were enough.
    fn iterate(
        &mut self,
        plan: &Plan,
        leaks: &[f64],
        rhs: &[f64],
        tolerance: f64,
        z: &mut [f64],
    ) -> bool {
        let (size, saving) = (rhs.len(), self.sparse.take(plan, leaks));
        let steps = match self.factors {
            Some(_) => size / 16,
            None => (10 + size / 4) * saving.unwrap_or(1),
        };
        let mut room = vec![0.0; 5 * size];
        let mut parts = room.chunks_exact_mut(size);
        let [residual, direction, image, work, diagonal] =
            [(); 5].map(|_| parts.next().expect("there are five"));
        let weights = Vec::from_iter((plan.u.iter().zip(&plan.rows)).map(|(u, row)| u / row * u));
        let (w, columns, leaks) = (&plan.w[..size], &plan.columns[..size], &leaks[..size]);
        residual.copy_from_slice(rhs);
        z.fill(0.0);
        let mut last = 1.0;
        for step in 0..steps {
            if norm(residual) <= tolerance || stop::requested() {
                return true;
            }
            if let Some(factors) = &self.factors {
                work.copy_from_slice(residual);
                factors.substitute(work);
            } else {
                let is_slow = step == PLAIN_STEPS && !self.stiff && saving.is_none();
                self.stiff |= is_slow;
                if step == 0 || is_slow {
                    diagonal.copy_from_slice(columns);
                    if saving.is_some() {
                        self.sparse.subtract_diagonal(diagonal);
                    } else if self.stiff {
                        subtract_diagonal(plan, diagonal, work);
                    }
                    (0..size).for_each(|j| diagonal[j] = larger(diagonal[j], 0.0) + leaks[j]);
                    direction.fill(0.0);
                }
                (0..size).for_each(|j| work[j] = residual[j] / diagonal[j]);
            }
            let energy = dot(residual, work);
            let momentum = energy / last;
            (0..size).for_each(|j| direction[j] = work[j] + momentum * direction[j]);
            if saving.is_some() {
                self.sparse.sweep(direction, image);
            } else {
                (0..size).for_each(|j| work[j] = w[j] * direction[j]);
                plan.kernel.sweep(work, image, |i, dot| weights[i] * dot);
                (0..size).for_each(|j| image[j] *= w[j]);
            }
            (0..size).for_each(|j| image[j] = (columns[j] + leaks[j]) * direction[j] - image[j]);
            let length = energy / dot(direction, image);
            if !(length > 0.0 && length.is_finite()) {
                return false;
            }
            add_scaled(z, length, direction);
            add_scaled(residual, -length, image);
            last = energy;
        }
        norm(residual) <= tolerance
    }
}

/// Subtracts the diagonal of `Pᵀ diag(P1)⁻¹ P`.
fn subtract_diagonal(plan: &Plan, from: &mut [f64], row: &mut [f64]) {
    vectorized!(_ => for (i, mass) in plan.rows.iter().enumerate() {
        plan.kernel.scaled_row(i, plan.u[i] / mass.sqrt(), &plan.w, row);
        for (from, &entry) in from.iter_mut().zip(&*row) {
            // A smaller number's square would be subnormal, and slow.
            *from -= larger(entry, 1e-140).powi(2);
        }
    });
}
