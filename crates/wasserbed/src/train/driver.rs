//! From a task to a model: the one way in, for training and for adding items.

use std::any::type_name;
use std::ops::Range;

use super::checkpoint::{Checkpoint, OTHER_STATE};
use super::steps::{self, Role};
use super::{Plan, Setup, Task, TrainOptions, Trained};
use crate::base::error::train_map;
use crate::base::fingerprint::Fingerprint;
use crate::base::run::Run;
use crate::model::{Added, RunSettings, SourceData, Training};
use crate::{Error, Model, Observer, Result, Team, warn_about};

/// Trains a task's model.
pub fn fit(
    task: impl Task + Send,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    with_setup(None, options, observer, |setup| drive(task, setup))
}

/// Adds a task's new items to `model`, whose own clouds stay as they are. The report adds `added`.
pub fn extend(
    model: &Model,
    task: impl Task + Send,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    with_setup(Some(model), options, observer, |setup| drive(task, setup))
}

/// Checks the options, and does `work` on their threads.
pub(crate) fn with_setup<T: Send>(
    base: Option<&Model>,
    options: &TrainOptions,
    observer: &mut dyn Observer,
    work: impl FnOnce(&Setup) -> Result<T> + Send,
) -> Result<T> {
    let team = &options.team;
    let mut has_finished = false;
    let attempt = || {
        let options = &base.map_or_else(|| Ok(options.clone()), |base| options.extending(base))?;
        options.validate()?;
        let mut lock = options.claim_checkpoint()?;
        if let Some(warning) = lock.as_mut().and_then(|lock| lock.warning.take()) {
            observer.report(warning);
        }
        // Without the old rows, the new ones alone would pass for the whole source.
        base.map(Model::source).transpose()?;
        require_same_machines(team)?;
        let result = Run::start_in(team.clone(), options.threads, observer, |run| {
            work(&Setup { options, base, run })
        });
        has_finished = result.is_ok();
        drop(lock);
        result.map_err(|error| options.save_interruption(error))
    };
    team.together(attempt)
        .map_err(|error| match has_finished && error.is_interrupted() {
            // Another rank was stopped, and this one's last checkpoint must stay.
            true => Error::interrupted(options.checkpoint.as_deref()),
            false => error,
        })
}

fn require_same_machines(team: &Team) -> Result<()> {
    let problem = "has another version of wasserbed than rank 0; install the same on every machine";
    team.require_same(env!("CARGO_PKG_VERSION").into(), problem)?;
    let problem = "has other SIMD instructions than rank 0, and would round otherwise; use machines of one kind";
    team.require_same(wasserbed_ot::simd_level(), problem)
}

/// Fails unless the whole team is about to do the same.
fn require_same_run(
    input: &Fingerprint,
    training: &Training,
    options: &TrainOptions,
) -> Result<()> {
    if options.team.ranks() == 1 {
        return Ok(());
    }
    let problem = "was given another input than rank 0; every rank must read the same data";
    options.team.require_same(input.finish(), problem)?;
    let (mut settings, resumes) = (
        Fingerprint::default(),
        (options.checkpoint.is_some(), options.resume),
    );
    options.add_to(settings.add(format!("{training:?} {resumes:?}").as_bytes()));
    let problem = "was given other options than rank 0; only the threads may differ";
    options.team.require_same(settings.finish(), problem)
}

/// [`fit`] or [`extend`], for a task that took a [`Setup`] to make.
pub(crate) fn drive(task: impl Task, setup: &Setup) -> Result<Trained> {
    drive_keeping(task, |_| Ok(None), setup)
}

