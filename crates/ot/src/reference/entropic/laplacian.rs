//! The linear system of both Newton's step and the implicit gradient:
//! `(diag(Pᵀ1) - Pᵀ diag(P1)⁻¹ P + diag(leaks)) z = rhs`.

use super::plan::Plan;
use super::simd::{Entry, combine, dot, norm, padded, sum, vectorized};
use crate::reference::matrix::add_scaled;
use crate::stop;

/// Conjugate gradients are not tried with fewer steps than this to spend.
const FEWEST_STEPS: usize = 5;

/// Solves by conjugate gradients until they have cost as much as a factorisation would. The factors
/// then precondition the systems that follow.
#[derive(Default)]
pub(super) struct Laplacian {
    /// The links of each row of the plan to the columns, then of each column to those after it.
    links: Vec<f64>,
    /// For each of those, one over the sum of its links and its leak; empty before a factorisation.
    inverse_pivots: Vec<f64>,
    /// For each of those, the share of that sum that is its leak.
    leaking: Vec<f64>,
    terms: Vec<(f64, usize)>,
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
        let factorised = !self.inverse_pivots.is_empty();
        let steps = if factorised {
            rhs.len() / 16
        } else {
            10 + rhs.len() / 4
        };
        if steps >= FEWEST_STEPS && self.iterate(plan, leaks, rhs, tolerance, steps, z) {
            return;
        }
        self.factorise(plan, leaks);
        z.copy_from_slice(rhs);
        self.substitute(z);
    }

    /// Whether at most `steps` of conjugate gradients were enough.
    fn iterate(
        &self,
        plan: &Plan,
        leaks: &[f64],
        rhs: &[f64],
        tolerance: f64,
        steps: usize,
        z: &mut [f64],
    ) -> bool {
        let size = rhs.len();
        let mut room = vec![0.0; 4 * size];
        let [residual, direction, image, work] = {
            let mut parts = room.chunks_exact_mut(size);
            [(); 4].map(|_| parts.next().expect("there are four"))
        };
        let weights = Vec::from_iter((plan.u.iter().zip(&plan.rows)).map(|(u, row)| u / row * u));
        let (w, columns, leaks) = (&plan.w[..size], &plan.columns[..size], &leaks[..size]);
        residual.copy_from_slice(rhs);
        z.fill(0.0);
        let mut last = 1.0;
        for _ in 0..steps {
            if norm(residual) <= tolerance || stop::requested() {
                return true;
            }
            if self.inverse_pivots.is_empty() {
                (0..size).for_each(|j| work[j] = residual[j] / (columns[j] + leaks[j]));
            } else {
                work.copy_from_slice(residual);
                self.substitute(work);
            }
            let energy = dot(residual, work);
            let momentum = energy / last;
            for j in 0..size {
                direction[j] = work[j] + momentum * direction[j];
                work[j] = w[j] * direction[j];
            }
            plan.kernel.sweep(work, image, |i, dot| weights[i] * dot);
            for j in 0..size {
                image[j] = (columns[j] + leaks[j]) * direction[j] - w[j] * image[j];
            }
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

    /// Eliminates the rows, then the columns, of the graph whose links are the plan's entries. Each
    /// pivot is a sum of positive links, so nothing cancels.
    fn factorise(&mut self, plan: &Plan, leaks: &[f64]) {
        let (height, size) = (plan.u.len(), leaks.len());
        let (stride, lanes) = (padded::<f64>(size), padded::<f64>(1));
        self.links.resize((height + size) * stride, 0.0);
        self.inverse_pivots.resize(height + size, 0.0);
        self.leaking.resize(height + size, 0.0);
        self.terms.resize(height + size, (0.0, 0));
        let (inverses, leaking) = (&mut self.inverse_pivots[..], &mut self.leaking[..]);
        let terms = &mut self.terms[..];
        vectorized!(isa => {
            for (i, links) in self.links.chunks_exact_mut(stride).take(height).enumerate() {
                plan.row(i, links);
                inverses[i] = 1.0 / plan.rows[i].max(f64::MIN_POSITIVE);
            }
            for (j, &own) in leaks.iter().enumerate() {
                if j % 64 == 63 && stop::requested() {
                    return;
                }
                let (node, first) = (height + j, (j + 1) & !(lanes - 1));
                let (earlier, links) = self.links.split_at_mut(node * stride);
                let (mut leak, mut count) = (own, 0);
                // Most links of a sharp plan are too weak to count beside the leak.
                let weakest = 1e-3 * own;
                for k in 0..node {
                    let link = earlier[k * stride + j];
                    leak += link * leaking[k];
                    terms[count] = (link * inverses[k], k * stride + first);
                    count += usize::from(link > weakest);
                }
                let links = &mut links[..stride];
                links[first..].fill(f64::SEED);
                combine(isa, &mut links[first..], earlier, &terms[..count]);
                inverses[node] = 1.0 / (leak + sum(&links[j + 1..size])).max(f64::MIN_POSITIVE);
                leaking[node] = leak * inverses[node];
            }
        });
    }

    fn substitute(&self, z: &mut [f64]) {
        let (size, stride) = (z.len(), padded::<f64>(z.len()));
        let height = self.inverse_pivots.len() - size;
        let (links, inverses) = (
            &self.links[height * stride..],
            &self.inverse_pivots[height..],
        );
        vectorized!(_ => {
            for j in 0..size {
                let share = z[j] * inverses[j];
                add_scaled(&mut z[j + 1..], share, &links[j * stride..][j + 1..size]);
            }
            for j in (0..size).rev() {
                z[j] = (z[j] + dot(&links[j * stride..][j + 1..size], &z[j + 1..])) * inverses[j];
            }
        });
    }
}
