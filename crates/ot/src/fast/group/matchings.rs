//! A group of pairs whose plans are matchings.

use fearless_simd::prelude::*;

use super::{Group, report};
use crate::Settings;
use crate::fast::aligned::Aligned;
use crate::fast::lanes::{Lanes, vectorized};
use crate::fast::matching::Matching;
use crate::fast::tolerance;
use crate::fast::transpose::scatter;
use crate::job::{Job, Results};

impl<V: Lanes> Group<V> {
    /// [`Self::measure`] for a matching, which takes the powers itself: the largest `d`, and all of them.
    pub(super) fn measure_matching(&mut self, settings: &Settings) -> (V, &[V], &mut Matching<V>) {
        let largest = self.measure(&Settings {
            p: 1.0,
            ..*settings
        });
        let matching =
            (self.matching).get_or_insert_with(|| Matching::new(self.isa, self.shape.left));
        match settings.bounded {
            true => (largest, &self.powers, matching),
            false => (largest, &self.distances, matching),
        }
    }

    pub(super) fn solve_matching(&mut self, job: &Job, mut results: Results) {
        vectorized!(self.isa, {
            let (len, p) = (results.distance.len(), job.settings.p as f32);
            let largest = self.measure_matching(&job.settings).0;
            let matching = self.matching.as_mut().expect("it was just made");
            let distances = if job.settings.bounded {
                &self.powers
            } else {
                &self.distances
            };
            let (matrix, potentials) = (&mut self.coupling.matrix, &mut self.coupling.v);
            let aligned = Aligned::find(&job.settings, distances, p, potentials);
            let done = aligned.as_ref().map_or(0, |it| it.lanes.to_bitmask());
            let lanes = largest.is_finite().to_bitmask() & ((1 << len) - 1) & !done;
            let mut distance = largest;
            if lanes != 0 {
                distance = matching.solve(distances, p, lanes);
            }
            if let Some(aligned) = &aligned {
                distance = aligned.lanes.select(aligned.total.power(1.0 / p), distance);
            }
            let sound = tolerance::holds(&job.settings, distance, largest);
            report(distance, sound, sound, &mut results);
            if !results.plan.is_empty() {
                matching.plan(matrix);
                aligned.iter().for_each(|aligned| aligned.write(matrix));
                scatter(self.isa, matrix, results.plan);
            }
            if job.rule.is_some() {
                if lanes != 0 {
                    matching.differentiate(distance, p, matrix);
                }
                if let Some(aligned) = aligned {
                    aligned.differentiate(distances, distance, p, matrix);
                }
                let settings = Settings {
                    p: 1.0,
                    ..job.settings
                };
                self.backprop(&settings, distance, distance, lanes == 0, results);
            }
        })
    }
}
