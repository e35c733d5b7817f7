//! A group of pairs with a map's cost.

use fearless_simd::prelude::*;

use super::{Group, report};
use crate::fast::flat::Points;
use crate::fast::lanes::{Lanes, vectorized};
use crate::fast::map::{self, Map};
use crate::fast::transpose::scatter;
use crate::job::{Job, Results};

impl<V: Lanes> Group<V> {
    /// [`Self::measure`] for a map, without the distances, which only a gradient needs.
    pub(super) fn measure_map(&mut self) -> V {
        self.powers.resize(self.distances.len(), self.x[0]);
        let (x, y) = (&self.x[..], &self.y[..]);
        map::costs(Points { x, y, dim: 2 }, &mut self.powers)
    }

    pub(super) fn solve_map(&mut self, job: &Job, mut results: Results) {
        vectorized!(self.isa, {
            let map = (self.map).get_or_insert_with(|| Map::new(self.isa, self.shape.left));
            let (x, y) = (&self.x[..], &self.y[..]);
            let gradients = [&mut self.grad_x[..], &mut self.grad_y[..]];
            let (total, sound) =
                map.solve(&job.settings, job.rule, Points { x, y, dim: 2 }, gradients);
            report(total.sqrt(), sound, sound, &mut results);
            if job.rule.is_some() {
                scatter(self.isa, &self.grad_x, results.grad_x);
                scatter(self.isa, &self.grad_y, results.grad_y);
            }
        })
    }

    /// Most pairs of a map are far [`apart`](map::apart), and their cost is the mean of `C`.
    pub(super) fn solve_map_distance(&mut self, job: &Job, mut results: Results) {
        vectorized!(self.isa, {
            let largest = self.measure_map();
            let reg = job.settings.reg as f32;
            let (mean, apart) = map::apart(&self.powers, self.shape.right, reg);
            if apart.all_true() {
                return report(mean.sqrt(), apart, apart, &mut results);
            }
            let solved = self.couple_soundly(job, largest, &mut results);
            let distance = apart.select(mean, solved.total).sqrt();
            report(
                distance,
                solved.sound | apart,
                solved.converged | apart,
                &mut results,
            );
        })
    }
}
