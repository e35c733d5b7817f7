//! From a sampler to steps that are ready for the device.

use std::ops::Range;

use rayon::prelude::*;
use wasserbed_gpu::{Feed, Step};

use crate::Result;
use crate::train::backend::StepConfig;
use crate::train::{Batch, Sampler};

/// Steps that are sent together. Like the [`Drawer`], it keeps its memory from one to the next.
#[derive(Default)]
pub struct Set {
    feeds: Vec<Feed>,
    len: usize,
    pub pairs: u64,
}

impl Set {
    pub fn feeds(&self) -> &[Feed] {
        &self.feeds[..self.len]
    }
}

pub struct Drawer<'a> {
    config: StepConfig<'a>,
    shards: Vec<Batch>,
    /// The steps of a set, while they wait to be indexed.
    steps: Vec<Step>,
}

impl<'a> Drawer<'a> {
    pub fn new(config: StepConfig<'a>) -> Self {
        Self {
            config,
            shards: vec![Batch::default(); config.batching.shards],
            steps: Vec::new(),
        }
    }

    /// Replaces the steps of `set`. A sampler may change between steps, so they are drawn in turn,
    /// and threads that find no shard to draw index the earlier ones.
    pub fn draw(
        &mut self,
        sampler: &mut dyn Sampler,
        steps: Range<u64>,
        set: &mut Set,
    ) -> Result<()> {
        let (config, shards) = (&self.config, &mut self.shards);
        (set.len, set.pairs) = (steps.clone().count(), 0);
        let room = set.len.max(self.steps.len());
        self.steps.resize_with(room, Step::default);
        set.feeds.resize_with(room, Feed::default);
        let places = self.steps.iter_mut().zip(&mut set.feeds);
        rayon::scope(|scope| {
            for (index, (step, feed)) in steps.zip(places) {
                sampler.prepare(config.batching.position(index, 0))?;
                draw_step(config, sampler, index, shards, step);
                set.pairs += step.left.len() as u64;
                scope.spawn(move |_| feed.renew(step, config.frozen, config.moves_right));
            }
            Ok(())
        })
    }
}

/// Makes `step` its shards, end to end.
fn draw_step(
    config: &StepConfig,
    sampler: &dyn Sampler,
    index: u64,
    shards: &mut [Batch],
    step: &mut Step,
) {
    let StepConfig {
        batching,
        schedule,
        seed,
        ..
    } = *config;
    shards.par_iter_mut().enumerate().for_each(|(shard, kept)| {
        // Neighbours in `shards` share cache lines, which each push would fight over.
        let mut batch = std::mem::take(kept);
        batch.clear();
        sampler.sample(batching.draw(seed, index, shard), &mut batch);
        batch.weights.resize(batch.len(), 1.0);
        *kept = batch;
    });
    let now = schedule.at(index, batching.steps());
    (step.rate, step.scale_rate) = (now.rate, now.scale_rate);
    (step.smoothing, step.softness) = (now.smoothing, now.softness);
    join(&mut step.left, shards, |batch| &batch.left);
    join(&mut step.right, shards, |batch| &batch.right);
    join(&mut step.targets, shards, |batch| &batch.targets);
    join(&mut step.weights, shards, |batch| &batch.weights);
}

fn join<T: Copy>(all: &mut Vec<T>, shards: &[Batch], list: impl Fn(&Batch) -> &[T]) {
    all.clear();
    for batch in shards {
        all.extend_from_slice(list(batch));
    }
}
