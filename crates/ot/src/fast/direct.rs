//! Plans that need no iteration: one point, two points, and exact transport that is no matching.

use fearless_simd::prelude::*;

use super::coupling::Coupling;
use super::lanes::Lanes;
use super::matrix::Size;
use crate::exact::Exact;

/// Beyond these log-odds, the worse matching of two points gets no mass.
const MOST_ODDS: f32 = 60.0;

/// The exact solver, and one pair in its terms.
#[derive(Default)]
pub struct ExactLanes {
    solver: Exact,
    cost: Vec<f64>,
    a: Vec<f64>,
    b: Vec<f64>,
}

impl<V: Lanes> Coupling<V> {
    /// With one point on either side, the only plan is `a × b`. Returns its cost.
    #[inline(always)]
    pub fn spread_out(&mut self, cost: &[V]) -> V {
        let masses = if self.size.0 == 1 { &self.b } else { &self.a };
        let mut total = cost[0].all(0.0);
        for ((entry, &mass), &cost) in self.matrix.iter_mut().zip(masses).zip(cost) {
            *entry = mass;
            total = mass.mul_add(cost, total);
        }
        total
    }

    /// Two equal masses a side mix the two matchings by a logistic function of their costs.
    /// Returns the cost, and leaves the plan or, if `implicit`, the cost's derivative.
    #[inline(always)]
    pub fn mix_matchings(&mut self, cost: &[V], reg: f32, implicit: bool) -> V {
        let (straight, crossed) = (cost[0] + cost[3], cost[1] + cost[2]);
        let odds = ((crossed - straight).abs() * (0.5 / reg).min(f32::MAX)).min(MOST_ODDS);
        let ratio = (-odds).exp().zero_where(odds.simd_ge(MOST_ODDS));
        let mut better = odds.all(0.5) / (ratio + 1.0);
        let mut worse = ratio * better;
        let total = better.mul_add(straight.smaller(crossed), worse * straight.larger(crossed));
        if implicit {
            let shift = odds * better * worse * 2.0;
            (better, worse) = (better + shift, worse - shift);
        }
        let kept = straight.simd_le(crossed);
        let (on, off) = (kept.select(better, worse), kept.select(worse, better));
        self.matrix.copy_from_slice(&[on, off, off, on]);
        total
    }

    /// Writes the unregularised plans of the lanes whose bits are set, one at a time.
    pub fn match_exactly(&mut self, cost: &[V], lanes: u64, exact: &mut ExactLanes) {
        let Size(_, n) = self.size;
        for lane in (0..V::LEN).filter(|lane| lanes >> lane & 1 == 1) {
            for (wide, narrow) in [
                (&mut exact.cost, cost),
                (&mut exact.a, &self.a),
                (&mut exact.b, &self.b),
            ] {
                wide.clear();
                wide.extend(narrow.iter().map(|vector| f64::from(vector[lane])));
            }
            for masses in [&mut exact.a, &mut exact.b] {
                let total: f64 = masses.iter().sum();
                masses.iter_mut().for_each(|mass| *mass /= total);
            }
            self.matrix.iter_mut().for_each(|entry| entry[lane] = 0.0);
            for (i, j, mass) in exact.solver.solve(&exact.cost, &exact.a, &exact.b) {
                self.matrix[i * n + j][lane] = mass as f32;
            }
        }
    }
}
