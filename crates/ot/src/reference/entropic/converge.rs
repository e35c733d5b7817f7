//! The converged plan: Sinkhorn's steps while they are quick, then Newton's, as `reg` is annealed.

use super::costs::{Costs, SHARP};
use super::kernel::{Kernel, NARROW_ROUNDING};
use super::laplacian::Laplacian;
use super::plan::Plan;
use super::{LEAST_ERROR, Tolerance};
use crate::exact::Exact;
use crate::reference::simd::{dot, larger, most, smaller};
use crate::stop;

/// Each annealing stage divides the temperature by this.
const COOLING: f64 = 3.0;
/// The error at which a stage is good enough to start the next one.
const STAGE_GOAL: f64 = 1e-2;
/// More than `-log` of any mass that counts.
const MOST_LOG_MASS: f64 = 100.0;

/// The plan, and its cost.
pub(super) fn solve<'a>(
    costs: &mut Costs,
    (a, b): (&'a [f64], &[f64]),
    reg: f64,
    symmetric: bool,
    tolerance: &Tolerance,
) -> (Plan<'a>, f64) {
    let mut solver = Solver {
        reg,
        may_narrow: Plan::suits_f32(costs, a, b, reg),
        careful: costs.spread > SHARP * reg,
        laplacian: Laplacian::default(),
    };
    // A plan spreads its mass over costs within about `reg` of the least.
    let mut goal = 0.9 * tolerance.allowed(costs, costs.bound + costs.mean.min(reg));
    let mut plan = match symmetric && costs.spread > 10.0 * reg {
        true => solver.start_symmetric(costs, a, goal),
        false => solver.anneal(costs, a, b, goal),
    };
    loop {
        let balanced = solver.balance(&mut plan, costs, goal);
        if !balanced && !solver.careful && !stop::requested() {
            solver.careful = true;
            plan = solver.anneal(costs, a, b, goal);
            continue;
        }
        let total = plan.total_cost(costs);
        let allowed = tolerance.allowed(costs, total);
        if !balanced || plan.error <= allowed {
            return (plan, total);
        }
        goal = 0.5 * allowed;
    }
}

struct Solver {
    reg: f64,
    may_narrow: bool,
    /// Whether each stage is solved in full. Else it may miss a small mass that must go
    /// far, which a colder stage finds only slowly.
    careful: bool,
    laplacian: Laplacian,
}

impl Solver {
    fn is_narrow(&self, goal: f64) -> bool {
        self.may_narrow && !self.careful && goal >= NARROW_ROUNDING
    }

