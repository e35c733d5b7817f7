//! Fitting clouds to distances: the mean relative distortion is the loss.

mod add;
mod apart;
mod budget;
mod fitter;
mod landmarks;
mod large;
mod sizes;
mod source;
mod targets;
mod walk;

pub(super) use add::add;
pub(crate) use apart::set_apart;
pub(super) use budget::shapes;
use fitter::{Fitter, Start, default_epochs};
use landmarks::Landmarks;
pub(crate) use source::Source;
use source::Survey;

use super::GraphOptions;
use crate::run::Run;
use crate::train::{self, Batch, Role};
use crate::{Geometry, Ground, Model, Result, TrainOptions, Trained, eval};

/// The typical distance is at most this many units, which keeps cost / reg where `f32` can solve it.
const MOST_TYPICAL: f64 = 20.0;

pub(super) fn fit(
    source: Source,
    budget: Option<usize>,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    let survey = Survey::new(source, None)?;
    let sizes = survey.sizes;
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
    let unit = sizes.near.max(sizes.typical / MOST_TYPICAL);
    let sampler = survey.sampler(unit, options.seed, run)?;
    let mut fitter = Fitter {
        sampler,
        unit,
        sizes,
        frozen: 0,
    };

    let mut settings = source.settings();
    settings["budget"] = budget.into();
    let length = if budget.is_some() { budget::LENGTH } else { 1 };
    let epochs = options
        .epochs
        .unwrap_or(length * default_epochs(labels.len()));
    let mut landmarks = match survey.is_sampled() && options.init.is_none() {
        true => Landmarks::new(&survey, &fitter, epochs, options.seed, run)?,
        false => None,
    };
    let (mut shape, mut best, mut candidates) = (shapes[0], None, None);
    if budget.is_some() {
        let search = |fitter: &mut Fitter, labels: &[String], epochs| {
            budget::search(fitter, labels, &shapes, epochs, options, run)
        };
        let (model, tried) = match &mut landmarks {
            Some(few) => search(&mut few.fitter, &few.labels, few.epochs)?,
            None => search(&mut fitter, labels, epochs.div_ceil(length))?,
        };
        run.note(format!("the best trial was {}", model.geometry()));
        (shape, best, candidates) = (*model.geometry(), Some(model), Some(tried));
    }
    let (model, start) = match (landmarks, best) {
        (Some(few), _) => (few.start(&survey, shape, options, run)?, Start::Rough),
        (None, Some(best)) => (best, Start::Free),
        (None, None) => starting_model(&mut fitter, labels, shape, options, run)?,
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
    let gap = (sizes.near / trained.model.geometry().scale) as f32;
    trained.model = set_apart(trained.model, &survey.components, gap);
    if components > 1 && trained.model.geometry().ground == Ground::Hyperbolic {
        run.note("hyperbolic components overlap, so an item's neighbours may be from other ones");
    }
    let score = scored(
        eval::distortion::measure(&trained.model, source, options.seed, run),
        run,
    );
    let distortion = score.as_ref().map(|score| score.distortion);
    let mut training = trained.model.training().clone();
    training.insert("distortion".into(), distortion.into());
    trained.model = trained.model.with_training(training);
    trained.report.add("distortion", distortion);
    trained
        .report
        .add("estimate", score.map(|score| score.estimate));
    if let Some(candidates) = candidates {
        trained.report.add("candidates", candidates);
    }
    Ok(trained)
}

/// A score that fails or is interrupted must not cost the user a finished model.
fn scored<T>(score: Result<T>, run: &Run) -> Option<T> {
    score
        .inspect_err(|error| {
            run.note(format!(
                "the model is finished, but was not scored: {error}"
            ))
        })
        .ok()
}

/// Random clouds, or those of [`TrainOptions::init`] in the input's units.
fn starting_model(
    fitter: &mut Fitter,
    labels: &[String],
    shape: Geometry,
    options: &TrainOptions,
    run: &Run,
) -> Result<(Model, Start)> {
    let geometry = fitter.scaled(shape);
    let mut points = fitter.random_points(labels.len(), &geometry, options.seed, 0);
    let known = train::copy_known_clouds(labels, &mut points, options)?;
    if options.init.is_none() {
        return Ok((Model::new(labels, points, geometry)?, Start::Free));
    }
    let mut model = Model::new(labels, points, shape)?;
    let sample = fitter.sample(1 << 14, options.seed)?;
    let mut between_known = Batch::default();
    for ((&left, &right), &target) in sample.left.iter().zip(&sample.right).zip(&sample.targets) {
        if known[left as usize] && known[right as usize] {
            between_known.push(left, right, target);
            between_known.weights.push(1.0);
        }
    }
    let mut ratios = fitter.ratios(&model, &between_known)?;
    ratios.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let scale = match ratios.get(ratios.len() / 2) {
        Some((ratio, _)) if (0.8..1.25).contains(ratio) => shape.scale,
        Some(&(ratio, _)) if ratio.is_normal() => {
            run.note(format!("the existing model's distances are {ratio:.3e} times the input's, so it is rescaled"));
            shape.scale / ratio
        }
        _ => geometry.scale,
    };
    model = model.with_points(model.points().to_vec(), scale);
    let mostly_known = 2 * known.iter().filter(|&&known| known).count() > known.len();
    Ok((
        model,
        if mostly_known {
            Start::Warm
        } else {
            Start::Free
        },
    ))
}
