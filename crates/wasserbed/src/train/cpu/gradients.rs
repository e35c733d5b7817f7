//! The first half of a step: each shard's pairs are drawn and solved, and its gradients summed by
//! row. Nothing here changes the state.

use std::sync::Mutex;
use std::time::Instant;

use multiversion::multiversion;
use rayon::prelude::*;
use wasserbed_ot::{Pairs, Settings, Solver, Tally};

use super::sums::{RowSums, Shard, Slots};
use super::update::Partitions;
use super::{Part, draw};
use crate::train::backend::{State, StepConfig, Totals};
use crate::train::loss::Scored;
use crate::train::schedule::Step;
use crate::train::{Batch, Sampler};
use crate::{Error, Result};

pub(super) struct Gradients {
    /// One a thread, so a lock is never waited for.
    workers: Vec<Mutex<Worker>>,
    shards: Vec<Shard>,
}

/// A thread's scratch memory.
struct Worker {
    solver: Solver,
    /// The [`Step::p`] that the solver was made for.
    p: Option<f32>,
    batch: Batch,
    distances: Vec<f32>,
    losses: Vec<f32>,
    derivatives: Vec<f32>,
    grad_left: Vec<f32>,
    grad_right: Vec<f32>,
    slots: Slots,
}

impl Gradients {
    pub fn new(config: &StepConfig, rows: usize) -> Result<Self> {
        let worker = |_| {
            Ok(Mutex::new(Worker {
                solver: Solver::new(config.settings, config.geometry.shape())?,
                p: None,
                batch: Batch::default(),
                distances: Vec::new(),
                losses: Vec::new(),
                derivatives: Vec::new(),
                grad_left: Vec::new(),
                grad_right: Vec::new(),
                slots: Slots::new(0..rows),
            }))
        };
        let workers = (0..rayon::current_num_threads()).map(worker);
        let shards = (0..config.batching.shards).map(|_| Shard::default());
        Ok(Self {
            workers: workers.collect::<Result<_>>()?,
            shards: shards.collect(),
        })
    }

    /// The step's gradients at `state`, sorted for `partitions`. It fails only if it is stopped.
    pub fn compute(
        &mut self,
        config: &StepConfig,
        state: &State,
        sampler: &dyn Sampler,
        step: &Step,
        partitions: &Partitions,
        part: Option<&Part>,
    ) -> Result<&[Shard]> {
        let workers = &self.workers;
        let shards = self.shards.par_iter_mut().with_max_len(1).enumerate();
        shards.try_for_each(|(index, shard)| {
            let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
            let worker = &mut *worker.lock().expect("a panic has already ended the step");
            if let Some(draw) = draw(config, step.index, index, part) {
                worker.batch.clear();
                sampler.sample(draw, &mut worker.batch);
                let right = part.map_or(&state.points[..], |part| part.right);
                worker.solve(config, state, right, step, shard)?;
                sum_by_row(config, worker, &mut shard.sums);
            } else {
                shard.sums.clear();
                shard.totals = Totals::default();
            }
            partitions.address(shard);
            Ok::<_, Error>(())
        })?;
        Ok(&self.shards)
    }
}

impl Worker {
    /// Leaves the batch's gradients, and in `derivatives` the factor on each.
    fn solve(
        &mut self,
        config: &StepConfig,
        state: &State,
        right: &[f32],
        step: &Step,
        shard: &mut Shard,
    ) -> Result<()> {
        if let Some(p) = step.p.filter(|_| self.p != step.p) {
            let settings = Settings {
                p: p.into(),
                ..config.settings
            };
            (self.solver, self.p) = (Solver::new(settings, config.geometry.shape())?, step.p);
        }
        let Self {
            solver,
            batch,
            distances,
            losses,
            derivatives,
            grad_left,
            grad_right,
            ..
        } = self;
        for values in [&mut *distances, losses, derivatives] {
            values.resize(batch.len(), 0.0);
        }
        for gradients in [&mut *grad_left, grad_right] {
            gradients.resize(batch.len() * config.geometry.numbers(), 0.0);
        }
        batch.weights.resize(batch.len(), 1.0);

        let pairs = Pairs {
            x: &state.points,
            y: right,
            left: &batch.left,
            right: &batch.right,
        };
        let started = Instant::now();
        solver.set_softness(step.softness);
        let mut tally = Tally::default();
        config
            .geometry
            .in_pieces(solver, pairs, |solver, piece, at| {
                let first = at.start * config.geometry.numbers();
                let (left, right) = (&mut grad_left[first..], &mut grad_right[first..]);
                tally += solver.gradients(piece, config.gradient, &mut distances[at], left, right);
            })?;
        let solver_seconds = started.elapsed().as_secs_f64();

        let scale = state.scale[0].exp();
        distances.iter_mut().for_each(|distance| *distance *= scale);
        let scored = Scored {
            distances,
            targets: &batch.targets,
            smoothing: step.smoothing,
        };
        config.loss.evaluate(scored, losses, derivatives);
        derivatives
            .iter_mut()
            .zip(&batch.weights)
            .for_each(|(derivative, weight)| *derivative *= weight * scale);
        if config.learn_scale {
            shard.scale_gradient = dot(derivatives, distances) / scale;
        }
        shard.totals = Totals {
            loss: dot(losses, &batch.weights).into(),
            weight: batch.weights.iter().sum::<f32>().into(),
            fallbacks: tally.fallbacks as u64,
            unconverged: if config.settings.iterations.is_some() {
                0
            } else {
                tally.unconverged as u64
            },
            solver_seconds,
        };
        Ok(())
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_by_row(config: &StepConfig, worker: &mut Worker, sums: &mut RowSums) {
    let Worker {
        batch,
        derivatives,
        grad_left,
        grad_right,
        slots,
        ..
    } = worker;
    let numbers = config.geometry.numbers();
    sums.clear();
    let sides = [(&batch.left, grad_left), (&batch.right, grad_right)];
    for (rows, gradients) in &sides[..1 + usize::from(config.moves_right)] {
        let pairs = rows.iter().zip(gradients.chunks_exact(numbers));
        for ((&row, gradient), &derivative) in pairs.zip(derivatives.iter()) {
            if row as usize >= config.frozen && derivative != 0.0 {
                slots.add(sums, row, derivative, gradient);
            }
        }
    }
    slots.release(sums);
}
