//! A fixed number of Sinkhorn steps, in the log domain, and back-propagation through them.

use crate::reference::matrix::{Matrix, add_scaled, log_sum_exp};

/// The steps `u = a / Kv`, `v = b / Kᵀu` from `v = 1`.
pub(super) struct Steps<'a> {
    log_kernel: Matrix,
    a: &'a [f64],
    b: &'a [f64],
    /// `log u` and `log v`, at the start and after each step.
    history: Vec<(Vec<f64>, Vec<f64>)>,
}

impl<'a> Steps<'a> {
    pub fn run(cost: &Matrix, a: &'a [f64], b: &'a [f64], reg: f64, count: u32) -> Self {
        // The first step absorbs any constant in a row, and removing it keeps digits.
        let least: Vec<f64> = cost
            .rows()
            .map(|row| row.iter().copied().fold(f64::INFINITY, f64::min))
            .collect();
        let log_kernel = cost.map(|i, _, cost| (least[i] - cost) / reg);
        let by_column = log_kernel.transposed();
        let rescale = |kernel: &Matrix, weights: &[f64], other: &[f64]| -> Vec<f64> {
            let mass = |row: &[f64]| {
                log_sum_exp(row.iter().zip(other).map(|(entry, other)| entry + other))
            };
            kernel
                .rows()
                .zip(weights)
                .map(|(row, weight)| weight.ln() - mass(row))
                .collect()
        };
        let mut history = vec![(vec![0.0; a.len()], vec![0.0; b.len()])];
        for step in 0..count as usize {
            let log_u = rescale(&log_kernel, a, &history[step].1);
            let log_v = rescale(&by_column, b, &log_u);
            history.push((log_u, log_v));
        }
        Self {
            log_kernel,
            a,
            b,
            history,
        }
    }

    /// `log(P / (a × b))` after the last step.
    pub fn log_ratio(&self) -> Matrix {
        let (log_u, log_v) = &self.history[self.history.len() - 1];
        self.log_kernel
            .map(|i, j, entry| entry + log_u[i] + log_v[j] - self.a[i].ln() - self.b[j].ln())
    }

    /// `∂<C, P>/∂C` through every step.
    pub fn cost_gradient(&self, plan: &Matrix, cost: &Matrix, reg: f64) -> Matrix {
        let mut by_log_kernel = plan.map(|i, j, mass| mass * cost[i][j] / reg);
        let (mut by_log_u, mut by_log_v) = (by_log_kernel.row_sums(), by_log_kernel.column_sums());
        for ((_, earlier_log_v), (log_u, log_v)) in
            self.history.iter().zip(&self.history[1..]).rev()
        {
            let through_v = self
                .log_kernel
                .map(|i, j, entry| -by_log_v[j] * (entry + log_u[i] + log_v[j]).exp() / self.b[j]);
            add_scaled(&mut by_log_u, 1.0, &through_v.row_sums());
            let through_u = self.log_kernel.map(|i, j, entry| {
                -by_log_u[i] * (entry + log_u[i] + earlier_log_v[j]).exp() / self.a[i]
            });
            by_log_v = through_u.column_sums();
            by_log_u.fill(0.0);
            add_scaled(&mut by_log_kernel.entries, 1.0, &through_v.entries);
            add_scaled(&mut by_log_kernel.entries, 1.0, &through_u.entries);
        }
        plan.map(|i, j, mass| mass - by_log_kernel[i][j])
    }
}
