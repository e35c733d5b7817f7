//! A fixed number of Sinkhorn steps, and back-propagation through them.

use std::rc::Rc;

use super::costs::Costs;
use super::gradients::{Gradients, Massless, kernel_line};
use super::kernel::Kernel;
use super::plan::Plan;
use crate::reference::matrix::add_scaled;
use crate::reference::simd::{combine, dot, padded, sum, vectorized};
use crate::stop;

/// The steps `u = a / Kw`, `w = b / Kᵀu`, from scalings of 1 on the kernel `exp(-C / reg)`.
pub(super) struct Steps {
    /// A new run starts whenever the scalings are absorbed.
    runs: Vec<Run>,
}

/// Steps on one kernel.
struct Run {
    bias: Vec<f64>,
    /// `w` at the start, then `u` and `w` after each step.
    scalings: Vec<f64>,
}

impl Run {
    /// Each step's `w` before, `u`, and `w` after.
    fn steps(&self, height: usize) -> impl DoubleEndedIterator<Item = [&[f64]; 3]> {
        let width = self.bias.len();
        (0..self.scalings.len() / (height + width)).map(move |step| {
            let (before, rest) = self.scalings[step * (height + width)..].split_at(width);
            [before, &rest[..height], &rest[height..][..width]]
        })
    }
}

impl Steps {
    pub fn run<'a>(
        costs: &Costs,
        (a, b): (&'a [f64], &[f64]),
        reg: f64,
        count: u32,
        narrow: bool,
    ) -> (Self, Plan<'a>) {
        let mut plan = Plan::new(Kernel::new(costs, reg, vec![0.0; b.len()], narrow), a, b);
        // Where this underflows, the column is of no account in the first step.
        (plan.w.iter_mut().zip(&costs.g)).for_each(|(w, g)| *w = (-g / reg).exp());
        let start = |plan: &Plan| Run {
            bias: plan.kernel.bias.clone(),
            scalings: plan.w.clone(),
        };
        let (mut runs, mut run) = (Vec::new(), start(&plan));
        for step in 0..count {
            if step > 0 && stop::requested() {
                break;
            } else if step > 0 && plan.has_drifted() {
                plan.absorb();
                plan.kernel.compute(costs);
                runs.push(std::mem::replace(&mut run, start(&plan)));
            }
            let u = &mut plan.u[..];
            plan.kernel.sweep(&plan.w, &mut plan.columns, |i, dot| {
                u[i] = a[i] / dot;
                u[i]
            });
            for ((w, b), column) in plan.w.iter_mut().zip(&plan.b).zip(&plan.columns) {
                *w = b / column;
            }
            run.scalings.extend_from_slice(&plan.u);
            run.scalings.extend_from_slice(&plan.w);
        }
        runs.push(run);
        plan.kernel.sweep(&plan.w, &mut plan.columns, |i, dot| {
            plan.rows[i] = (plan.u[i] * dot).max(f64::MIN_POSITIVE);
            0.0
        });
        plan.columns.copy_from_slice(&plan.b);
        plan.error = (plan.rows.iter().zip(a).map(|(row, a)| (row - a).abs())).sum();
        (Self { runs }, plan)
    }

