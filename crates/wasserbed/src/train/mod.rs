//! The one training loop. A task gives it a start, a sampler and a loss.

mod awake;
mod backend;
mod checkpoint;
mod cpu;
mod gpu;
mod loss;
mod optimizer;
mod options;
mod report;
mod sampler;
mod schedule;
mod sums;

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use backend::{Backend, Recipe, State, Totals};
pub(crate) use checkpoint::Fingerprint;
use checkpoint::Record;
pub(crate) use loss::Loss;
pub(crate) use optimizer::Optimizer;
pub use options::{Device, TrainOptions};
pub use report::{Report, Trained};
pub(crate) use sampler::{Batch, Batching, Draw, Sampler};
pub(crate) use schedule::{Anneal, Decay, Schedule};

use crate::run::Run;
use crate::{Error, Geometry, Model, Result, memory};

/// A task's part of a training run.
pub(crate) struct Job<'a> {
    pub sampler: &'a mut dyn Sampler,
    pub batching: Batching,
    pub loss: Loss,
    pub optimizer: Optimizer,
    pub schedule: Schedule,
    /// The task's default for [`TrainOptions::compactness`].
    pub compactness: f32,
    /// This many rows at the start of the table never move.
    pub frozen: usize,
    /// Learns a factor on every distance, which the model's scale takes up.
    pub learn_scale: bool,
    pub role: Role,
}

pub(crate) enum Role {
    /// The run that makes the model: it reports its epochs, and is checkpointed. All that a task
    /// does before it must be deterministic, because resuming does it again.
    Main {
        /// A JSON object of the task's name, as `task`, and its own options. The model keeps it.
        settings: Value,
        input: Fingerprint,
    },
    /// A short run on the way, shown as part of a stage.
    Trial {
        stage: &'static str,
        done: std::ops::Range<f64>,
    },
}

/// How long the loop goes without reporting progress or looking for a reason to stop.
const STRETCH: Duration = Duration::from_millis(50);

/// Refuses a table that cannot be trained in this machine's memory beside the task's `other_bytes`.
pub(crate) fn check_memory(items: usize, geometry: &Geometry, other_bytes: f64) -> Result<()> {
    // The start, the points, two moments, a step's gradients, and the copy that is saved.
    let table = 6.0 * (items * size_of::<f32>()) as f64 * geometry.numbers() as f64;
    let work = format!("training {items} items, each {geometry},");
    memory::require(
        table + other_bytes,
        &work,
        "use fewer items, --points or --dim",
    )
}

/// Trains on from the clouds of `start`, in the current rayon pool. The task has already put the
/// clouds of [`TrainOptions::init`] there, with [`copy_known_clouds`].
pub(crate) fn train(start: &Model, job: Job, options: &TrainOptions, run: &Run) -> Result<Trained> {
    let recipe = recipe(start, &job, options);
    let Batching {
        epoch_steps,
        epochs,
        ..
    } = recipe.batching;
    let steps = recipe.batching.steps();
    let mut record = Record {
        step: 0,
        steps,
        epoch: Totals::default(),
        input: String::new(),
        settings: Map::new(),
    };
    let mut start = start.clone();
    let (stage, span, checkpoint) = match &job.role {
        Role::Main { settings, input } => {
            record.input = input.finish();
            record.settings = describe(&recipe, settings, options);
            start = start.with_training(record.settings.clone());
            ("training", 0.0..1.0, options.checkpoint.as_deref())
        }
        Role::Trial { stage, done } => (*stage, done.clone(), None),
    };
    let moments = vec![0.0; start.len() * recipe.optimizer.state_size(recipe.geometry.numbers())];
    let mut state = State {
        points: start.points().to_vec(),
        moments,
        scale: [0.0; 3],
    };
    if let Some(path) = checkpoint.filter(|_| options.resume) {
        checkpoint::resume(path, &mut state, &mut record)?;
        run.note(format!(
            "resuming from {} at step {} of {steps}",
            path.display(),
            record.step
        ));
    }
    let listener = matches!(job.role, Role::Main { .. }).then_some(run);
    let mut backend = open_backend(recipe, state, options.device, listener)?;
    let save = |backend: &mut dyn Backend, record: &Record| {
        let Some(path) = checkpoint else {
            return Ok(());
        };
        let state = backend.state()?;
        checkpoint::save(path, &model_of(&start, state, &recipe)?, state, record)
    };
    save(&mut *backend, &record)?;

    let save_every = options
        .checkpoint_every
        .unwrap_or(TrainOptions::CHECKPOINT_EVERY);
    let (started, mut saved, mut shown) = (Instant::now(), Instant::now(), Instant::now());
    let (mut totals, mut stretch, mut warned) = (Totals::default(), 1, false);
    while record.step < steps {
        if run.check().is_err() {
            save(&mut *backend, &record)?;
            return Err(Error::Interrupted {
                checkpoint: checkpoint.map(Into::into),
            });
        }
        if record.step.is_multiple_of(epoch_steps) {
            record.epoch = Totals::default();
        }
        let count = stretch.min(epoch_steps - record.step % epoch_steps);
        let began = Instant::now();
        let latest = backend.advance(job.sampler, record.step..record.step + count)?;
        if !latest.loss.is_finite() {
            return Err(diverged(&recipe, "the loss"));
        }
        let step_seconds = began.elapsed().as_secs_f64() / count as f64;
        stretch = ((STRETCH.as_secs_f64() / step_seconds) as u64).clamp(1, 4 * stretch);
        let pairs = recipe.batching.position(count, 0);
        if !warned && 4 * latest.fallbacks > pairs {
            run.note("many pairs need the slow 64-bit solver; a lower --p or a higher --reg would be far faster");
            warned = true;
        }
        record.step += count;
        record.epoch += latest;
        totals += latest;
        if record.step.is_multiple_of(epoch_steps) && matches!(job.role, Role::Main { .. }) {
            run.epoch(
                (record.step / epoch_steps) as usize,
                record.epoch.mean_loss(),
            );
        }
        if shown.elapsed() >= STRETCH || record.step == steps {
            let done = span.start + (span.end - span.start) * record.step as f64 / steps as f64;
            run.progress_with_loss(stage, done, Some(latest.mean_loss()));
            shown = Instant::now();
        }
        if saved.elapsed() >= save_every || record.step == steps {
            save(&mut *backend, &record)?;
            saved = Instant::now();
        }
    }
    let loop_seconds = started.elapsed().as_secs_f64();
    if totals.unconverged > 0 {
        run.note(format!(
            "{} training pairs did not converge; reported distances are not affected",
            totals.unconverged
        ));
    }
    let report = Report {
        items: start.len(),
        seconds: run.seconds(),
        epochs,
        pairs: recipe.batching.position(steps, 0),
        loss: record.epoch.mean_loss(),
        fallbacks: totals.fallbacks,
        loop_seconds,
        solver_share: totals.solver_seconds
            / (loop_seconds.max(1e-9) * rayon::current_num_threads() as f64),
        details: Map::new(),
    };
    Ok(Trained {
        model: model_of(&start, backend.state()?, &recipe)?,
        report,
    })
}

