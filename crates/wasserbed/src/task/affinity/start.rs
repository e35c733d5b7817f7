//! The first clouds. Near vectors start as near clouds, which saves most of the training.

use wasserbed_stats::Svd;
use wasserbed_stats::ndarray::Array2;

use super::{Affinities, Neighborhoods};
use crate::run::Run;
use crate::{Geometry, Result, TrainOptions, random, train};

/// The deviation of a coordinate from item to item.
const SPREAD: f32 = 0.15;
/// Keeps points, and the clouds of equal vectors, from coinciding.
const JITTER: f32 = 0.02;

/// `[items, points, dim]`. With [`TrainOptions::init`], an item that it lacks starts at the cloud of
/// its nearest neighbour that it has.
pub(super) fn clouds(
    affinities: &Affinities,
    neighborhoods: &Neighborhoods,
    geometry: &Geometry,
    options: &TrainOptions,
    run: &Run,
) -> Result<Vec<f32>> {
    let (items, numbers) = (affinities.labels.len(), geometry.numbers());
    let mut points = random::normal(
        &mut random::stream(options.seed, "start", [0, 0]),
        items * numbers,
        JITTER,
    );
    let known = train::copy_known_clouds(affinities.labels, &mut points, options)?;
    let Some(any_known) = known.iter().position(|&known| known) else {
        let projections = project(affinities, numbers, options.seed, run)?;
        points
            .iter_mut()
            .zip(projections)
            .for_each(|(point, projection)| *point += projection);
        return Ok(points);
    };
    for row in (0..items).filter(|&row| !known[row]) {
        let nearest = neighborhoods
            .of(row as u32)
            .iter()
            .map(|&other| other as usize)
            .find(|&other| known[other]);
        let source = nearest.unwrap_or(any_known);
        for at in 0..numbers {
            points[row * numbers + at] += points[source * numbers + at];
        }
    }
    Ok(points)
}

/// Random mixtures of the vectors' principal components, `[items, numbers]`.
fn project(affinities: &Affinities, numbers: usize, seed: u64, run: &Run) -> Result<Array2<f32>> {
    let svd = Svd::of_dense(affinities.vectors, numbers.min(64), &mut |done| {
        run.progress("placing", done)
    })?;
    let components = svd.into_vectors(1.0);
    let length = (components.iter().map(|&x| f64::from(x * x)).sum::<f64>()
        / components.nrows() as f64)
        .sqrt() as f32;
    let shape = (components.ncols(), numbers);
    let mixture = random::normal(
        &mut random::stream(seed, "mixture", [0, 0]),
        shape.0 * shape.1,
        SPREAD / length,
    );
    Ok(components.dot(&Array2::from_shape_vec(shape, mixture).expect("the sizes agree")))
}