    /// Of `<C, P>`, through every step. A massless column is taken to miss the first step's `Kw`.
    pub fn gradients<'a>(&'a self, plan: &'a Plan, costs: &Costs) -> Gradients<'a> {
        let (a, b, reg) = (plan.a, &plan.b, plan.kernel.temperature);
        let (height, width, stride) = (a.len(), b.len(), padded::<f64>(b.len()));
        // First `P ∘ (1 - C / reg)`, and the gradients by the last `log u` and `log w`.
        let mut cost = plan.to_matrix();
        let (mut by_log_u, mut by_log_w) = (vec![0.0; height], vec![0.0; width]);
        let mut line = vec![0.0; stride];
        for ((row, costs), by_log_u) in cost.rows_mut().zip(costs.matrix.rows()).zip(&mut by_log_u)
        {
            (line.iter_mut().zip(&*row).zip(costs)).for_each(|((to, p), c)| *to = p * c);
            *by_log_u = sum(&line);
            add_scaled(&mut by_log_w, 1.0, &line);
            add_scaled(row, -1.0 / reg, &line);
        }
        let (mut by_a, mut by_b) = (vec![0.0; height], vec![0.0; width]);
        let (mut passes, mut earlier) = (Vec::new(), None);
        for (age, run) in self.runs.iter().rev().enumerate() {
            let kernel = match age {
                0 => &plan.kernel,
                _ => earlier.insert(Kernel::new(
                    costs,
                    reg,
                    run.bias.clone(),
                    plan.kernel.narrow,
                )),
            };
            // A step adds `K ∘ (u × x + y × w)` to the gradient by `log K`.
            let mut pass = Pass {
                run,
                potentials: kernel.potentials(costs),
                xs: Vec::new(),
                ys: Vec::new(),
            };
            let mut table = Vec::new();
            for [before, u, after] in run.steps(height).rev() {
                if stop::requested() {
                    break;
                }
                for j in 0..width {
                    by_b[j] += by_log_w[j] / b[j];
                    line[j] = -by_log_w[j] / b[j] * after[j];
                }
                let mut y = vec![0.0; height];
                kernel.sweep(&line[..width], &mut by_log_w, |i, dot| {
                    let by_mass = (std::mem::take(&mut by_log_u[i]) + u[i] * dot) / a[i];
                    by_a[i] += by_mass;
                    y[i] = -by_mass * u[i];
                    y[i]
                });
                (by_log_w.iter_mut().zip(before)).for_each(|(by_log_w, w)| *by_log_w *= w);
                for vector in [&line[..width], before] {
                    table.extend_from_slice(vector);
                    table.resize(table.len().next_multiple_of(stride), 0.0);
                }
                pass.xs.push(line[..width].to_vec());
                pass.ys.push(y);
            }
            let (mut terms, mut change) = (Vec::new(), vec![0.0; width]);
            for (i, row) in cost.rows_mut().enumerate() {
                let steps = run.steps(height).rev().zip(&pass.ys);
                let factors = steps.flat_map(|([_, u, _], y)| [u[i], y[i]]);
                terms.clear();
                terms.extend(factors.zip((0..).step_by(stride)));
                line.fill(0.0);
                vectorized!(isa => combine(isa, &mut line, &table, &terms));
                kernel.scaled_row(i, -1.0 / reg, &line, &mut change);
                add_scaled(row, 1.0, &change);
            }
            passes.push(pass);
        }
        Gradients {
            cost,
            a: by_a,
            b: by_b,
            massless: massless(passes.into(), height, reg),
        }
    }
}

/// The way back through a run, last step first.
struct Pass<'a> {
    run: &'a Run,
    potentials: [Vec<f64>; 2],
    xs: Vec<Vec<f64>>,
    ys: Vec<Vec<f64>>,
}

/// A new point's scaling in a step is its mass over `<its line of K, the other side's scalings>`.
fn massless<'a>(passes: Rc<[Pass<'a>]>, height: usize, reg: f64) -> [Massless<'a>; 2] {
    let over = |top: f64, bottom: f64| top / bottom.max(f64::MIN_POSITIVE);
    let priced = |line: &[f64], costs: &[f64], scaling: &[f64]| -> f64 {
        (line
            .iter()
            .zip(costs)
            .zip(scaling)
            .map(|((k, c), w)| k * c * w))
        .sum()
    };
    let shared = passes.clone();
    let row = move |costs: &[f64]| {
        let (mut total, mut is_last) = (0.0, true);
        for pass in &*shared {
            let (line, _) = kernel_line(&pass.potentials[1], costs, reg);
            for ([before, _, after], x) in pass.run.steps(height).rev().zip(&pass.xs) {
                let mut by_u = dot(&line, x);
                if std::mem::take(&mut is_last) {
                    by_u += priced(&line, costs, after);
                }
                total += over(by_u, dot(&line, before));
            }
        }
        total
    };
    let column = move |costs: &[f64]| {
        // The gradient by this step's scaling, and the `top` of the line that it was found with.
        let (mut total, mut by_w) = (0.0, None);
        for pass in &*passes {
            let (line, top) = kernel_line(&pass.potentials[0], costs, reg);
            for ([_, u, _], y) in pass.run.steps(height).rev().zip(&pass.ys) {
                let (by_scaling, from) = by_w.unwrap_or_else(|| (priced(&line, costs, u), top));
                total += over(by_scaling * ((from - top) / reg).exp(), dot(&line, u));
                by_w = Some((dot(&line, y), top));
            }
        }
        total
    };
    [Box::new(row), Box::new(column)]
}
