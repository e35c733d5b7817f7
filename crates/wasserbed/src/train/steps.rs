//! The training loop.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::backend::{Backend, State, StepConfig, Totals};
use super::checkpoint::{Checkpoint, OTHER_STATE, Position};
use super::rounds::{Division, Rounds};
use super::{Figures, Fingerprint, Plan, Report, Sampler, Setup, Traffic, Trained, cpu};
use crate::base::error::option;
use crate::base::run::Run;
use crate::{Device, Diagnostic, Error, Model, Remedy, Result};

pub(super) enum Role<'a> {
    /// The run that makes the model. It reports its epochs.
    Main(Option<Checkpoint<'a>>),
    /// A short trial, shown as the part `done` of a stage.
    Trial {
        stage: &'static str,
        done: Range<f64>,
    },
}

/// The time between reports of progress, and between checks for a stop.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// In pairs.
const SMALL_STEP: usize = 16;

struct Loop<'a> {
    start: &'a Model,
    config: StepConfig<'a>,
    backend: Box<dyn Backend + 'a>,
    role: Role<'a>,
    run: &'a Run<'a>,
    at: Position,
    totals: Totals,
    /// The rounds that this process has taken with the other ranks.
    rounds: u64,
}

/// Takes a plan's steps, in the current rayon pool.
pub(super) fn take(plan: Plan, role: Role, setup: &Setup) -> Result<Trained> {
    let Setup { options, run, base } = *setup;
    let (start, mut sampler) = (&plan.start, plan.sampler);
    // A task from outside this crate may not have kept the base.
    if base
        .is_some_and(|base| start.len() <= base.len() || !start.points().starts_with(base.points()))
    {
        let cause = "the task's start must have the model's clouds, and then at least one new one";
        return Err(Error::data(cause));
    }
    let mut config = StepConfig {
        geometry: *start.geometry(),
        settings: options.solver_settings(start.geometry()),
        gradient: options.gradient_rule(),
        batching: plan.batching,
        loss: &*plan.loss,
        optimizer: plan.optimizer,
        schedule: plan.schedule,
        frozen: setup.frozen(),
        moves_right: sampler.moves_right(),
        learn_scale: plan.learn_scale,
        seed: options.seed,
    };
    config.schedule.rate = options.rate.unwrap_or(config.schedule.rate);
    let is_main = matches!(role, Role::Main(_));
    let shards = options.shard_count().filter(|_| is_main);
    let divide = |shards| {
        Division::new(
            plan.sharing,
            shards,
            start.len(),
            &mut config,
            &mut *sampler,
        )
    };
    let division = shards.and_then(divide);
    let rounds = (division.as_ref()).map_or(0, |division| division.rounds(&config));

    let (mut state, mut at) = (State::new(start, &config), Position::default());
    at.steps = config.batching.steps();
    if let Role::Main(Some(checkpoint)) = &role {
        checkpoint.resume(start, &mut state, &mut at, run)?;
    }
    if let Some(shards) = shards {
        check_ranks(shards, division.is_some(), &state, &at, run)?;
    }
    let backend = match division {
        Some(division) => Box::new(Rounds::new(config, state, division, &run.team)?),
        None => open_backend(config, state, options.device, is_main.then_some(run))?,
    };
    let mut steps = Loop {
        start,
        config,
        backend,
        role,
        run,
        at,
        totals: Totals::default(),
        rounds: 0,
    };
    let (preparing_bytes, started) = (run.team.sent(), Instant::now());
    // A round that is cut short leaves no state to save.
    run.defer_stop(rounds > 0 && matches!(steps.role, Role::Main(Some(_))));
    let finished = steps.finish(&mut *sampler, started);
    run.defer_stop(false);
    let mut trained = finished.map_err(|error| match &steps.role {
        Role::Main(Some(saved)) if error.is_interrupted() => Error::interrupted(Some(saved.path)),
        _ => error,
    })?;
    trained.report.figures.traffic = shards.map(|_| Traffic {
        ranks: run.team.ranks(),
        rounds,
        round_bytes: (run.team.sent() - preparing_bytes) / steps.rounds.max(1),
        preparing_bytes,
    });
    Ok(trained)
}

