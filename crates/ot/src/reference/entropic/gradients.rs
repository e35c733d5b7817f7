//! The derivatives of a converged plan's cost and objective.

use super::costs::{Costs, FLAT};
use super::laplacian::Laplacian;
use super::plan::Plan;
use crate::reference::matrix::{Matrix, add_scaled};
use crate::reference::simd::{dot, most, norm, sum, vectorized};

/// The gradient by the mass of a point that has none, from its costs to the other cloud.
pub(super) type Massless<'a> = Box<dyn Fn(&[f64]) -> f64 + 'a>;

/// Derivatives by the cost and by the masses. Those by the masses are defined up to a constant a side.
pub(in crate::reference) struct Gradients<'a> {
    pub cost: Matrix,
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    pub(super) massless: [Massless<'a>; 2],
}

impl Gradients<'_> {
    /// The entry of `a` for one more row, with these costs, as its mass rises from 0.
    pub fn massless_row(&self, costs: &[f64]) -> f64 {
        self.massless[0](costs)
    }

    /// The entry of `b` for one more column.
    pub fn massless_column(&self, costs: &[f64]) -> f64 {
        self.massless[1](costs)
    }

    pub(super) fn transposed(mut self) -> Self {
        self.massless.reverse();
        Self {
            cost: self.cost.transposed(),
            a: self.b,
            b: self.a,
            massless: self.massless,
        }
    }
}

/// A new point's line of the kernel, `exp((potential - costs) / reg - top)`, and its `top`.
pub(super) fn kernel_line(potential: &[f64], costs: &[f64], reg: f64) -> (Vec<f64>, f64) {
    let mut line = Vec::from_iter(potential.iter().zip(costs).map(|(f, cost)| f - cost));
    let top = most(&line);
    (line.iter_mut()).for_each(|entry| *entry = ((*entry - top) / reg).exp());
    (line, top)
}

/// Of `<C, P>`. With `α[i] + β[j]` the least-squares fit to `C` with weights `P`, they are `α`, `β`
/// and `P ∘ (1 + (α + β - C) / reg)`.
pub(super) fn implicit<'a>(plan: &'a Plan, costs: &Costs, tolerance: f64) -> Gradients<'a> {
    let (kernel, reg, size) = (&plan.kernel, plan.kernel.temperature, plan.w.len());
    // What is fitted is `log(P / b)`, which is `-C / reg` but for potentials, and is small.
    let mut bias = kernel.bias.clone();
    (0..size).for_each(|j| bias[j] += (plan.w[j] / plan.b[j]).ln());
    let (mut cost, mut alpha) = (plan.zeros(), costs.f.clone());
    let [mut masses, mut rhs, mut fit] = [(); 3].map(|_| vec![0.0; size]);
    vectorized!(_ => for (i, logs) in cost.rows_mut().enumerate() {
        let mean = mean_log(plan, costs, i, &bias, logs, &mut masses);
        for ((rhs, mass), log) in rhs.iter_mut().zip(&masses).zip(&*logs) {
            *rhs += mass * (log - mean);
        }
    });
    let excess = sum(&rhs);
    add_scaled(&mut rhs, -excess, &plan.columns);
    let damping = kernel.rounding();
    let leaks = Vec::from_iter(plan.columns.iter().map(|column| damping * column));
    let tolerance = (tolerance * (costs.spread / reg).min(1.0)).max(1e-12 * norm(&rhs));
    Laplacian::default().solve(plan, &leaks, &rhs, tolerance, &mut fit);
    let mean = dot(&fit, &plan.columns);
    (bias.iter_mut().zip(&fit)).for_each(|(bias, fit)| *bias -= fit - mean);
    rhs.fill(0.0);
    vectorized!(_ => for (i, logs) in cost.rows_mut().enumerate() {
        let mean = mean_log(plan, costs, i, &bias, logs, &mut masses);
        for ((log, mass), residual) in logs.iter_mut().zip(&masses).zip(&mut rhs) {
            let misfit = mass * (*log - mean);
            *log = mass + misfit;
            *residual += misfit;
        }
        alpha[i] -= reg * mean;
    });
    // The residual sets right the columns that are too light for the tolerance to notice.
    let beta = (0..size).map(|j| costs.g[j] + reg * (bias[j] - rhs[j] / plan.columns[j]));
    let beta = Vec::from_iter(beta);

    let [f, g] = kernel.potentials(costs);
    let massless = |potential: Vec<f64>, scaling: &'a [f64], fitted: Vec<f64>| -> Massless<'a> {
        Box::new(move |costs| {
            let (mut shares, _) = kernel_line(&potential, costs, reg);
            (shares.iter_mut().zip(scaling)).for_each(|(share, scaling)| *share *= scaling);
            (dot(&shares, costs) - dot(&shares, &fitted)) / sum(&shares).max(f64::MIN_POSITIVE)
        })
    };
    Gradients {
        massless: [
            massless(g, &plan.w, beta.clone()),
            massless(f, &plan.u, alpha.clone()),
        ],
        cost,
        a: alpha,
        b: beta,
    }
}

