//! A dense factorisation of a plan's Laplacian, which no conditioning defeats.

use super::plan::Plan;
use crate::reference::matrix::add_scaled;
use crate::reference::simd::{Entry, combine, dot, padded, sum, vectorized};
use crate::stop;

#[derive(Default)]
pub(super) struct Factors {
    /// The links of each row of the plan to the columns, then of each column to those after it.
    links: Vec<f64>,
    /// For each of those, one over the sum of its links and its leak.
    inverse_pivots: Vec<f64>,
    /// For each of those, the share of that sum that is its leak.
    leaking: Vec<f64>,
    terms: Vec<(f64, usize)>,
}

impl Factors {
    /// Eliminates the rows, then the columns, of the graph whose links are the plan's entries. Each
    /// pivot is a sum of positive links, so nothing cancels.
    pub fn factorise(&mut self, plan: &Plan, leaks: &[f64]) {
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

    /// Replaces a right-hand side by its solution.
    pub fn substitute(&self, z: &mut [f64]) {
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
