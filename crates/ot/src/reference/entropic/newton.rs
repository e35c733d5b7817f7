//! The converged entropic plan, and its implicit derivative.
//!
//! The state is `L = log(P / (a × b))`. Each change of the potentials is folded into it, since
//! recomputing `(f + g - C) / reg` would lose the digits that `C / reg` has before the point.

use crate::exact::Exact;
use crate::reference::matrix::{Matrix, add_scaled, dot, largest_magnitude, log_sum_exp};

/// The total error of the marginals that the solver aims for.
const GOAL: f64 = 1e-13;
/// The same, for an annealing stage that only starts the next one.
const STAGE_GOAL: f64 = 1e-4;
/// Each annealing stage divides the regularisation by this.
const COOLING: f64 = 4.0;
const MOST_STEPS: usize = 400;
/// Above this cost over `reg`, a mass as small as [`GOAL`] may carry a cost that shows in the total.
const SHARP: f64 = 1e6;
/// More than `-log` of any mass that counts.
const MOST_LOG_MASS: f64 = 100.0;

/// `L` for positive weights, by Newton's method on the column potential while `reg` is annealed.
pub(super) fn solve(cost: &Matrix, a: &[f64], b: &[f64], reg: f64) -> Matrix {
    if cost.width > cost.height {
        // Newton's system has one unknown a column.
        return solve(&cost.transposed(), b, a, reg).transposed();
    }
    let mut reduced = cost.clone();
    reduced.reduce();
    let mut range = largest_magnitude(&reduced.entries);
    if range > SHARP * reg {
        range = range.min(largest_useful_cost(&reduced, a, b, reg));
    }
    let (mut temperature, mut stages) = (reg, 0);
    while range > 4.0 * temperature {
        temperature *= COOLING;
        stages += 1;
    }
    let mut log_ratio = reduced.map(|_, _, cost| match cost <= range {
        true => -cost / temperature,
        false => -1e300,
    });
    for _ in 0..stages {
        balance(&mut log_ratio, a, b, STAGE_GOAL);
        log_ratio
            .entries
            .iter_mut()
            .for_each(|entry| *entry = (*entry * COOLING).max(-1e300));
    }
    balance(&mut log_ratio, a, b, GOAL);
    log_ratio
}

/// A dearer entry gets no mass: any cycle through it and the exact plan's entries is far cheaper
/// without it. Annealing from above such costs would round the others away.
fn largest_useful_cost(cost: &Matrix, a: &[f64], b: &[f64], reg: f64) -> f64 {
    let mut exact = Exact::default();
    let used = exact.solve(&cost.entries, a, b).map(|(i, j, _)| cost[i][j]);
    2.0 * cost.width as f64 * (used.fold(0.0, f64::max) + MOST_LOG_MASS * reg)
}

/// `L` for a cloud against itself. One potential serves both sides, which fixes even the entries
/// of the plan that are too small to show in a marginal.
pub(super) fn solve_symmetric(cost: &Matrix, a: &[f64], reg: f64) -> Matrix {
    let mut log_ratio = cost.map(|_, _, cost| (-cost / reg).max(-1e300));
    let log_a: Vec<f64> = a.iter().map(|a| a.ln()).collect();
    for _ in 0..10 * MOST_STEPS {
        let mass =
            |row: &[f64]| log_sum_exp(row.iter().zip(&log_a).map(|(entry, log_a)| entry + log_a));
        let excess: Vec<f64> = log_ratio.rows().map(mass).collect();
        if largest_magnitude(&excess) < GOAL {
            break;
        }
        log_ratio = log_ratio.map(|i, j, entry| entry - (excess[i] + excess[j]) / 2.0);
    }
    log_ratio
}

fn balance(log_ratio: &mut Matrix, a: &[f64], b: &[f64], goal: f64) {
    let mut plan = log_ratio.clone();
    for steps_left in (0..MOST_STEPS).rev() {
        for ((logs, masses), a) in log_ratio.rows_mut().zip(plan.rows_mut()).zip(a) {
            let top = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            for ((mass, log), b) in masses.iter_mut().zip(&*logs).zip(b) {
                *mass = b * (log - top).exp();
            }
            let total: f64 = masses.iter().sum();
            let excess = top + total.ln();
            logs.iter_mut().for_each(|log| *log -= excess);
            masses.iter_mut().for_each(|mass| *mass *= a / total);
        }
        let mut shortfall = b.to_vec();
        add_scaled(&mut shortfall, -1.0, &plan.column_sums());
        let error: f64 = shortfall.iter().map(|gap| gap.abs()).sum();
        if error < goal || steps_left == 0 {
            return;
        }
        let direction = solve_laplacian(&plan, b, 0.1 * error, shortfall.clone());
        let Some(step) = line_search(&plan, a, b, &shortfall, direction) else {
            return;
        };
        log_ratio
            .rows_mut()
            .for_each(|row| add_scaled(row, 1.0, &step));
    }
}

