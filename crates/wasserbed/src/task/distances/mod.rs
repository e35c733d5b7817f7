//! Fitting clouds to distances: the mean relative distortion is the loss.

mod apart;
mod large;
mod source;
mod targets;

pub(crate) use apart::set_apart;
pub(crate) use source::Source;
use source::Survey;
use wasserbed_ot::Ground;

use super::GraphOptions;
use crate::run::Run;
use crate::train::{self, Anneal, Batching, Decay, Job, Loss, Optimizer, Role, Schedule};
use crate::{Model, Result, TrainOptions, Trained, eval, random};

/// An epoch is this many pairs for each item.
const EPOCH_PAIRS_AN_ITEM: u64 = 256;
/// The typical distance is at most this many units, which keeps cost / reg where `f32` can solve it.
const MOST_TYPICAL: f64 = 20.0;

pub(super) fn fit(source: Source, options: &TrainOptions, run: &Run) -> Result<Trained> {
    let survey = Survey::new(source)?;
    let items = source.labels().len();
    let components = survey.components.sizes.len();
    if components > 1 {
        run.note(format!("{components} components: pairs in different ones are left out, and their distances mean nothing"));
    }
    let mut geometry = options.geometry(GraphOptions::default_geometry())?;
    if options.init.is_none() {
        geometry.scale = survey.near.max(survey.typical / MOST_TYPICAL);
    }
    train::check_memory(items, &geometry, survey.bytes())?;
    let typical = (survey.typical / geometry.scale) as f32;
    // Hyperbolic space has a size of its own.
    let hyperbolic = geometry.ground == Ground::Hyperbolic;
    let (spread, rate) = if hyperbolic {
        (0.1, 0.1)
    } else {
        (0.1 * typical, 0.08 * typical)
    };

    let mut points = random::normal(
        &mut random::stream(options.seed, "start", [0, 0]),
        items * geometry.numbers(),
        spread,
    );
    train::copy_known_clouds(source.labels(), &mut points, options)?;
    let degrees = (0..items as u32).map(|item| survey.adjacency.neighbors(item).len() as u64);
    let start = Model::new(source.labels(), points, geometry)?.with_counts(degrees.collect());

    let epochs = options
        .epochs
        .unwrap_or((3400.0 / (items as f64).sqrt()).clamp(8.0, 300.0) as usize);
    let step_pairs = (8 * items).clamp(256, 1 << 16);
    let job = Job {
        sampler: &mut *survey.sampler(geometry.scale, options.seed, run)?,
        batching: Batching::new(
            epochs,
            items as u64 * EPOCH_PAIRS_AN_ITEM,
            step_pairs,
            1,
            geometry.numbers(),
        ),
        loss: Loss::Distortion {
            zero: (survey.near / geometry.scale) as f32,
        },
        optimizer: Optimizer::Adam,
        schedule: Schedule {
            smoothing: Anneal(0.3, 0.003),
            softness: Anneal(0.3, 0.003),
            ..Schedule::new(rate, Decay::Cosine)
        },
        compactness: 0.0,
        frozen: 0,
        learn_scale: hyperbolic,
        role: Role::Main {
            settings: source.settings(),
            input: source.fingerprint(),
        },
    };
    let mut trained = train::train(&start, job, options, run)?;
    trained.model = set_apart(trained.model, &survey.components, typical.min(1.0));
    let score = eval::distortion::measure(&trained.model, source, options.seed, run)?;
    trained.report.add("distortion", score.distortion);
    trained.report.add("estimate", score.estimate);
    Ok(trained)
}
