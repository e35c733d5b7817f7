//! One group of pairs, a pair a lane, from clouds to results.

mod maps;
mod matchings;

use fearless_simd::prelude::*;

use super::aligned::Aligned;
use super::coupling::{Coupling, marginal_error};
use super::direct::ExactLanes;
use super::fixed::Tape;
use super::flat::{self, Backprop, Points};
use super::hyperbolic::Hyperbolic;
use super::lanes::{Lanes, vectorized};
use super::map::{self, Map};
use super::matching::{self, Matching};
use super::matrix::Size;
use super::transpose::{gather, scatter};
use super::{Engine, bounded, tolerance};
use crate::job::{Job, Outcome, Results};
use crate::{Accuracy, Gradient, Ground, Pairs, Settings, Shape};

/// The solver's memory at one SIMD level.
pub struct Group<V: Lanes> {
    isa: V::Isa,
    shape: Shape,
    x: Vec<V>,
    y: Vec<V>,
    grad_x: Vec<V>,
    grad_y: Vec<V>,
    distances: Vec<V>,
    /// The cost, unless that is the distances themselves.
    powers: Vec<V>,
    coupling: Coupling<V>,
    hyperbolic: Hyperbolic<V>,
    /// These two are made when a job first suits them.
    map: Option<Map<V>>,
    matching: Option<Matching<V>>,
    tape: Tape<V>,
    exact: ExactLanes,
}

/// `<C, P>`, the lanes in which it can be trusted, and those that met the tolerance.
struct Solved<V: Lanes> {
    total: V,
    sound: V::Mask,
    converged: V::Mask,
}

impl<V: Lanes> Engine for Group<V> {
    fn solve(&mut self, job: &Job, mut results: Results) {
        let count = job.pairs.left.len();
        let plain = !job.is_weighted() && results.plan.is_empty();
        let is_map = plain && map::suits(&job.settings, self.shape);
        let is_matching = !job.is_weighted() && matching::suits(&job.settings, self.shape);
        let is_map_distance = plain
            && map::has_cost(&job.settings, self.shape)
            && (job.rule.is_none() && job.settings.iterations.is_none());
        for first in (0..count).step_by(V::LEN) {
            let len = V::LEN.min(count - first);
            let Pairs { x, y, left, right } = job.pairs;
            gather(self.isa, x, &left[first..][..len], &mut self.x);
            gather(self.isa, y, &right[first..][..len], &mut self.y);
            let results = results.split_off(len, self.shape);
            match is_map {
                _ if is_matching => self.solve_matching(job, results),
                true => self.solve_map(job, results),
                false if is_map_distance => self.solve_map_distance(job, results),
                false => self.solve_group(job, first, results),
            }
        }
    }

    fn lower_bounds(&mut self, settings: &Settings, pairs: Pairs, bounds: &mut [f32]) {
        vectorized!(self.isa, {
            let p = settings.p as f32;
            let mut loaded: &[u32] = &[];
            let groups = pairs.left.chunks(V::LEN).zip(pairs.right.chunks(V::LEN));
            for ((left, right), bounds) in groups.zip(bounds.chunks_mut(V::LEN)) {
                // A search holds one cloud against many.
                if left != std::mem::replace(&mut loaded, left) {
                    gather(self.isa, pairs.x, left, &mut self.x);
                }
                gather(self.isa, pairs.y, right, &mut self.y);
                let (bound, sound) = if p > 2.0 && matching::suits(settings, self.shape) {
                    let (largest, distances, matching) = self.measure_matching(settings);
                    let bound = matching.lower_bound(distances, p);
                    (bound, tolerance::in_range(bound, largest))
                } else {
                    let largest = match map::has_cost(settings, self.shape) {
                        true => self.measure_map(),
                        false => self.measure(settings),
                    };
                    let cost = if p == 1.0 && !settings.bounded {
                        &self.distances
                    } else {
                        &self.powers
                    };
                    let total = self.coupling.reduce(cost).bound;
                    (total.power(1.0 / p), tolerance::in_range(total, largest))
                };
                let bound = (bound * tolerance::BOUND_MARGIN).zero_where(!sound);
                bounds.copy_from_slice(&bound.as_slice()[..bounds.len()]);
            }
        })
    }
}

impl<V: Lanes> Group<V> {
    pub fn new(isa: V::Isa, shape: Shape) -> Self {
        let zeros = |len: usize| vec![V::splat(isa, 0.0); len];
        let (x_len, y_len) = shape.numbers();
        Self {
            isa,
            shape,
            x: zeros(x_len),
            y: zeros(y_len),
            grad_x: zeros(x_len),
            grad_y: zeros(y_len),
            distances: zeros(shape.left * shape.right),
            powers: Vec::new(),
            coupling: Coupling::new(isa, Size(shape.left, shape.right)),
            hyperbolic: Hyperbolic::new(),
            map: None,
            matching: None,
            tape: Tape::new(),
            exact: ExactLanes::default(),
        }
    }

