//! A step on the CPU. Each shard of pairs sums its gradients into its own slots; then each range of
//! rows adds up the shards in order, and moves. No sum depends on which thread made it.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

use multiversion::multiversion;
use rayon::prelude::*;
use wasserbed_ot::{Pairs, Solver};

use super::awake::with_threads_awake;
use super::backend::{Backend, Recipe, State, Totals};
use super::optimizer::add_spread_gradient;
use super::schedule::Step;
use super::sums::{RowSums, Slots};
use super::{Batch, Optimizer, Sampler};
use crate::Result;
use crate::memory::prefetch;

/// How many rows before its use a row is asked of the cache.
const AHEAD: usize = 6;

pub(super) struct Cpu {
    recipe: Recipe,
    state: State,
    /// One a thread, so a lock is never waited for.
    workers: Vec<Mutex<Worker>>,
    shards: Vec<Shard>,
    owners: Vec<Owner>,
    owner_of_row: Vec<u16>,
}

/// A thread's scratch memory.
struct Worker {
    solver: Solver,
    batch: Batch,
    distances: Vec<f32>,
    losses: Vec<f32>,
    slopes: Vec<f32>,
    grad_left: Vec<f32>,
    grad_right: Vec<f32>,
    slots: Slots,
}

/// What a shard leaves for the owners.
#[derive(Default)]
#[repr(align(128))]
struct Shard {
    sums: RowSums,
    /// For each owner, the slots of `sums` that hold its rows.
    slots_by_owner: Vec<Vec<u32>>,
    scale_slope: f32,
    totals: Totals,
}

/// A range of rows, which one thread at a time updates.
#[repr(align(128))]
struct Owner {
    rows: Range<usize>,
    slots: Slots,
    sums: RowSums,
}

impl Cpu {
    pub fn new(recipe: Recipe, state: State) -> Result<Self> {
        let rows = state.points.len() / recipe.geometry.numbers();
        let worker = |_| {
            Ok(Mutex::new(Worker {
                solver: Solver::new(recipe.settings, recipe.geometry.shape())?,
                batch: Batch::default(),
                distances: Vec::new(),
                losses: Vec::new(),
                slopes: Vec::new(),
                grad_left: Vec::new(),
                grad_right: Vec::new(),
                slots: Slots::new(0..rows),
            }))
        };
        Ok(Self {
            recipe,
            state,
            workers: (0..rayon::current_num_threads())
                .map(worker)
                .collect::<Result<_>>()?,
            shards: (0..recipe.batching.shards)
                .map(|_| Shard::default())
                .collect(),
            owners: Vec::new(),
            owner_of_row: vec![0; rows],
        })
    }

