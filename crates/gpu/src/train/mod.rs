//! Training steps. The clouds and the optimiser's state stay on the device; the host sends pairs,
//! and gets back a few totals.

mod feed;
mod loss;
mod program;
mod sort;
mod stages;
mod table;
#[cfg(test)]
mod tests;

use wgpu::MapMode;

pub use feed::{Feed, Step};
pub use loss::LossShader;
pub use program::{Program, Update};
use stages::{Shared, Stages, WIDTH};
#[cfg(test)]
pub(crate) use stages::{gather_source, step_source};
use table::Table;

use crate::context::{Staging, put};
use crate::{Gpu, Result};

/// What a pair that is not finite adds to a tally's count of unconverged pairs, as in step.wgsl.
const NOT_FINITE: f32 = 1e20;
/// The host sends at most this many steps at once and, unless it is one step, pairs.
const MOST_STEPS: usize = 64;
const MOST_PAIRS: usize = 1 << 19;
/// One such set runs while another waits, so the device is never idle.
const MOST_RUNNING: usize = 2;

/// Totals over some steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// The weighted sum of the pairs' losses; NaN if a point or a distance was not finite.
    pub loss: f64,
    /// The sum of the pairs' weights.
    pub weight: f64,
    /// Pairs that missed the tolerance.
    pub unconverged: u64,
}

/// A table of clouds that is being trained on a device. The state that it ends in does not depend
/// on how steps are grouped into submissions.
pub struct Trainer {
    gpu: Gpu,
    program: Program,
    table: Table,
    shared: Shared,
    stages: Stages,
    /// For the upload and the download of each set of steps, the oldest first.
    staging: [(Staging, Staging); MOST_RUNNING],
    most_steps: usize,
    totals: Totals,
}

impl Trainer {
    /// Copies a run's state to the device: `points` is `[rows, points, dim]`, `moments` holds the
    /// optimiser's state for each row, and `scale` is the logarithm of a factor on every distance,
    /// with its two Adam moments. A table may be as large as the device's memory.
    pub fn open(
        gpu: &Gpu,
        program: Program,
        points: &[f32],
        moments: &[f32],
        scale: [f32; 3],
    ) -> Result<Self> {
        let table = Table::upload(gpu, &program, points, moments)?;
        let pairs = program.step_pairs;
        let step_words = Feed::most_words(pairs, table.rows());
        let most_steps = (MOST_PAIRS / pairs).min(gpu.most_words() / step_words);
        let most_steps = most_steps.clamp(1, MOST_STEPS);
        let shared = Shared {
            jobs: gpu.job_buffer()?,
            feed: gpu.buffer("the pairs", most_steps * step_words)?,
            totals: gpu.buffer("the totals", 4 * (1 + MOST_STEPS + pairs.div_ceil(WIDTH)))?,
        };
        gpu.write(&shared.totals, 0, &scale);
        let staging = || -> Result<_> {
            let upload = gpu.staging(MapMode::Write, most_steps * step_words)?;
            Ok((upload, gpu.staging(MapMode::Read, 4 * (1 + most_steps))?))
        };
        Ok(Self {
            gpu: gpu.clone(),
            program,
            stages: Stages::new(gpu, program, &table, &shared)?,
            table,
            shared,
            staging: [staging()?, staging()?],
            most_steps,
            totals: Totals::default(),
        })
    }

    /// A note for the user, if the faster shader failed its self-test and the plain one is used.
    pub fn fallback(&self) -> Option<&str> {
        self.stages.solver.fallback.as_deref()
    }

    /// The most steps that [`Self::submit`] takes at once.
    pub fn most_steps(&self) -> usize {
        self.most_steps
    }

    /// Starts some steps. It waits only if earlier ones are still queued.
    pub fn submit(&mut self, steps: &[Feed]) -> Result<()> {
        assert!(steps.len() <= self.most_steps);
        self.wait_for(0)?;
        let (mut stages, mut first) = (Vec::new(), 0);
        for (slot, step) in steps.iter().enumerate() {
            let mut job = step.job_at(first);
            assert!(job.pairs as usize <= self.program.step_pairs);
            job.slot = slot as u32;
            self.program.complete(&mut job);
            self.stages.push(step, job, &self.table, &mut stages);
            first += step.words.len();
        }
        let (Shared { jobs, feed, totals }, (upload, download)) =
            (&self.shared, &mut self.staging[0]);
        self.gpu.send(upload, &[(feed, first)], |mut out| {
            steps.iter().for_each(|step| put(&mut out, &step.words));
        })?;
        let tallies = (totals, 4 * (1 + steps.len()));
        self.gpu.run(jobs, &stages, &[tallies], download)?;
        self.staging.rotate_left(1);
        Ok(())
    }

    /// Waits for every step, and returns the totals since the last call.
    pub fn finish(&mut self) -> Result<Totals> {
        (0..MOST_RUNNING).try_for_each(|set| self.wait_for(set))?;
        Ok(std::mem::take(&mut self.totals))
    }

    /// Adds the totals of the steps that use this pair of staging buffers, if there are any.
    fn wait_for(&mut self, set: usize) -> Result<()> {
        self.gpu.receive(&mut self.staging[set].1, |totals| {
            for &[loss, weight, _, unconverged] in &totals.as_chunks().0[1..] {
                self.totals.weight += f64::from(weight);
                if unconverged < NOT_FINITE {
                    self.totals.loss += f64::from(loss);
                    self.totals.unconverged += unconverged as u64;
                } else {
                    self.totals.loss = f64::NAN;
                }
            }
        })
    }

    /// Copies back the state after every step so far, as [`Self::open`] takes it.
    pub fn read(
        &self,
        points: &mut [f32],
        moments: &mut [f32],
        scale: &mut [f32; 3],
    ) -> Result<()> {
        self.table.download(&self.gpu, points, moments)?;
        self.gpu.download(&self.shared.totals, scale)
    }
}
