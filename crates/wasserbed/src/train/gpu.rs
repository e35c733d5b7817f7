//! Steps on a GPU. The host draws and indexes the next steps' pairs while the device takes these.

mod draw;
#[cfg(test)]
mod tests;

use std::ops::Range;

use wasserbed_gpu::{self as gpu, Trainer};

use self::draw::{Drawer, Set};
use super::backend::{Backend, State, StepConfig, Totals};
use super::{Optimizer, Sampler};
use crate::base::error::use_cpu;
use crate::base::run::Run;
use crate::query::device::gpu::note_software;
use crate::{Error, Result};

pub(super) struct Gpu<'a> {
    trainer: Trainer,
    drawer: Drawer<'a>,
    /// One is sent while the other is drawn.
    sets: [Set; 2],
    /// The steps of the latest call that were taken before it was stopped, and their totals.
    taken: (u64, Totals),
    /// The host's copy, which is brought up to date when it is asked for.
    state: State,
}

impl<'a> Gpu<'a> {
    /// On the machine's GPU.
    pub fn open(config: StepConfig<'a>, state: State, listener: Option<&Run>) -> Result<Self> {
        let device = gpu::Gpu::shared()?;
        if let Some(mut run) = listener {
            note_software(&device, &mut run);
        }
        let opened = Self::new(&device, config, state)?;
        if let Some((run, note)) = listener.zip(opened.trainer.fallback()) {
            run.note(note);
        }
        Ok(opened)
    }

    fn new(device: &gpu::Gpu, config: StepConfig<'a>, state: State) -> Result<Self> {
        let State {
            points,
            moments,
            scale,
        } = &state;
        Ok(Self {
            drawer: Drawer::new(config),
            sets: Default::default(),
            taken: Default::default(),
            trainer: Trainer::open(device, translate(config)?, points, moments, *scale)?,
            state,
        })
    }

    /// Waits for the steps that were sent, which have `pairs` pairs.
    fn finish(&mut self, pairs: u64) -> Result<Totals> {
        let totals = self.trainer.finish()?;
        if totals.loss.is_finite() && totals.unconverged > pairs / 2 {
            return Err(Error::resources(format!(
                "the GPU could not solve {} of the last {pairs} pairs",
                totals.unconverged
            ))
            .with(use_cpu()));
        }
        Ok(Totals {
            loss: totals.loss,
            weight: totals.weight,
            unconverged: totals.unconverged,
            ..Totals::default()
        })
    }
}

impl Backend for Gpu<'_> {
    fn advance(&mut self, sampler: &mut dyn Sampler, steps: Range<u64>) -> Result<Totals> {
        let (trainer, drawer, [ready, next]) =
            (&mut self.trainer, &mut self.drawer, &mut self.sets);
        let most_steps = trainer.most_steps() as u64;
        // The device is idle at first, so sets start short.
        let (mut sent, mut pairs, mut count) = (steps.start, 0, 1);
        let set_from = |first: u64, count: u64| first..steps.end.min(first + count);
        let mut drawn = drawer.draw(sampler, set_from(sent, count), ready);
        while drawn.is_ok() && sent < steps.end {
            (sent, pairs) = (sent + ready.feeds().len() as u64, pairs + ready.pairs);
            count = most_steps.min(2 * count);
            let submitted;
            (submitted, drawn) = rayon::join(
                || trainer.submit(ready.feeds()),
                || drawer.draw(sampler, set_from(sent, count), next),
            );
            submitted?;
            std::mem::swap(ready, next);
        }
        let totals = self.finish(pairs)?;
        self.taken = (sent - steps.start, totals);
        drawn.map(|()| totals)
    }

    fn taken_before_stop(&self) -> (u64, Totals) {
        self.taken
    }

    fn state(&mut self) -> Result<&State> {
        let State {
            points,
            moments,
            scale,
        } = &mut self.state;
        self.trainer.read(points, moments, scale)?;
        Ok(&self.state)
    }
}

/// Names every field and variant, so that a new one cannot be forgotten here.
fn translate(config: StepConfig) -> Result<gpu::Program> {
    let StepConfig {
        geometry,
        settings,
        gradient,
        batching,
        loss,
        optimizer,
        learn_scale,
        moves_right: _,
        schedule,
        frozen: _,
        seed: _,
    } = config;
    if schedule.p.is_some() {
        let problem = "gpu has no solver for the exact transport that a high p needs";
        return Err(Error::option("device", problem).with(use_cpu()));
    }
    let shader = loss.shader().ok_or_else(|| {
        let problem = format!("gpu has no shader for the loss {loss:?}");
        Error::option("device", problem).with(use_cpu())
    })?;
    let (points, dim) = (geometry.points, geometry.dim);
    let mut program = gpu::Program::new(settings, points, dim, shader, batching.step_pairs());
    program.update = match optimizer {
        Optimizer::Adam => gpu::Update::Adam,
        Optimizer::RowAdagrad => gpu::Update::RowAdagrad,
        Optimizer::PointAdagrad => gpu::Update::PointAdagrad,
    };
    (program.gradient, program.learn_scale) = (gradient, learn_scale);
    Ok(program)
}
