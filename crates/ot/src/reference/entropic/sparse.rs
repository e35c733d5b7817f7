//! The entries of a sharp plan that count in its Laplacian, which are few.

use super::plan::Plan;
use crate::reference::simd::{above_one, fold, vectorized};

/// Narrower plans are quicker in full.
const LEAST_WIDTH: usize = 48;
/// A sweep costs this many times more for each entry here than in the kernel.
const ENTRY_COST: usize = 8;
/// The most of a row's mass that may be in weak entries. A broad plan has only weak ones.
const MOST_DROPPED: f64 = 0.05;
/// The rows from which both are estimated.
const SAMPLE: usize = 8;

/// `diag(P1)^(-1/2) P` in compressed rows, without its weak entries.
#[derive(Default)]
pub(super) struct Sparse {
    ends: Vec<usize>,
    entries: Vec<(u32, f64)>,
}

impl Sparse {
    /// Takes the entries that count beside their column's leak, if that saves time, and says
    /// by what factor.
    pub fn take(&mut self, plan: &Plan, leaks: &[f64]) -> Option<usize> {
        let (height, width) = (plan.u.len(), leaks.len());
        if width < LEAST_WIDTH {
            return None;
        }
        // A row comes out in units of each column's least entry that counts.
        let least = Vec::from_iter(leaks.iter().map(|leak| 0.1 * leak));
        let scaling = Vec::from_iter(plan.w.iter().zip(&least).map(|(w, least)| w / least));
        let mut row = vec![0.0; width.next_multiple_of(64)];
        let (mut kept, mut dropped) = (0, 0.0);
        for k in 0..SAMPLE {
            let i = (2 * k + 1) * height / (2 * SAMPLE);
            plan.kernel.scaled_row(i, plan.u[i], &scaling, &mut row);
            kept += row.iter().filter(|&&entry| entry > 1.0).count();
            let weak = |entry: f64, least: f64| if entry > 1.0 { 0.0 } else { entry * least };
            dropped += fold((&row[..width], &least), 0.0, weak, |x, y| x + y) / plan.rows[i];
        }
        if kept * ENTRY_COST > SAMPLE * width || dropped > MOST_DROPPED * SAMPLE as f64 {
            return None;
        }
        self.ends.clear();
        self.entries.clear();
        vectorized!(isa => for i in 0..height {
            plan.kernel.scaled_row(i, plan.u[i], &scaling, &mut row);
            let factor = 1.0 / plan.rows[i].sqrt();
            for (chunk, first) in row.as_chunks::<64>().0.iter().zip((0..).step_by(64)) {
                let mut strong = above_one(isa, chunk);
                while strong != 0 {
                    let j = first + strong.trailing_zeros() as usize;
                    self.entries.push((j as u32, row[j] * least[j] * factor));
                    strong &= strong - 1;
                }
            }
            self.ends.push(self.entries.len());
        });
        Some((height * width / (ENTRY_COST * (self.entries.len() + height + width))).max(1))
    }

    /// Sets `out` to `Pᵀ diag(P1)⁻¹ P z`.
    pub fn sweep(&self, z: &[f64], out: &mut [f64]) {
        out.fill(0.0);
        let mut start = 0;
        for &end in &self.ends {
            let row = &self.entries[start..end];
            let dot: f64 = row.iter().map(|&(j, entry)| entry * z[j as usize]).sum();
            for &(j, entry) in row {
                out[j as usize] += entry * dot;
            }
            start = end;
        }
    }

    /// Subtracts that matrix's diagonal.
    pub fn subtract_diagonal(&self, from: &mut [f64]) {
        for &(j, entry) in &self.entries {
            from[j as usize] -= entry * entry;
        }
    }
}
