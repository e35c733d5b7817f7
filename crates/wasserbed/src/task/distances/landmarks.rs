//! The start of a large graph. A few of its nodes find the overall shape at little cost, and every
//! other node begins beside the nearest of them.

use rand::seq::SliceRandom;

use super::fitter::{Fitter, Start};
use super::source::Survey;
use super::targets::{Target, Targets};
use crate::run::Run;
use crate::train::Role;
use crate::{Geometry, Model, Result, TrainOptions, random};

const LANDMARKS: usize = 2000;
/// The memory that their pairs take.
pub(super) const BYTES: f64 = (LANDMARKS * LANDMARKS * size_of::<Target>()) as f64;
/// Landmarks spread over more components than this would have too few pairs in each.
const MOST_COMPONENTS: usize = 8;
const MOST_EPOCHS: usize = 40;
/// Tried after the default. Where few pairs are near, as in a large small world, a blurred plan
/// loses little, and its distance is smoother and so learned from fewer pairs.
const HIGHER_REGS: [f64; 2] = [0.5, 2.0];
/// A higher `reg` must leave less than this share of the distortion, since it costs the nearest pairs more.
const WORTHWHILE: f64 = 0.99;

/// The starting clouds of a run of `epochs`; `None` if the graph is all small components.
pub(super) fn start(
    survey: &Survey,
    whole: &Fitter,
    shape: Geometry,
    epochs: usize,
    options: &TrainOptions,
    run: &Run,
) -> Result<Option<Model>> {
    let landmarks = choose(survey, options.seed);
    if landmarks.len() < LANDMARKS {
        return Ok(None);
    }
    let pairs = survey.paths_among(&landmarks, whole.unit, run)?;
    let typical = (whole.sizes.typical / whole.unit) as f32;
    let mut fitter = Fitter {
        sampler: Box::new(Targets::shuffled(pairs, typical, options.seed)),
        ..*whole
    };
    let epochs = MOST_EPOCHS.min(2 * epochs);
    let placed = place(&mut fitter, shape, epochs, options, run)?;

    let (labels, geometry) = (survey.source.labels(), *placed.geometry());
    let row_of = |node: u32| landmarks.binary_search(&node).ok();
    let nearest = (survey.adjacency).nearest_where(|node| row_of(node).is_some());
    let beside = nearest.into_iter().map(|node| node.and_then(row_of));
    let points = whole.points_beside(&placed, beside, options.seed);
    Model::new(labels, points, geometry).map(Some)
}

/// Random nodes of the large components, in order.
fn choose(survey: &Survey, seed: u64) -> Vec<u32> {
    let components = &survey.components;
    let connected: usize = components.sizes.iter().filter(|&&size| size > 1).sum();
    let mut nodes: Vec<_> = (0..components.of_node.len() as u32)
        .filter(|&node| components.size_around(node) * MOST_COMPONENTS >= connected)
        .collect();
    nodes.shuffle(&mut random::stream(seed, "landmarks", [0, 0]));
    nodes.truncate(LANDMARKS);
    nodes.sort_unstable();
    nodes
}

/// The landmarks' clouds, at the `reg` that fits them best unless the user has set it.
fn place(
    fitter: &mut Fitter,
    shape: Geometry,
    epochs: usize,
    options: &TrainOptions,
    run: &Run,
) -> Result<Model> {
    let is_open = options.reg.is_none() && shape.points > 1;
    let higher = if is_open { &HIGHER_REGS[..] } else { &[] };
    let labels: Vec<_> = (0..LANDMARKS).map(|row| row.to_string()).collect();
    let mut trial = |index: usize, reg: f64| {
        let geometry = fitter.scaled(Geometry { reg, ..shape });
        let points = fitter.random_points(LANDMARKS, &geometry, options.seed, 1);
        let share = 1.0 / (1 + higher.len()) as f64;
        let role = Role::Trial {
            stage: "placing landmarks",
            done: index as f64 * share..(index + 1) as f64 * share,
        };
        let start = Model::new(&labels, points, geometry)?;
        let trained = fitter.train(&start, Start::Free, epochs, role, options, run)?;
        let pairs = fitter.sample(1 << 17, options.seed)?;
        Ok::<_, crate::Error>((fitter.distortion(&trained.model, &pairs)?, trained.model))
    };
    let (mut least, mut best) = trial(0, shape.reg)?;
    for (index, &reg) in (1..).zip(higher) {
        let (distortion, model) = trial(index, reg)?;
        if distortion < WORTHWHILE * least {
            (least, best) = (distortion, model);
        }
    }
    let reg = best.geometry().reg;
    if reg != shape.reg {
        run.note(format!(
            "chose --reg {reg}, which fits a sample of the nodes better than {}",
            shape.reg
        ));
    }
    Ok(best)
}