    /// Cuts the table into ranges of equal work, judged by the rows that a few shards touch.
    fn assign_owners(&mut self, sampler: &dyn Sampler, step: u64) {
        let Recipe {
            batching,
            seed,
            frozen,
            ..
        } = self.recipe;
        let mut touched = Vec::new();
        for shard in 0..batching.shards.min(8) {
            let mut batch = Batch::default();
            sampler.sample(batching.draw(seed, step, shard), &mut batch);
            batch.left.dedup();
            if !self.recipe.moves_right {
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
        touched.retain(|&row| row >= frozen);
        touched.sort_unstable();
        let count = match self.workers.len() {
            1 => 1,
            threads => threads * (batching.step_pairs() / (2048 * threads)).clamp(1, 4),
        };
        let cuts =
            (1..count).filter_map(|owner| touched.get(owner * touched.len() / count).copied());
        let mut start = 0;
        for (owner, end) in cuts.chain([self.owner_of_row.len()]).enumerate() {
            self.owner_of_row[start..end].fill(owner as u16);
            self.owners.push(Owner {
                rows: start..end,
                slots: Slots::new(start..end),
                sums: RowSums::default(),
            });
            start = end;
        }
        for shard in &mut self.shards {
            shard.slots_by_owner.resize(self.owners.len(), Vec::new());
        }
    }

    fn compute_gradients(&mut self, sampler: &dyn Sampler, step: &Step) {
        let Self {
            recipe,
            state,
            workers,
            shards,
            owner_of_row,
            ..
        } = self;
        shards
            .par_iter_mut()
            .with_max_len(1)
            .enumerate()
            .for_each(|(index, shard)| {
                let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
                let worker = &mut *worker.lock().expect("a panic has already ended the step");
                worker.batch.clear();
                sampler.sample(
                    recipe.batching.draw(recipe.seed, step.index, index),
                    &mut worker.batch,
                );
                worker.solve(recipe, state, step, shard);
                sum_by_row(recipe, worker, &mut shard.sums);
                shard.slots_by_owner.iter_mut().for_each(Vec::clear);
                for (slot, &row) in shard.sums.rows.iter().enumerate() {
                    shard.slots_by_owner[usize::from(owner_of_row[row as usize])].push(slot as u32);
                }
            });
    }

    fn update(&mut self, step: &Step) {
        let Self {
            recipe,
            state,
            shards,
            owners,
            ..
        } = self;
        let numbers = recipe.geometry.numbers();
        let state_size = recipe.optimizer.state_size(numbers);
        let (mut points, mut moments) = (&mut state.points[..], &mut state.moments[..]);
        let parts: Vec<_> = (owners.iter_mut())
            .map(|owner| {
                let points = points.split_off_mut(..owner.rows.len() * numbers);
                let moments = moments.split_off_mut(..owner.rows.len() * state_size);
                let (points, moments) = points.zip(moments).expect("the owners divide the table");
                (owner, points, moments)
            })
            .collect();
        parts.into_par_iter().with_max_len(1).enumerate().for_each(
            |(index, (owner, points, moments))| {
                gather(numbers, shards, index, owner);
                move_rows(recipe, step.rate, owner, points, moments);
            },
        );
        if recipe.learn_scale {
            let slope = shards.iter().map(|shard| shard.scale_slope).sum();
            let (log_scale, moments) = state.scale.split_at_mut(1);
            Optimizer::Adam.update(step.scale_rate, &[slope], moments, log_scale);
        }
    }

    fn take_steps(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals> {
        let Recipe {
            batching, schedule, ..
        } = self.recipe;
        let mut totals = Totals::default();
        for index in steps {
            sampler.prepare(batching.position(index, 0))?;
            if self.owners.is_empty() {
                self.assign_owners(sampler, index);
            }
            let step = schedule.at(index, batching.steps());
            self.compute_gradients(sampler, &step);
            self.shards.iter().for_each(|shard| totals += shard.totals);
            if !totals.loss.is_finite() {
                break;
            }
            self.update(&step);
        }
        Ok(totals)
    }
}

impl Backend for Cpu {
    fn advance(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals> {
        with_threads_awake(|| self.take_steps(sampler, steps))
    }

    fn state(&mut self) -> Result<&State> {
        Ok(&self.state)
    }
}

impl Worker {
    /// Leaves the batch's gradients, and in `slopes` the factor on each.
    fn solve(&mut self, recipe: &Recipe, state: &State, step: &Step, shard: &mut Shard) {
        let Self {
            solver,
            batch,
            distances,
            losses,
            slopes,
            grad_left,
            grad_right,
            ..
        } = self;
        for values in [&mut *distances, losses, slopes] {
            values.resize(batch.len(), 0.0);
        }
        for gradients in [&mut *grad_left, grad_right] {
            gradients.resize(batch.len() * recipe.geometry.numbers(), 0.0);
        }
        batch.weights.resize(batch.len(), 1.0);

        let pairs = Pairs {
            x: &state.points,
            y: &state.points,
            left: &batch.left,
            right: &batch.right,
        };
        let started = Instant::now();
        solver.set_softness(step.softness);
        let tally = solver.gradients(pairs, recipe.gradient, distances, grad_left, grad_right);
        let solver_seconds = started.elapsed().as_secs_f64();

        let scale = state.scale[0].exp();
        distances.iter_mut().for_each(|distance| *distance *= scale);
        recipe
            .loss
            .evaluate(step.smoothing, distances, &batch.targets, losses, slopes);
        slopes
            .iter_mut()
            .zip(&batch.weights)
            .for_each(|(slope, weight)| *slope *= weight * scale);
        if recipe.learn_scale {
            shard.scale_slope = dot(slopes, distances) / scale;
        }
        shard.totals = Totals {
            loss: dot(losses, &batch.weights).into(),
            weight: batch.weights.iter().sum::<f32>().into(),
            fallbacks: tally.fallbacks as u64,
            unconverged: if recipe.settings.iterations.is_some() {
                0
            } else {
                tally.unconverged as u64
            },
            solver_seconds,
        };
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_by_row(recipe: &Recipe, worker: &mut Worker, sums: &mut RowSums) {
    let Worker {
        batch,
        slopes,
        grad_left,
        grad_right,
        slots,
        ..
    } = worker;
    let numbers = recipe.geometry.numbers();
    sums.clear();
    let sides = [(&batch.left, grad_left), (&batch.right, grad_right)];
    for (rows, gradients) in &sides[..1 + usize::from(recipe.moves_right)] {
        let pairs = rows.iter().zip(gradients.chunks_exact(numbers));
        for ((&row, gradient), (&slope, &weight)) in pairs.zip(slopes.iter().zip(&batch.weights)) {
            if row as usize >= recipe.frozen && (slope != 0.0 || recipe.compactness > 0.0) {
                slots.add(sums, row, weight, slope, gradient);
            }
        }
    }
    slots.release(sums);
}

#[multiversion(targets("x86_64+avx2"))]
fn gather(numbers: usize, shards: &[Shard], index: usize, owner: &mut Owner) {
    owner.sums.clear();
    for Shard {
        sums,
        slots_by_owner,
        ..
    } in shards
    {
        let slots = &slots_by_owner[index];
        for (at, slot) in slots.iter().map(|&slot| slot as usize).enumerate() {
            if let Some(&coming) = slots.get(at + AHEAD) {
                prefetch(&sums.sums[coming as usize * numbers..][..numbers]);
            }
            let gradient = &sums.sums[slot * numbers..][..numbers];
            owner.slots.add(
                &mut owner.sums,
                sums.rows[slot],
                sums.touches[slot],
                1.0,
                gradient,
            );
        }
    }
    owner.slots.release(&owner.sums);
}

#[multiversion(targets("x86_64+avx2"))]
fn move_rows(
    recipe: &Recipe,
    rate: f32,
    owner: &mut Owner,
    points: &mut [f32],
    moments: &mut [f32],
) {
    let numbers = recipe.geometry.numbers();
    let state_size = recipe.optimizer.state_size(numbers);
    let RowSums {
        rows,
        touches,
        sums,
    } = &mut owner.sums;
    let touched = rows.iter().zip(touches).zip(sums.chunks_exact_mut(numbers));
    for (at, ((&row, touches), gradient)) in touched.enumerate() {
        if let Some(coming) = rows
            .get(at + AHEAD)
            .map(|&row| row as usize - owner.rows.start)
        {
            prefetch(&points[coming * numbers..][..numbers]);
            prefetch(&moments[coming * state_size..][..state_size]);
        }
        let row = row as usize - owner.rows.start;
        let cloud = &mut points[row * numbers..][..numbers];
        if recipe.compactness > 0.0 {
            add_spread_gradient(
                recipe.compactness * *touches,
                recipe.geometry.dim,
                cloud,
                gradient,
            );
        }
        recipe.optimizer.update(
            rate,
            gradient,
            &mut moments[row * state_size..][..state_size],
            cloud,
        );
    }
}