impl Loop<'_> {
    fn finish(&mut self, sampler: &mut dyn Sampler, started: Instant) -> Result<Trained> {
        self.save_or_warn()?;
        let (mut stretch, mut shown, mut has_advised) = (1, Instant::now(), false);
        while self.at.step < self.at.steps {
            let (first, began) = (self.at.step, Instant::now());
            let Some(latest) = self.advance(sampler, stretch)? else {
                continue;
            };
            let count = self.at.step - first;
            let step_seconds = began.elapsed().as_secs_f64() / count as f64;
            stretch = ((REPORT_INTERVAL.as_secs_f64() / step_seconds) as u64).clamp(1, 4 * stretch);
            // A run with nothing to train still takes steps, on one group of empty pairs.
            let is_small = self.config.batching.step_pairs() < SMALL_STEP;
            if !has_advised
                && !is_small
                && 4 * latest.fallbacks > self.config.batching.position(count, 0)
            {
                let faster = "a lower {} or a higher {} would be far faster";
                let note = Diagnostic::note("many pairs need the slow 64-bit solver");
                self.run
                    .report(note.with(Remedy::new(faster, ["p", "reg"].map(option))));
                has_advised = true;
            }
            if shown.elapsed() >= REPORT_INTERVAL || self.at.step == self.at.steps {
                self.show_progress(latest.mean_loss());
                shown = Instant::now();
            }
            self.save_if_due()?;
        }
        let report = self.report(started.elapsed().as_secs_f64());
        let model = self.backend.state()?.to_model(self.start, &self.config)?;
        Ok(Trained { model, report })
    }

    /// Takes a round, or up to `most` steps of this epoch. `None` if a stop came in the middle.
    fn advance(&mut self, sampler: &mut dyn Sampler, most: u64) -> Result<Option<Totals>> {
        let (step, epoch_steps) = (self.at.step, self.config.batching.epoch_steps);
        let round = self.backend.round(step);
        if let Err(stop) = self.run.check() {
            return self.save().and(Err(stop));
        }
        if step.is_multiple_of(epoch_steps) {
            self.at.epoch = Totals::default();
        }
        let count = round.unwrap_or(most.min(epoch_steps - step % epoch_steps));
        self.rounds += u64::from(round.is_some());
        let latest = match self.backend.advance(sampler, step..step + count) {
            Err(error) if error.is_interrupted() && self.run.check().is_err() => {
                let (taken, latest) = self.backend.taken_before_stop();
                self.at.step += taken;
                self.at.epoch += latest;
                return Ok(None);
            }
            result => result?,
        };
        if !latest.loss.is_finite() {
            return Err(self.config.diverged("the loss"));
        }
        self.at.step += count;
        self.at.epoch += latest;
        self.totals += latest;
        if self.at.step.is_multiple_of(epoch_steps) && matches!(self.role, Role::Main(_)) {
            let epoch = (self.at.step / epoch_steps) as usize;
            self.run.epoch(epoch, self.at.epoch.mean_loss());
        }
        Ok(Some(latest))
    }

    fn show_progress(&self, loss: f64) {
        let (stage, span) = match &self.role {
            Role::Main(_) => ("training", &(0.0..1.0)),
            Role::Trial { stage, done } => (*stage, done),
        };
        let share = self.at.step as f64 / self.at.steps as f64;
        let done = span.start + (span.end - span.start) * share;
        self.run.progress_with_loss(stage, done, Some(loss));
    }

    /// In rounds, rank 0's clock decides for all, and all save and stop if any is asked to.
    fn save_if_due(&mut self) -> Result<()> {
        let Role::Main(Some(checkpoint)) = &self.role else {
            return Ok(());
        };
        let is_last = self.at.step == self.at.steps;
        let mut is_due = checkpoint.is_due() || is_last;
        if self.rounds > 0 {
            let all = (self.run.team).collect(vec![(is_due, self.run.is_asked_to_stop())])?;
            if !is_last && all.iter().any(|&(_, is_asked)| is_asked) {
                return self.save().and(Err(Error::interrupted(None)));
            }
            is_due = all[0].0;
        }
        if is_due { self.save_or_warn() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        let Role::Main(Some(checkpoint)) = &mut self.role else {
            return Ok(());
        };
        let state = self.backend.state()?;
        match self.run.team.is_leader() {
            true => checkpoint.save(&state.to_model(self.start, &self.config)?, state, &self.at),
            false => Ok(()),
        }
    }

    fn save_or_warn(&mut self) -> Result<()> {
        let saved = self.save();
        match &mut self.role {
            Role::Main(Some(checkpoint)) => checkpoint.tolerate(saved, self.run),
            _ => saved,
        }
    }

    fn report(&self, loop_seconds: f64) -> Report {
        let Totals {
            unconverged,
            fallbacks,
            solver_seconds,
            ..
        } = self.totals;
        if unconverged > 0 {
            let text = "training pairs did not converge; reported distances are not affected";
            self.run.note(format!("{unconverged} {text}"));
        }
        let thread_seconds = loop_seconds.max(1e-9) * rayon::current_num_threads() as f64;
        Report {
            items: self.start.len(),
            seconds: 0.0,
            epochs: self.config.batching.epochs,
            pairs: self.config.batching.position(self.at.steps, 0),
            loss: self.at.epoch.mean_loss(),
            fallbacks,
            loop_seconds,
            solver_share: solver_seconds / thread_seconds,
            figures: Figures::default(),
        }
    }
}

/// Fails unless all ranks start from one state, and says so if some have no work.
fn check_ranks(
    shards: usize,
    is_shared: bool,
    state: &State,
    at: &Position,
    run: &Run,
) -> Result<()> {
    let digest = Fingerprint::default()
        .add(&state.points)
        .add(&[at.step])
        .finish();
    run.team.require_same(digest, OTHER_STATE)?;
    match run.team.ranks() {
        1 => {}
        _ if !is_shared => {
            run.note("this fit's steps are not shared out, so every rank takes them all")
        }
        ranks if ranks > shards => {
            let note = Diagnostic::note(format!("only {shards} of the {ranks} ranks take steps"));
            let remedy = Remedy::new("raise {} to a multiple of the ranks", [option("shards")]);
            run.report(note.with(remedy));
        }
        _ => {}
    }
    Ok(())
}

#[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
fn open_backend<'a>(
    config: StepConfig<'a>,
    state: State,
    device: Device,
    listener: Option<&Run>,
) -> Result<Box<dyn Backend + 'a>> {
    match device {
        Device::Cpu => Ok(Box::new(cpu::Cpu::new(config, state)?)),
        #[cfg(feature = "gpu")]
        Device::Gpu => Ok(Box::new(super::gpu::Gpu::open(config, state, listener)?)),
        #[cfg(not(feature = "gpu"))]
        Device::Gpu => crate::query::device::gpu::absent(),
    }
}
