//! A step on the CPU: [`Gradients`] computes it, and [`Partitions`] applies it. No sum depends on which
//! thread made it.

mod awake;
mod gradients;
mod sums;
mod update;

use std::ops::Range;

use awake::with_threads_awake;
use gradients::Gradients;
use update::Partitions;

use super::backend::{Backend, State, StepConfig, Totals};
use super::schedule::Step;
use super::{Draw, Sampler};
use crate::Result;

pub(super) struct Cpu<'a> {
    pub config: StepConfig<'a>,
    pub state: State,
    gradients: Gradients,
    /// From the first step on.
    partitions: Option<Partitions>,
    /// The steps of the latest call that were taken before it was stopped, and their totals.
    taken: (u64, Totals),
}

/// One machine's share of every step.
pub(super) struct Part<'a> {
    /// Its runs of rows, `of` all that the sampler was divided into.
    pub own: Range<usize>,
    pub of: usize,
    /// The table that right rows are read from.
    pub right: &'a [f32],
}

/// A shard's pairs, unless they are another machine's.
fn draw(config: &StepConfig, step: u64, shard: usize, part: Option<&Part>) -> Option<Draw> {
    let parts = part.map_or(1, |part| part.of);
    let draw = (config.batching).draw_in_parts(config.seed, step, shard, parts);
    (part.is_none_or(|part| part.own.contains(&draw.part))).then_some(draw)
}

impl<'a> Cpu<'a> {
    pub fn new(config: StepConfig<'a>, state: State) -> Result<Self> {
        let rows = state.points.len() / config.geometry.numbers();
        Ok(Self {
            config,
            state,
            gradients: Gradients::new(&config, rows)?,
            partitions: None,
            taken: Default::default(),
        })
    }

    /// Takes steps, each given by its number and by its place in the schedule.
    pub fn take(
        &mut self,
        sampler: &mut dyn Sampler,
        mut steps: impl Iterator<Item = (u64, u64)>,
        part: Option<&Part>,
    ) -> Result<Totals> {
        with_threads_awake(|| self.take_steps(sampler, &mut steps, part))
    }

    fn take_steps(
        &mut self,
        sampler: &mut dyn Sampler,
        steps: &mut dyn Iterator<Item = (u64, u64)>,
        part: Option<&Part>,
    ) -> Result<Totals> {
        let (config, state) = (&self.config, &mut self.state);
        let rows = state.points.len() / config.geometry.numbers();
        let mut totals = Totals::default();
        for (count, (index, scheduled)) in (0..).zip(steps) {
            self.taken = (count, totals);
            sampler.prepare(config.batching.position(index, 0))?;
            let partitions = (self.partitions)
                .get_or_insert_with(|| Partitions::new(config, rows, sampler, index, part));
            let step = Step {
                index,
                ..config.schedule.at(scheduled, config.batching.steps())
            };
            let shards =
                (self.gradients).compute(config, state, sampler, &step, partitions, part)?;
            shards.iter().for_each(|shard| totals += shard.totals);
            // The other machines go on to their next `prepare`, and wait there for this one.
            if !totals.loss.is_finite() && part.is_none() {
                break;
            }
            if totals.loss.is_finite() {
                partitions.apply(config, shards, &step, state);
            }
        }
        Ok(totals)
    }
}

impl Backend for Cpu<'_> {
    fn advance(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals> {
        self.take(sampler, steps.map(|step| (step, step)), None)
    }

    fn taken_before_stop(&self) -> (u64, Totals) {
        self.taken
    }

    fn state(&mut self) -> Result<&State> {
        Ok(&self.state)
    }
}
