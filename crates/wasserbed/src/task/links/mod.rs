//! Fitting clouds to links: an item's neighbours are nearest, then those a short walk away.

mod network;
mod walks;

pub(crate) use network::Network;
use walks::Walks;

use super::GraphOptions;
use super::distances::Source;
use crate::run::Run;
use crate::train::{self, Anneal, Batching, Decay, Job, Loss, Optimizer, Role, Schedule};
use crate::{Error, Geometry, Ground, Model, Result, TrainOptions, Trained, random};

/// An epoch is this many pairs for each item that moves.
const EPOCH_PAIRS_AN_ITEM: u64 = 256;
/// Two items at this distance are as likely to come from a walk as from a uniform draw.
const MARGIN: f32 = 1.0;
const STEEPNESS: f32 = 4.0;
/// The deviation of the starting points.
const SPREAD: f32 = 0.1;
/// Steps almost as long as the margin let whole communities pass through each other early on.
const RATE: f32 = 0.7;
/// For clouds that are already in order, and for hyperbolic space, where a step goes much farther.
const GENTLE_RATE: f32 = 0.15;

pub(super) fn fit(source: Source, options: &TrainOptions, run: &Run) -> Result<Trained> {
    let geometry = options.geometry(GraphOptions::default_geometry())?;
    let labels = source.labels();
    let rows: Vec<_> = (0..labels.len() as u32).map(Some).collect();
    let network = Network::new(source, labels.len(), &rows);
    network.require_links()?;
    let start = starting_model(labels, &network, geometry, None, options)?;
    learn(&start, 0, source, &network, options, run)
}

/// Gives a cloud to each item of `source` that `model` lacks. The model's own clouds stay as they
/// are, in the first rows.
pub(super) fn add(
    model: &Model,
    source: Source,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    let options = &options.extending(model)?;
    let geometry = options.geometry(*model.geometry())?;
    let mut labels: Vec<String> = model.labels().iter().map(Into::into).collect();
    let mut place = |label: &String| {
        model.labels().find(label).unwrap_or_else(|| {
            labels.push(label.clone());
            labels.len() - 1
        })
    };
    let rows: Vec<_> = source
        .labels()
        .iter()
        .map(|label| Some(place(label) as u32))
        .collect();
    if labels.len() == model.len() {
        return Err(Error::Data("the model already has every item of the input; to train its clouds further, use --init".into()));
    }
    let network = Network::new(source, labels.len(), &rows);
    let is_old = (0..labels.len()).map(|row| row < model.len());
    let (new, joined) = (
        labels.len() - model.len(),
        network.spread_from(is_old.collect()).len(),
    );
    if joined == 0 {
        return Err(Error::Data(
            "no new item is linked to an item of the model; check that both use the same labels"
                .into(),
        ));
    }
    if joined < new {
        run.note(format!(
            "{} new items have no path to an item of the model, and are placed apart from all",
            new - joined
        ));
    }
    let start = starting_model(&labels, &network, geometry, model.counts(), options)?;
    let mut trained = learn(&start, model.len(), source, &network, options, run)?;
    trained.report.add("added", new);
    Ok(trained)
}

/// Small random clouds. With `init`, an item that it lacks starts beside a neighbour.
fn starting_model(
    labels: &[String],
    network: &Network,
    geometry: Geometry,
    old_counts: Option<&[u64]>,
    options: &TrainOptions,
) -> Result<Model> {
    train::check_memory(
        labels.len(),
        &geometry,
        8.0 * network.links.arc_count() as f64,
    )?;
    let numbers = geometry.numbers();
    let mut points = random::normal(
        &mut random::stream(options.seed, "start", [0, 0]),
        labels.len() * numbers,
        SPREAD,
    );
    let known = train::copy_known_clouds(labels, &mut points, options)?;
    for (row, neighbor) in network.spread_from(known) {
        for at in 0..numbers {
            points[row * numbers + at] += points[neighbor * numbers + at];
        }
    }
    let count = |row: usize| match old_counts.and_then(|counts| counts.get(row)) {
        Some(&count) => count,
        None => network.links.neighbors(row as u32).len() as u64,
    };
    Ok(Model::new(labels, points, geometry)?.with_counts((0..labels.len()).map(count).collect()))
}

fn learn(
    start: &Model,
    frozen: usize,
    source: Source,
    network: &Network,
    options: &TrainOptions,
    run: &Run,
) -> Result<Trained> {
    if matches!(source, Source::Table(table) if table.has_values()) {
        run.note(format!(
            "values are taken as strengths, and 0 as no link: {} links and {} listed non-links",
            network.links.arc_count() / 2,
            network.non_links.arc_count() / 2
        ));
    }
    let links = &network.links;
    if !links.has_lengths() && (0..start.len() as u32).all(|row| links.stranger_count(row) == 0) {
        run.note("every two items are linked, so nothing tells them apart and their clouds will coincide");
    }
    let moving = start.len() - frozen;
    let mut walks = Walks::new(network, frozen).expect("a moving item has a link");
    let (mut settings, input) = network::identity(source);
    if frozen > 0 {
        settings["added"] = moving.into();
    }
    let gentle = options.init.is_some() || start.geometry().ground == Ground::Hyperbolic;
    let job = Job {
        sampler: &mut walks,
        batching: Batching::new(
            options
                .epochs
                .unwrap_or((600.0 / (moving as f64).sqrt()).clamp(6.0, 100.0) as usize),
            moving as u64 * EPOCH_PAIRS_AN_ITEM,
            (8 * moving).clamp(256, 1 << 16),
            Walks::GROUP,
            start.geometry().numbers(),
        ),
        loss: Loss::Logistic {
            margin: MARGIN,
            steepness: STEEPNESS,
        },
        optimizer: Optimizer::Adam,
        schedule: Schedule {
            softness: Anneal(0.3, 0.03),
            ..Schedule::new(if gentle { GENTLE_RATE } else { RATE }, Decay::Linear)
        },
        compactness: 0.0,
        frozen,
        learn_scale: false,
        role: Role::Main { settings, input },
    };
    train::train(start, job, options, run)
}