    /// A plan at `reg` that is nearly balanced, from one so warm that it is easy.
    fn anneal<'a>(&mut self, costs: &mut Costs, a: &'a [f64], b: &[f64], goal: f64) -> Plan<'a> {
        let warm = match costs.spread > SHARP * self.reg {
            true => hold_useful_costs(costs, a, b, self.reg) / 4.0,
            false => (costs.mean / 15.0).max(costs.spread / 150.0),
        };
        let (mut temperature, mut stages) = (self.reg, 0);
        while temperature < warm {
            temperature *= COOLING;
            stages += 1;
        }
        let stage_goal = if self.careful {
            LEAST_ERROR
        } else {
            STAGE_GOAL
        };
        let goal_at = |stage: u32| if stage == 0 { goal } else { stage_goal };
        let narrow = self.is_narrow(goal_at(stages));
        let kernel = Kernel::new(costs, temperature, vec![0.0; b.len()], narrow);
        let mut plan = Plan::new(kernel, a, b);
        plan.fit_rows();
        for stage in (0..stages).rev() {
            if stop::requested() {
                break;
            }
            self.balance(&mut plan, costs, stage_goal);
            plan.absorb();
            fold(&mut plan.kernel, costs);
            plan.kernel.temperature /= COOLING;
            (plan.kernel.bias.iter_mut()).for_each(|bias| *bias *= COOLING);
            plan.kernel.narrow = self.is_narrow(goal_at(stage));
            plan.kernel.compute(costs);
            plan.fit_rows();
        }
        plan
    }

    /// For a cloud against itself, one scaling serves both sides. That needs no annealing, and
    /// fixes even the entries that are too small to show in a marginal.
    fn start_symmetric<'a>(&self, costs: &Costs, a: &'a [f64], goal: f64) -> Plan<'a> {
        let kernel = Kernel::new(costs, self.reg, vec![0.0; a.len()], self.is_narrow(goal));
        let mut plan = Plan::new(kernel, a, a);
        for _ in 0..100 {
            plan.fit_rows();
            let mut error = 0.0;
            for (((w, u), a), b) in plan.w.iter().zip(&plan.u).zip(a).zip(&plan.b) {
                error += (a - b * u / w).abs();
            }
            if error <= 0.5 * goal || stop::requested() {
                return plan;
            }
            for (((w, u), a), b) in plan.w.iter_mut().zip(&plan.u).zip(a).zip(&plan.b) {
                // Near the end, two thirds of the way to `u` is faster than the geometric mean.
                let ratio = u / a * b / *w;
                let near = (ratio - 1.0).abs() < 0.1;
                *w *= if near {
                    (1.0 + 2.0 * ratio) / 3.0
                } else {
                    ratio.sqrt()
                };
            }
        }
        plan.fit_rows();
        plan
    }

    /// Whether the error came down to `goal`.
    fn balance(&mut self, plan: &mut Plan, costs: &Costs, goal: f64) -> bool {
        let (mut newton, mut room) = (false, Vec::new());
        for _ in 0..if self.careful { 400 } else { 60 } {
            if plan.has_drifted() || (plan.kernel.narrow && !self.is_narrow(goal)) {
                plan.absorb();
                plan.kernel.narrow &= self.is_narrow(goal);
                plan.kernel.compute(costs);
                plan.fit_rows();
            }
            let before = plan.error;
            if before <= goal {
                return true;
            } else if stop::requested() {
                return false;
            } else if newton {
                newton = self.newton_step(plan, goal, &mut room);
            } else {
                sinkhorn_step(plan);
                // Newton's steps pay once the goal is many steps away, and the start is good.
                let rate = plan.error / before;
                newton = plan.error * rate.powi(8) > goal && (plan.error < 0.1 || rate > 0.8);
            }
        }
        false
    }

    /// A damped step on `log w`, unless none raises the dual objective.
    fn newton_step(&mut self, plan: &mut Plan, goal: f64, room: &mut Vec<f64>) -> bool {
        let size = plan.w.len();
        room.resize(3 * size, 0.0);
        let (leaks, rest) = room.split_at_mut(size);
        let (step, start) = rest.split_at_mut(size);
        // A leak of a tenth of its shortfall keeps each column's step within 10.
        let damping = (0.01 * plan.error).max(plan.kernel.rounding());
        for ((leak, gap), b) in leaks.iter_mut().zip(&plan.shortfall).zip(&plan.b) {
            *leak = 0.1 * gap.abs() + damping * b;
        }
        let forcing = plan.error.sqrt().min(0.3);
        let tolerance = (forcing * plan.error).max(0.5 * goal);
        (self.laplacian).solve(plan, leaks, &plan.shortfall, tolerance, step);
        let mean = dot(step, &plan.b);
        (step.iter_mut()).for_each(|z| *z = larger(smaller(*z - mean, 20.0), -20.0));
        let slope = dot(step, &plan.shortfall);
        start.copy_from_slice(&plan.w);
        let mut length = 1.0;
        for _ in 0..20 {
            for ((w, start), step) in plan.w.iter_mut().zip(&*start).zip(&*step) {
                *w = start * (length * step).exp();
            }
            plan.fit_rows();
            // The objective's own rise would be lost in rounding, so its slope stands in for it.
            if plan.error <= goal || dot(step, &plan.shortfall) >= -0.5 * slope {
                return true;
            }
            length *= 0.5;
        }
        false
    }
}

fn sinkhorn_step(plan: &mut Plan) {
    let reach = plan.reach();
    for ((w, b), column) in plan.w.iter_mut().zip(&plan.b).zip(&plan.columns) {
        *w *= larger(smaller(b / column, reach), 1.0 / reach);
    }
    plan.fit_rows();
}

/// Holds the reduced cost, without the entries that are too dear to get any mass: any cycle through
/// one and the exact plan's entries is far cheaper without it. Annealing from above such costs
/// would round the others away. Returns the largest that is left.
fn hold_useful_costs(costs: &mut Costs, a: &[f64], b: &[f64], reg: f64) -> f64 {
    let mut reduced = costs.reduced();
    let mut exact = Exact::default();
    let used = exact.solve(&reduced.entries, a, b);
    let dearest = used.map(|(i, j, _)| reduced[i][j]).fold(0.0, f64::max);
    let useful = 2.0 * a.len().min(b.len()) as f64 * (dearest + MOST_LOG_MASS * reg);
    let largest = most(&reduced.entries).min(useful);
    let useless = reduced.entries.iter_mut().filter(|cost| **cost > useful);
    useless.for_each(|cost| *cost = f64::INFINITY);
    costs.held = Some(reduced);
    largest
}

/// Moves the kernel's bias and shift into a held reduced cost, so that the entries that count stay small.
fn fold(kernel: &mut Kernel, costs: &mut Costs) {
    let Some(held) = &mut costs.held else { return };
    for (row, shift) in held.rows_mut().zip(&kernel.shift) {
        for (cost, bias) in row.iter_mut().zip(&kernel.bias) {
            *cost -= kernel.temperature * (bias - shift);
        }
    }
    [costs.f, costs.g] = kernel.potentials(costs);
    kernel.bias.fill(0.0);
}