    fn load_masses(&mut self, job: &Job, first: usize, len: usize) {
        vectorized!(self.isa, {
            let Coupling { a, b, .. } = &mut self.coupling;
            for (given, masses) in job.masses.into_iter().zip([a, b]) {
                match given {
                    Some((table, rows)) => gather(self.isa, table, &rows[first..][..len], masses),
                    None => {
                        let mass = 1.0 / masses.len() as f32;
                        masses.fill(V::splat(self.isa, mass));
                    }
                }
            }
            self.coupling.set_masses();
        })
    }

    /// Fills the cost matrix and returns its largest entry.
    fn measure(&mut self, settings: &Settings) -> V {
        let points = Points {
            x: &self.x,
            y: &self.y,
            dim: self.shape.dim,
        };
        let largest = match settings.ground {
            Ground::Hyperbolic => self.hyperbolic.distances(points, &mut self.distances),
            ground => flat::distances(ground, points, &mut self.distances),
        };
        let p = settings.p as f32;
        if settings.bounded {
            self.powers.resize(self.distances.len(), largest);
            return bounded::costs(&self.distances, largest, p, &mut self.powers);
        }
        if p == 1.0 {
            return largest;
        }
        vectorized!(self.isa, {
            self.powers.resize(self.distances.len(), largest);
            for (power, distance) in self.powers.iter_mut().zip(&self.distances) {
                *power = distance.power(p);
            }
            largest.power(p)
        })
    }

    /// [`Self::couple`], compiled once, with the lanes whose numbers are out of range marked.
    fn couple_soundly(&mut self, job: &Job, largest: V, results: &mut Results) -> Solved<V> {
        vectorized!(self.isa, {
            let mut solved = self.couple(job, largest, results);
            solved.sound &= tolerance::holds(&job.settings, solved.total, largest);
            if job.is_weighted() {
                let points = self.shape.left + self.shape.right;
                solved.sound &= tolerance::outweighs_least_masses(solved.total, largest, points);
            }
            solved
        })
    }

    fn solve_group(&mut self, job: &Job, first: usize, mut results: Results) {
        vectorized!(self.isa, {
            let (len, p) = (results.distance.len(), job.settings.p as f32);
            if job.is_weighted() {
                self.load_masses(job, first, len);
            }
            let largest = self.measure(&job.settings);
            let Solved {
                total,
                sound,
                converged,
            } = self.couple_soundly(job, largest, &mut results);
            let distance = total.power(1.0 / p);
            report(distance, sound, converged, &mut results);
            if !results.grad_a.is_empty() {
                let outer = tolerance::root_derivative(distance, total) * (1.0 / p);
                let [by_a, by_b] = self.coupling.mass_gradients(outer);
                scatter(self.isa, by_a, results.grad_a);
                scatter(self.isa, by_b, results.grad_b);
            }
            if job.rule.is_some() {
                self.backprop(&job.settings, distance, total, false, results);
            }
        })
    }

