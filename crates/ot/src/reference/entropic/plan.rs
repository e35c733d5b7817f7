//! A plan as a kernel with scaled rows and columns.

use super::costs::{Costs, FLAT, SHARP};
use super::kernel::Kernel;
use crate::reference::matrix::Matrix;
use crate::reference::simd::{dot, least, norm, sum, vectorized};

/// Lighter columns are given this mass, which leaves room to scale them.
const LEAST_MASS: f64 = 1e-100;

/// `P = diag(u) K diag(w)`.
pub(super) struct Plan<'a> {
    pub a: &'a [f64],
    pub b: Vec<f64>,
    pub kernel: Kernel,
    pub u: Vec<f64>,
    pub w: Vec<f64>,
    /// `P1` and `Pᵀ1`.
    pub rows: Vec<f64>,
    pub columns: Vec<f64>,
    /// What the columns lack of their masses.
    pub shortfall: Vec<f64>,
    /// The total error of the marginals.
    pub error: f64,
}

impl<'a> Plan<'a> {
    /// Starts from `w = b`. The other vectors are yet to be found.
    pub fn new(kernel: Kernel, a: &'a [f64], b: &[f64]) -> Self {
        let b: Vec<f64> = b.iter().map(|b| b.max(LEAST_MASS)).collect();
        Self {
            a,
            kernel,
            u: a.to_vec(),
            w: b.clone(),
            rows: a.to_vec(),
            columns: b.clone(),
            shortfall: b.clone(),
            b,
            error: f64::INFINITY,
        }
    }

    /// Whether an `f32` kernel has the range and the digits for this problem, and is worth having.
    pub fn suits_f32(costs: &Costs, a: &[f64], b: &[f64], reg: f64) -> bool {
        (FLAT..SHARP).contains(&(costs.spread / reg))
            && b.len() > 8
            && least(a).min(least(b)) > 1e-9
    }

    /// Sets `u` so that the rows have their masses, and measures the columns.
    pub fn fit_rows(&mut self) {
        let (a, u) = (self.a, &mut self.u[..]);
        self.kernel.sweep(&self.w, &mut self.columns, |i, dot| {
            u[i] = a[i] / dot;
            u[i]
        });
        let columns = self.columns.iter_mut().zip(&self.w).zip(&self.b);
        for (((column, w), b), shortfall) in columns.zip(&mut self.shortfall) {
            *column = (*column * w).max(f64::MIN_POSITIVE);
            *shortfall = b - *column;
        }
        // This much is rounding, which no step could remove.
        let excess = sum(&self.shortfall);
        (self.shortfall.iter_mut().zip(&self.b)).for_each(|(gap, b)| *gap -= excess * b);
        self.error = norm(&self.shortfall);
    }

    /// The most that `w / b` may be from 1, as a factor, before dropped entries could count.
    pub fn reach(&self) -> f64 {
        if self.kernel.narrow { 1e7 } else { 1e20 }
    }

    pub fn has_drifted(&self) -> bool {
        let (reach, pairs) = (self.reach(), self.w.iter().zip(&self.b));
        pairs.fold(false, |far, (&w, &b)| {
            far | (w > b * reach) | (b > w * reach)
        })
    }

    /// Moves `w / b` into the kernel's bias. Its entries are then out of date.
    pub fn absorb(&mut self) {
        for ((bias, w), &b) in self.kernel.bias.iter_mut().zip(&mut self.w).zip(&self.b) {
            *bias += (*w / b).ln();
            *w = b;
        }
    }

    #[inline(always)]
    pub fn row(&self, i: usize, out: &mut [f64]) {
        self.kernel.scaled_row(i, self.u[i], &self.w, out);
    }

    /// `<C, P>`.
    pub fn total_cost(&self, costs: &Costs) -> f64 {
        let (mut masses, mut total) = (self.w.clone(), 0.0);
        vectorized!(_ => for (i, costs) in costs.matrix.rows().enumerate() {
            self.row(i, &mut masses);
            total += dot(&masses, costs);
        });
        total
    }

    pub fn to_matrix(&self) -> Matrix {
        let mut matrix = self.zeros();
        vectorized!(_ => for (i, row) in matrix.rows_mut().enumerate() {
            self.row(i, row);
        });
        matrix
    }

    /// A matrix of the plan's size.
    pub fn zeros(&self) -> Matrix {
        let (height, width) = (self.u.len(), self.w.len());
        Matrix {
            height,
            width,
            entries: vec![0.0; height * width],
        }
    }
}