/// [`drive`], where the model and its checkpoints keep any source that `keep` gives for its rows.
pub(crate) fn drive_keeping<T: Task>(
    mut task: T,
    keep: impl FnOnce(&Model) -> Result<Option<SourceData>>,
    setup: &Setup,
) -> Result<Trained> {
    let (settings, input) = task.identity();
    let mut training = Training {
        task: Some(settings),
        ..Training::default()
    };
    let for_maps = (setup.options.spread.map(|_| "spread"))
        .or(setup.options.n_neighbors.map(|_| "n_neighbors"));
    if let Some(name) = for_maps.filter(|_| training.spread().is_none()) {
        let problem = "is for maps, and this run makes none";
        return Err(Error::option(name, problem).with(train_map()));
    }
    require_same_run(&input, &training, setup.options)?;
    let mut checkpoint = checkpoint::<T>(setup.options, &training, &input);
    let saved = checkpoint
        .as_mut()
        .map(Checkpoint::prepared)
        .transpose()?
        .flatten();
    (setup.run.team).require_same(saved.is_some().to_string(), OTHER_STATE)?;
    let prepared = saved.map_or_else(|| task.prepare(setup), Ok)?;
    let mut plan = task.plan(&prepared, setup)?;
    if let Some(init) = setup.options.init.as_ref().filter(|_| setup.base.is_none()) {
        let lost = (init.labels().iter()).filter(|label| plan.start.labels().find(label).is_none());
        let what = "items of the starting model that the input lacks, left out";
        warn_about(&mut { setup.run }, what, &Vec::from_iter(lost));
    }
    plan.schedule.rate *= share_of_rate(&plan, &training, setup);
    let added = setup.base.map(|base| plan.start.len() - base.len());
    training.run = Some(run_settings(&plan, setup));
    training.added = added.map(Added::Items);
    plan.start.training = training.clone();
    if let Some(source) = keep(&plan.start)? {
        plan.start.set_source(source);
    }
    if let Some(checkpoint) = checkpoint
        .as_mut()
        .filter(|_| setup.options.team.is_leader())
    {
        checkpoint.keep(&prepared)?;
    }

    let mut trained = steps::take(plan, Role::Main(checkpoint), setup)?;
    let finished = task.finish(prepared, &mut trained, setup);
    finished.map_err(|error| match error.is_interrupted() {
        // The checkpoint has the whole loop, and must not be replaced by that of an unstarted run.
        true => Error::interrupted(setup.options.checkpoint.as_deref()),
        false => error,
    })?;
    if let Some(base) = setup.base {
        // The old clouds are unchanged, and so is what they were trained on.
        trained.model.training = Training {
            added: Some(Added::By(trained.model.training.clone().into())),
            ..base.training().clone()
        };
    }
    trained.report.figures.added = added;
    trained.report.figures.expected_bytes =
        Some(setup.run.expected_bytes() as u64).filter(|&bytes| bytes > 0);
    trained.report.seconds += setup.run.seconds();
    Ok(trained)
}

fn checkpoint<'a, T: Task>(
    options: &'a TrainOptions,
    training: &Training,
    input: &Fingerprint,
) -> Option<Checkpoint<'a>> {
    let path = options.checkpoint.as_deref()?;
    // Another version may prepare otherwise, or lay the bytes out otherwise.
    let (version, layout) = (env!("CARGO_PKG_VERSION"), type_name::<T::Prepared>());
    let mut all = input.clone();
    options.add_to(all.add(format!("{version} {layout} {training:?}").as_bytes()));
    let every = (options.checkpoint_every).unwrap_or(TrainOptions::CHECKPOINT_EVERY);
    Some(Checkpoint::new(
        path,
        options.resume,
        every,
        [input.finish(), all.finish()],
    ))
}

/// A warm start with fewer epochs lowers the learning rate, to avoid undoing the fit. The factor is
/// min(1, (epochs / default)^1.5 + √(share of items that are new or have other counts)).
fn share_of_rate(plan: &Plan, training: &Training, setup: &Setup) -> f32 {
    let kind = |record: &Training| {
        let fit = record.relations().map(|settings| settings.fit);
        (record.task.as_ref().map(std::mem::discriminant), fit)
    };
    let is_alike = |init: &&Model| match init.task() {
        Some(_) => kind(init.training()) == kind(training),
        None => init.is_map() && training.spread().is_some(),
    };
    let init = setup
        .options
        .init
        .as_ref()
        .filter(is_alike)
        .filter(|_| setup.base.is_none());
    let (Some(init), Some(usual), start) = (init, plan.usual_epochs, &plan.start) else {
        return 1.0;
    };
    let count = |model: &Model, row: usize| model.counts().map(|counts| counts[row]);
    let has_changed = |&row: &usize| {
        let old = init.labels().find(&start.labels()[row]);
        old.is_none_or(|old| count(init, old) != count(start, row))
    };
    let changed = (0..start.len()).filter(has_changed).count() as f32 / start.len() as f32;
    let length = plan.batching.epochs as f32 / usual as f32;
    (length.powf(1.5) + changed.sqrt()).min(1.0)
}

/// A short run on the way to a plan, shown as the part `done` of a stage.
pub(crate) fn trial(
    plan: Plan,
    stage: &'static str,
    done: Range<f64>,
    setup: &Setup,
) -> Result<Model> {
    Ok(steps::take(plan, Role::Trial { stage, done }, setup)?.model)
}

fn run_settings(plan: &Plan, setup: &Setup) -> RunSettings {
    let (options, geometry) = (setup.options, plan.start.geometry());
    // Through text, so that 0.1 stays 0.1 when it widens.
    let short = |value: f32| value.to_string().parse().unwrap_or(value.into());
    RunSettings {
        points: geometry.points,
        dim: geometry.dim,
        ground: geometry.ground,
        bounded: geometry.bounded,
        p: geometry.p,
        reg: geometry.reg,
        iterations: options.iterations,
        gradient: options.gradient_rule(),
        seed: options.seed,
        epochs: plan.batching.epochs,
        rate: options.rate.map(short),
        init: (options.init.as_ref())
            .map(|init| Fingerprint::default().add(init.points()).finish()),
        shards: options.shard_count(),
        n_neighbors: options.n_neighbors,
    }
}
