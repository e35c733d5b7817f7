//! The second half of a step: each range of rows adds up the shards in order, and moves.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::sums::{RowSums, Shard, Slots};
use super::{Part, draw};
use crate::base::memory::prefetch;
use crate::train::backend::{State, StepConfig};
use crate::train::schedule::Step;
use crate::train::{Batch, Optimizer, Sampler};

/// How many rows before its use a row is prefetched.
const AHEAD: usize = 6;

/// The table, cut into ranges.
pub(super) struct Partitions {
    partitions: Vec<Partition>,
    of_row: Vec<u16>,
}

/// A range of rows, which one thread at a time updates.
#[repr(align(128))]
struct Partition {
    rows: Range<usize>,
    slots: Slots,
    sums: RowSums,
}

impl Partitions {
    /// Cuts the table into ranges of equal work, judged by the rows that a few shards touch.
    pub fn new(
        config: &StepConfig,
        rows: usize,
        sampler: &dyn Sampler,
        step: u64,
        part: Option<&Part>,
    ) -> Self {
        let batching = config.batching;
        let mut touched = Vec::new();
        let draws = (0..batching.shards).filter_map(|shard| draw(config, step, shard, part));
        for draw in draws.take(8.max(part.map_or(0, |part| part.own.len()))) {
            let mut batch = Batch::default();
            sampler.sample(draw, &mut batch);
            batch.left.dedup();
            if !config.moves_right {
                batch.right.clear();
            }
            touched.extend(
                batch
                    .left
                    .into_iter()
                    .chain(batch.right)
                    .map(|row| row as usize),
            );
        }
        touched.retain(|&row| row >= config.frozen);
        touched.sort_unstable();
        let count = match rayon::current_num_threads() {
            1 => 1,
            threads => threads * (batching.step_pairs() / (2048 * threads)).clamp(1, 4),
        };
        let cuts = (1..count)
            .filter_map(|partition| touched.get(partition * touched.len() / count).copied());
        let (mut start, mut partitions, mut of_row) = (0, Vec::new(), vec![0; rows]);
        for (partition, end) in cuts.chain([rows]).enumerate() {
            of_row[start..end].fill(partition as u16);
            partitions.push(Partition {
                rows: start..end,
                slots: Slots::new(start..end),
                sums: RowSums::default(),
            });
            start = end;
        }
        Self { partitions, of_row }
    }

    /// Lists a shard's sums by their partitions.
    pub fn address(&self, shard: &mut Shard) {
        shard
            .slots_by_partition
            .resize(self.partitions.len(), Vec::new());
        shard.slots_by_partition.iter_mut().for_each(Vec::clear);
        for (slot, &row) in shard.sums.rows.iter().enumerate() {
            shard.slots_by_partition[usize::from(self.of_row[row as usize])].push(slot as u32);
        }
    }

    /// Moves the state by the shards' gradients.
    pub fn apply(&mut self, config: &StepConfig, shards: &[Shard], step: &Step, state: &mut State) {
        let numbers = config.geometry.numbers();
        let state_size = config.optimizer.state_size(&config.geometry);
        let (mut points, mut moments) = (&mut state.points[..], &mut state.moments[..]);
        let parts: Vec<_> = (self.partitions.iter_mut())
            .map(|partition| {
                let points = points.split_off_mut(..partition.rows.len() * numbers);
                let moments = moments.split_off_mut(..partition.rows.len() * state_size);
                let (points, moments) = points
                    .zip(moments)
                    .expect("the partitions divide the table");
                (partition, points, moments)
            })
            .collect();
        parts.into_par_iter().with_max_len(1).enumerate().for_each(
            |(index, (partition, points, moments))| {
                gather(numbers, shards, index, partition);
                move_rows(config, step.rate, partition, points, moments);
            },
        );
        if config.learn_scale {
            let derivative = shards.iter().map(|shard| shard.scale_gradient).sum();
            let (log_scale, moments) = state.scale.split_at_mut(1);
            Optimizer::Adam.update(step.scale_rate, &[derivative], moments, log_scale);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn gather(numbers: usize, shards: &[Shard], index: usize, partition: &mut Partition) {
    partition.sums.clear();
    for Shard {
        sums,
        slots_by_partition,
        ..
    } in shards
    {
        let slots = &slots_by_partition[index];
        for (at, slot) in slots.iter().map(|&slot| slot as usize).enumerate() {
            if let Some(&coming) = slots.get(at + AHEAD) {
                prefetch(&sums.sums[coming as usize * numbers..][..numbers]);
            }
            let gradient = &sums.sums[slot * numbers..][..numbers];
            partition
                .slots
                .add(&mut partition.sums, sums.rows[slot], 1.0, gradient);
        }
    }
    partition.slots.release(&partition.sums);
}

#[multiversion(targets("x86_64+avx2"))]
fn move_rows(
    config: &StepConfig,
    rate: f32,
    partition: &mut Partition,
    points: &mut [f32],
    moments: &mut [f32],
) {
    let numbers = config.geometry.numbers();
    let state_size = config.optimizer.state_size(&config.geometry);
    let RowSums { rows, sums } = &mut partition.sums;
    let touched = rows.iter().zip(sums.chunks_exact_mut(numbers));
    for (at, (&row, gradient)) in touched.enumerate() {
        if let Some(coming) = rows
            .get(at + AHEAD)
            .map(|&row| row as usize - partition.rows.start)
        {
            prefetch(&points[coming * numbers..][..numbers]);
            prefetch(&moments[coming * state_size..][..state_size]);
        }
        let row = row as usize - partition.rows.start;
        let cloud = &mut points[row * numbers..][..numbers];
        config.optimizer.update(
            rate,
            gradient,
            &mut moments[row * state_size..][..state_size],
            cloud,
        );
    }
}
