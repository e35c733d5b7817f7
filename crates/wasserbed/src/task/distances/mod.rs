//! Fitting clouds to distances: the mean relative distortion is the loss.

mod add;
mod apart;
mod budget;
mod fitter;
mod large;
mod source;
mod targets;

pub(super) use add::add;
pub(crate) use apart::set_apart;
pub(super) use budget::shapes;
use fitter::{Fitter, Start, default_epochs};
pub(crate) use source::Source;
use source::Survey;

use super::GraphOptions;
use crate::run::Run;
use crate::train::{self, Role};
use crate::{Model, Result, TrainOptions, Trained, eval};

/// The typical distance is at most this many units, which keeps cost / reg where `f32` can solve it.
const MOST_TYPICAL: f64 = 20.0;

pub(super) fn fit(
    source: Source,
    budget: Option<usize>,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    let survey = Survey::new(source)?;
    let Survey { near, typical, .. } = survey;
    let labels = source.labels();
    let components = survey.components.sizes.len();
    if components > 1 {
        run.note(format!("{components} components: pairs in different ones are left out, and their distances mean nothing"));
    }
    let shapes = match budget {
        Some(budget) => shapes(budget, options)?,
        None => vec![options.geometry(GraphOptions::default_geometry())?],
    };
    train::check_memory(labels.len(), &shapes[0], survey.bytes())?;
    let unit = near.max(typical / MOST_TYPICAL);
    let sampler = survey.sampler(unit, options.seed, run)?;
    let mut fitter = Fitter {
        sampler,
        unit,
        near,
        typical,
        frozen: 0,
    };

    let mut settings = source.settings();
    settings["budget"] = budget.into();
    let length = if budget.is_some() { budget::LENGTH } else { 1 };
    let epochs = options
        .epochs
        .unwrap_or(length * default_epochs(labels.len()));
    let (model, start, candidates) = if budget.is_some() {
        let (best, candidates) = budget::search(
            &mut fitter,
            labels,
            &shapes,
            epochs.div_ceil(length),
            options,
            run,
        )?;
        run.note(format!("the best trial was {}", best.geometry()));
        (best, Start::Free, Some(candidates))
    } else {
        let geometry = if options.init.is_some() {
            shapes[0]
        } else {
            fitter.scaled(shapes[0])
        };
        let mut points = fitter.random_points(labels.len(), &geometry, options.seed, 0);
        let known = train::copy_known_clouds(labels, &mut points, options)?;
        let mostly_known = 2 * known.iter().filter(|&&known| known).count() > known.len();
        let start = if mostly_known {
            Start::Warm
        } else {
            Start::Free
        };
        (Model::new(labels, points, geometry)?, start, None)
    };
    let degrees =
        (0..labels.len() as u32).map(|item| survey.adjacency.neighbors(item).len() as u64);
    let model = model.with_counts(degrees.collect());

    let role = Role::Main {
        settings,
        input: source.fingerprint(),
    };
    let mut trained = fitter.train(&model, start, epochs, role, options, run)?;
    drop(fitter);
    let gap = (near / trained.model.geometry().scale) as f32;
    trained.model = set_apart(trained.model, &survey.components, gap);
    let score = eval::distortion::measure(&trained.model, source, options.seed, run)?;
    trained.report.add("distortion", score.distortion);
    trained.report.add("estimate", score.estimate);
    if let Some(candidates) = candidates {
        trained.report.add("candidates", candidates);
    }
    Ok(trained)
}