/// Gives each label that [`TrainOptions::init`] has its cloud from there, and says which those are.
pub(crate) fn copy_known_clouds(
    labels: &[String],
    points: &mut [f32],
    options: &TrainOptions,
) -> Result<Vec<bool>> {
    let Some(init) = &options.init else {
        return Ok(vec![false; labels.len()]);
    };
    let clouds = points.chunks_exact_mut(init.geometry().numbers());
    let known: Vec<_> = (labels.iter().zip(clouds))
        .map(|(label, cloud)| {
            init.labels()
                .find(label)
                .map(|row| cloud.copy_from_slice(init.cloud(row)))
                .is_some()
        })
        .collect();
    if !known.contains(&true) {
        return Err(Error::Data(
            "the existing model has none of the input's items; check that both use the same labels"
                .into(),
        ));
    }
    Ok(known)
}

fn recipe(start: &Model, job: &Job, options: &TrainOptions) -> Recipe {
    Recipe {
        geometry: *start.geometry(),
        settings: options.solver_settings(start.geometry()),
        gradient: options.gradient_rule(),
        batching: job.batching,
        loss: job.loss,
        optimizer: job.optimizer,
        schedule: Schedule {
            rate: options.rate.unwrap_or(job.schedule.rate),
            ..job.schedule
        },
        compactness: options.compactness.unwrap_or(job.compactness),
        frozen: job.frozen,
        moves_right: job.sampler.moves_right(),
        learn_scale: job.learn_scale,
        seed: options.seed,
    }
}

fn open_backend(
    recipe: Recipe,
    state: State,
    device: Device,
    listener: Option<&Run>,
) -> Result<Box<dyn Backend>> {
    match device {
        Device::Cpu => Ok(Box::new(cpu::Cpu::new(recipe, state)?)),
        Device::Gpu => {
            let device = wasserbed_gpu::Gpu::shared()?;
            if let Some((run, text)) = listener.zip(crate::device::software_note(&device)) {
                run.note(text);
            }
            Ok(Box::new(gpu::Gpu::new(&device, recipe, state)?))
        }
    }
}

/// What the result depends on, beside the input. Threads and the device are not part of it.
fn describe(recipe: &Recipe, task: &Value, options: &TrainOptions) -> Map<String, Value> {
    let Geometry {
        points,
        dim,
        ground,
        p,
        reg,
        ..
    } = recipe.geometry;
    // Through text, so that 0.1 stays 0.1 when it widens.
    let short = |value: f32| value.to_string().parse::<f64>().ok();
    let shared = json!({
        "points": points, "dim": dim, "ground": ground, "p": p, "reg": reg,
        "iterations": options.iterations, "gradient": recipe.gradient, "seed": recipe.seed,
        "epochs": recipe.batching.epochs, "rate": options.rate.map(short),
        "compactness": short(recipe.compactness),
        "init": options.init.as_ref().map(|init| Fingerprint::default().add(init.points()).finish()),
    });
    [&shared, task]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

fn model_of(start: &Model, state: &State, recipe: &Recipe) -> Result<Model> {
    let scale = start.geometry().scale * f64::from(state.scale[0].exp());
    if !(scale.is_normal() && state.points.iter().all(|number| number.is_finite())) {
        return Err(diverged(recipe, "a point"));
    }
    Ok(start.with_points(state.points.clone(), scale))
}

fn diverged(recipe: &Recipe, what: &str) -> Error {
    let Geometry { p, reg, .. } = recipe.geometry;
    let rate = recipe.schedule.rate;
    Error::NotFinite(format!(
        "{what} is no longer finite: the points moved too far for 32-bit numbers with rate {rate}, p {p} and reg {reg}; lower --rate or --p"
    ))
}