/// Sets `logs` to `bias - R[i] / reg` and `masses` to `P[i]`, and returns the mean of one by the other.
#[inline(always)]
fn mean_log(
    plan: &Plan,
    costs: &Costs,
    i: usize,
    bias: &[f64],
    logs: &mut [f64],
    masses: &mut [f64],
) -> f64 {
    costs.logs(i, plan.kernel.temperature, bias, logs);
    plan.row(i, masses);
    dot(masses, logs) / sum(masses).max(f64::MIN_POSITIVE)
}

/// Of the objective, which the plan minimises: they are the plan and the dual potentials.
pub(super) fn dual<'a>(plan: &'a Plan, costs: &Costs) -> Gradients<'a> {
    let (reg, [a, b]) = (plan.kernel.temperature, potentials(plan, costs));
    let massless = |potential: Vec<f64>, masses: &'a [f64]| -> Massless<'a> {
        Box::new(move |costs| soft_minimum(costs.iter().copied(), &potential, masses, reg))
    };
    Gradients {
        massless: [massless(b.clone(), &plan.b), massless(a.clone(), plan.a)],
        cost: plan.to_matrix(),
        a,
        b,
    }
}

/// `φ` and `ψ` such that `P = (a × b) ∘ exp((φ + ψ - C) / reg)`.
pub(super) fn potentials(plan: &Plan, costs: &Costs) -> [Vec<f64>; 2] {
    let (reg, matrix) = (plan.kernel.temperature, &costs.matrix);
    if costs.spread < FLAT * reg {
        // Each half of a Sinkhorn step gains the digits of `FLAT`.
        let (mut by_row, mut by_column) = (costs.f.clone(), costs.g.clone());
        for _ in 0..2 {
            for (row, potential) in matrix.rows().zip(&mut by_row) {
                *potential = soft_minimum(row.iter().copied(), &by_column, &plan.b, reg);
            }
            for (j, potential) in by_column.iter_mut().enumerate() {
                let column = matrix.entries[j..].iter().step_by(matrix.width).copied();
                *potential = soft_minimum(column, &by_row, plan.a, reg);
            }
        }
        return [by_row, by_column];
    }
    let [mut by_row, mut by_column] = plan.kernel.potentials(costs);
    for (potentials, scalings, sums) in [
        (&mut by_row, &plan.u, &plan.rows),
        (&mut by_column, &plan.w, &plan.columns),
    ] {
        for ((potential, scaling), sum) in potentials.iter_mut().zip(scalings).zip(sums) {
            *potential += reg * (scaling / sum).max(f64::MIN_POSITIVE).ln();
        }
    }
    [by_row, by_column]
}

/// `-reg · log(<masses, exp((potential - costs) / reg)>)`, to the digits of the costs at any `reg`.
fn soft_minimum(
    costs: impl Iterator<Item = f64> + Clone,
    potential: &[f64],
    masses: &[f64],
    reg: f64,
) -> f64 {
    let gaps = costs.zip(potential).map(|(cost, f)| cost - f);
    let (low, high) = (gaps.clone())
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), gap| {
            (low.min(gap), high.max(gap))
        });
    let mean = |exp: fn(f64) -> f64| -> f64 {
        let terms = gaps.clone().zip(masses);
        terms.map(|(gap, mass)| mass * exp((low - gap) / reg)).sum()
    };
    match high - low < reg {
        true => low - reg * mean(f64::exp_m1).ln_1p(),
        false => low - reg * mean(f64::exp).ln(),
    }
}
