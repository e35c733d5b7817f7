//! How long a run will take, from the time that this machine needs for a few pairs.

use std::time::Instant;

use wasserbed_ot::{Pairs, Solver};

use super::Setup;
use crate::base::{memory, random};
use crate::{Device, Geometry, Result};

/// Only a run of this many seconds is announced.
const LONG: f64 = 60.0;
/// No machine takes that long for this many entries of cost matrices, so they are not timed.
const FEW_ENTRIES: f64 = 1e10;
/// About the entries that are timed at once.
const TIMED_ENTRIES: usize = 1 << 17;
/// A pair of a step takes this many times as long as in the solver alone, and these seconds for each
/// number of its clouds, which wait on memory.
const OVERHEAD: f64 = 1.2;
const SECONDS_A_NUMBER: f64 = 7e-9;

/// What a run has to do.
pub(crate) struct Work {
    pub pairs: f64,
    /// The work before the loop, as pairs of the default map that take as long.
    pub preparing: f64,
}

impl Setup<'_> {
    /// Says how long the run will take and how much memory it needs, if it is long.
    pub(crate) fn forecast(&self, geometry: &Geometry, work: Work) -> Result<()> {
        let map = Geometry::MAP;
        let entries =
            |geometry: &Geometry| (geometry.points.pow(2) + 4 * geometry.numbers()) as f64;
        let entries = work.pairs * entries(geometry) + work.preparing * entries(&map);
        if entries < FEW_ENTRIES || self.options.resume || self.options.device != Device::Cpu {
            return Ok(());
        }
        let seconds = work.pairs * self.seconds_a_pair(geometry)?
            + work.preparing * self.seconds_a_pair(&map)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = rayon::current_num_threads().min(cores) * self.options.team.ranks();
        let seconds = seconds / threads as f64;
        if seconds >= LONG {
            let (time, memory) = (duration(seconds), memory::size(self.run.expected_bytes()));
            (self.run).note(format!(
                "this will take about {time}, and {memory} of memory"
            ));
        }
        Ok(())
    }

    fn seconds_a_pair(&self, geometry: &Geometry) -> Result<f64> {
        let settings = self.options.solver_settings(geometry);
        let mut solver = Solver::new(settings, geometry.shape())?;
        let lanes = if solver.is_vectorized() { 16 } else { 1 };
        let count =
            (TIMED_ENTRIES / (geometry.points * geometry.numbers())).clamp(lanes, 64 * lanes);
        let numbers = count * geometry.numbers();
        let points = random::normal(&mut random::stream(0, "timing", [0, 0]), numbers * 2, 0.7);
        let (rows, (x, y)) = (Vec::from_iter(0..count as u32), points.split_at(numbers));
        let (left, right, rule) = (&rows[..], &rows[..], self.options.gradient_rule());
        let (mut distances, mut gradients) = (vec![0.0; count], vec![0.0; 2 * numbers]);
        let (grad_x, grad_y) = gradients.split_at_mut(numbers);
        let (mut least, began) = (f64::MAX, Instant::now());
        while began.elapsed().as_millis() < 20 {
            self.run.check()?;
            let (started, pairs) = (Instant::now(), Pairs { x, y, left, right });
            solver.gradients(pairs, rule, &mut distances, grad_x, grad_y);
            least = least.min(started.elapsed().as_secs_f64() / count as f64);
        }
        Ok(OVERHEAD * least + SECONDS_A_NUMBER * geometry.numbers() as f64)
    }
}

fn duration(seconds: f64) -> String {
    match (seconds / 60.0).round() {
        ..2.0 => "a minute".into(),
        minutes @ ..100.0 => format!("{minutes} minutes"),
        minutes => format!("{:.0} hours", minutes / 60.0),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn durations_are_rounded_to_a_unit_that_suits_them() {
        let worded = [70.0, 100.0, 5900.0, 36_000.0].map(super::duration);
        assert_eq!(worded, ["a minute", "2 minutes", "98 minutes", "10 hours"]);
    }
}