    /// Finds the plans, copies them to `results` if wanted, and leaves `∂<C, P>/∂C`.
    #[inline(always)]
    fn couple(&mut self, job: &Job, largest: V, results: &mut Results) -> Solved<V> {
        let (len, by_masses) = (results.distance.len(), !results.grad_a.is_empty());
        let plans = &mut *results.plan;
        let Job { settings, rule, .. } = *job;
        let (coupling, Shape { left, right, .. }) = (&mut self.coupling, self.shape);
        let cost = if settings.p == 1.0 && !settings.bounded {
            &self.distances
        } else {
            &self.powers
        };
        let (reg, every) = (
            largest.all(settings.reg as f32),
            V::Mask::splat(self.isa, true),
        );
        let through_plan = matches!(rule, Some(Gradient::Implicit | Gradient::Unrolled));
        let detailed = rule.is_some() || !plans.is_empty();
        let even = left == right && !job.is_weighted();
        let training = settings.accuracy == Accuracy::Training;
        let sharpest = if detailed || training {
            tolerance::SHARPEST_PLAN
        } else {
            tolerance::SHARPEST_VALUE
        };
        let resolved = largest.simd_le(reg * sharpest);
        let direct = |total, sound| Solved {
            total,
            sound,
            converged: every,
        };
        let isa = self.isa;
        let mut keep = |plan: &[V]| {
            if !plans.is_empty() {
                scatter(isa, plan, plans);
            }
        };

        if left == 1 || right == 1 {
            let total = coupling.spread_out(cost);
            if by_masses {
                coupling.fit_single(cost);
            }
            keep(&coupling.matrix);
            direct(total, every)
        } else if let Some(count) = settings.iterations {
            let tape = (rule == Some(Gradient::Unrolled)).then_some(&mut self.tape);
            let sound = coupling.iterate(cost, largest, reg, count as usize, tape) & resolved;
            let total = coupling.settle(cost);
            let error = marginal_error(&coupling.row_mass, &coupling.a);
            keep(&coupling.matrix);
            match rule {
                Some(Gradient::Unrolled) => coupling.unroll(cost, total, reg, &mut self.tape),
                Some(Gradient::Implicit) => coupling.differentiate(cost, reg),
                _ => {}
            }
            Solved {
                total,
                sound,
                converged: tolerance::met(&settings, error, total, largest, largest),
            }
        } else if even && left == 2 {
            let mut total = coupling.mix_matchings(cost, settings.reg as f32, false);
            keep(&coupling.matrix);
            if through_plan && settings.reg > 0.0 {
                total = coupling.mix_matchings(cost, settings.reg as f32, true);
            }
            direct(
                total,
                if detailed && !training && settings.reg > 0.0 {
                    resolved
                } else {
                    every
                },
            )
        } else if settings.reg == 0.0 {
            let finite = largest.is_finite();
            coupling.match_exactly(
                cost,
                finite.to_bitmask() & ((1 << len) - 1),
                &mut self.exact,
            );
            coupling.u.fill(largest.all(1.0));
            coupling.v.fill(largest.all(1.0));
            let total = coupling.settle(cost);
            keep(&coupling.matrix);
            direct(total, finite)
        } else {
            let aligned = even
                .then(|| Aligned::find(&settings, cost, 1.0, &mut coupling.v))
                .flatten();
            if let Some(aligned) = aligned.as_ref().filter(|it| it.lanes.all_true()) {
                aligned.write(&mut coupling.matrix);
                keep(&coupling.matrix);
                return direct(aligned.total, every);
            }
            // Where cost / reg is beyond `f32`, training raises `reg`. Otherwise the pair goes to
            // `f64`, and an infinite goal keeps its lane from delaying the others.
            let usable = largest.is_finite() & if training { every } else { resolved };
            let reg = reg.max(largest * (1.0 / sharpest));
            let reduction = coupling.reduce(cost);
            let range = usable.select(reduction.range, reg.all(0.0));
            let mut goal = tolerance::goal(&settings, reduction.bound, reduction.spread, largest);
            if by_masses {
                goal = goal.min(tolerance::MASS_GOAL);
            }
            let error = coupling.converge(
                cost,
                range,
                reg,
                usable.select(goal, reg.all(f32::INFINITY)),
                even,
                by_masses,
            );
            let mut total = coupling.settle(cost);
            let mut sound =
                usable & tolerance::met(&settings, error, total, reduction.spread, largest);
            if let Some(aligned) = &aligned {
                total = aligned.lanes.select(aligned.total, total);
                sound |= aligned.lanes;
                aligned.write(&mut coupling.matrix);
            }
            keep(&coupling.matrix);
            if through_plan {
                coupling.differentiate(cost, reg);
                aligned.iter().for_each(|it| it.write(&mut coupling.matrix));
            }
            if by_masses {
                sound &= coupling.fit_masses();
            }
            direct(total, sound)
        }
    }

    /// Turns `∂<C, P>/∂C` into the gradients of the distance.
    #[inline(always)]
    fn backprop(
        &mut self,
        settings: &Settings,
        distance: V,
        total: V,
        is_diagonal: bool,
        results: Results,
    ) {
        if settings.bounded {
            let (outer, grads) = (
                tolerance::root_derivative(distance, total),
                &mut self.coupling.matrix,
            );
            bounded::chain(outer, &self.powers, &self.distances, grads);
        } else if settings.p != 1.0 {
            let outer = tolerance::root_derivative(distance, total);
            for ((grad, &power), &base) in self
                .coupling
                .matrix
                .iter_mut()
                .zip(&self.powers)
                .zip(&self.distances)
            {
                *grad *= outer * (power / base.larger(base.all(1e-30)));
            }
        }
        let points = Points {
            x: &self.x,
            y: &self.y,
            dim: self.shape.dim,
        };
        let back = Backprop {
            grads: &self.coupling.matrix,
            distances: &self.distances,
            grad_x: &mut self.grad_x,
            grad_y: &mut self.grad_y,
        };
        match settings.ground {
            Ground::Hyperbolic => self.hyperbolic.backprop(points.dim, back),
            ground if is_diagonal => {
                flat::backprop_diagonal(ground, settings.softness, points, back)
            }
            ground => flat::backprop(ground, settings.softness, points, back),
        }
        scatter(self.isa, &self.grad_x, results.grad_x);
        scatter(self.isa, &self.grad_y, results.grad_y);
    }
}

/// Writes each lane's distance and outcome.
#[inline(always)]
fn report<V: Lanes>(distance: V, sound: V::Mask, converged: V::Mask, results: &mut Results) {
    let len = results.distance.len();
    (results.distance).copy_from_slice(&distance.as_slice()[..len]);
    let (sound, converged) = (sound.to_bitmask(), converged.to_bitmask());
    for (lane, outcome) in results.outcome.iter_mut().enumerate() {
        *outcome = match (sound >> lane & 1, converged >> lane & 1) {
            (0, _) => Outcome::Unsolved,
            (_, 0) => Outcome::Unconverged,
            _ => Outcome::Converged,
        };
    }
}