/// Shortens `step` until the dual objective rises by a tenth of `<gradient, step>` (Armijo's rule).
fn line_search(
    plan: &Matrix,
    a: &[f64],
    b: &[f64],
    gradient: &[f64],
    mut step: Vec<f64>,
) -> Option<Vec<f64>> {
    let mut factor = (16.0 / largest_magnitude(&step)).min(1.0);
    for _ in 0..60 {
        step.iter_mut().for_each(|entry| *entry *= factor);
        let growth: Vec<f64> = step.iter().map(|entry| entry.exp_m1()).collect();
        let loss: f64 = plan
            .rows()
            .zip(a)
            .map(|(row, a)| a * (dot(row, &growth) / a).ln_1p())
            .sum();
        let rounding = 2e-15 * largest_magnitude(&step);
        if dot(b, &step) - loss + rounding >= 0.1 * dot(gradient, &step) {
            return Some(step);
        }
        factor = 0.5;
    }
    None
}

/// Solves `(diag(Pᵀ1) - Pᵀ diag(P1)⁻¹ P + damping · diag(b)) z = rhs`.
///
/// The matrix is a graph Laplacian, so each pivot is a sum of positive links and nothing cancels.
fn solve_laplacian(plan: &Matrix, b: &[f64], damping: f64, mut rhs: Vec<f64>) -> Vec<f64> {
    let size = plan.width;
    let mut links = Matrix::from_fn(size, size, |_, _| 0.0);
    for (row, mass) in plan
        .rows()
        .zip(plan.row_sums())
        .filter(|&(_, mass)| mass > 0.0)
    {
        for j in 0..size {
            add_scaled(&mut links[j][j + 1..], row[j] / mass, &row[j + 1..]);
        }
    }
    let mut leaks: Vec<f64> = b
        .iter()
        .map(|b| (damping * b).max(f64::MIN_POSITIVE))
        .collect();
    let mut pivots = vec![0.0; size];
    for k in 0..size {
        let (done, rest) = links.entries.split_at_mut((k + 1) * size);
        let pivot_row = &done[k * size..];
        pivots[k] = leaks[k] + pivot_row[k + 1..].iter().sum::<f64>();
        for (j, row) in (k + 1..).zip(rest.chunks_exact_mut(size)) {
            let share = pivot_row[j] / pivots[k];
            add_scaled(&mut row[j + 1..], share, &pivot_row[j + 1..]);
            leaks[j] += share * leaks[k];
            rhs[j] += share * rhs[k];
        }
    }
    for k in (0..size).rev() {
        rhs[k] = (rhs[k] + dot(&links[k][k + 1..], &rhs[k + 1..])) / pivots[k];
    }
    let mean = dot(&rhs, b);
    rhs.iter().map(|entry| entry - mean).collect()
}

/// `∂<C, P>/∂C = P ∘ (1 + L - α - β)`, where `α[i] + β[j]` is the least-squares fit of `L` with
/// weights `P`.
pub(super) fn implicit_gradient(plan: &Matrix, log_ratio: &Matrix) -> Matrix {
    if plan.width > plan.height {
        return implicit_gradient(&plan.transposed(), &log_ratio.transposed()).transposed();
    }
    let masses = plan.row_sums();
    let centred = |matrix: &Matrix| {
        let mean = |i: usize| dot(&plan[i], &matrix[i]) / masses[i].max(f64::MIN_POSITIVE);
        let means: Vec<f64> = (0..plan.height).map(mean).collect();
        matrix.map(|i, _, entry| entry - means[i])
    };
    let rest = centred(log_ratio);
    let rhs = plan.map(|i, j, mass| mass * rest[i][j]).column_sums();
    let beta = solve_laplacian(plan, &plan.column_sums(), 1e-15, rhs);
    centred(&rest.map(|_, j, entry| entry - beta[j]))
        .map(|i, j, misfit| plan[i][j] * (1.0 + misfit))
}
