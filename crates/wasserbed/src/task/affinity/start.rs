//! The initial clouds. Near vectors start as near clouds, which saves most of the training.

use ndarray::Array2;
use wasserbed_stats::normalize_rows;

use super::{Affinities, Target};
use crate::base::random;
use crate::base::run::Run;
use crate::train::Setup;
use crate::{Geometry, Result};

/// Keeps points, and the clouds of equal vectors, from coinciding.
const JITTER: f32 = 0.02;
const MOST_COMPONENTS: usize = 256;
/// The diagonal of a cell of the grid that points start on.
const GRID_DIAGONAL: f32 = 2.6;

/// `[items, points, dim]`. With an existing model, an item that it lacks starts at the cloud of
/// its nearest neighbour that it has.
pub(super) fn clouds(
    affinities: &Affinities,
    geometry: &Geometry,
    setup: &Setup,
) -> Result<Vec<f32>> {
    let (items, numbers) = (affinities.labels.len(), geometry.numbers());
    let near = affinities.neighborhoods;
    // An item's noise would depend on its row.
    let jitter = if near.is_independent() { 0.0 } else { JITTER };
    let random = &mut random::stream(setup.options.seed, "start", [0, 0]);
    let mut points = random::normal(random, items * numbers, jitter);
    let known = setup.copy_known_clouds(affinities.labels, &mut points)?;
    let Some(any_known) = known.iter().position(|&known| known) else {
        // Each principal component moves one coordinate off a common grid, by about its spacing.
        let components = principal_components(affinities, numbers, setup.run)?;
        let Geometry {
            points: size, dim, ..
        } = *geometry;
        let grid = geometry.lattice(GRID_DIAGONAL / (dim as f32).sqrt());
        for (cloud, components) in points.chunks_exact_mut(numbers).zip(components.rows()) {
            for (at, number) in cloud.iter_mut().enumerate() {
                *number += grid[at] + (size as f32).sqrt() * components[at % dim * size + at / dim];
            }
        }
        return Ok(points);
    };
    for row in (0..items).filter(|&row| !known[row]) {
        let mut neighbors = near.of(row as u32).iter().map(|&other| other as usize);
        let source = neighbors.find(|&other| known[other]).unwrap_or(any_known);
        for at in 0..numbers {
            points[row * numbers + at] += points[source * numbers + at];
        }
    }
    Ok(points)
}

/// `[items, numbers]`, largest first, with a mean squared length of 1. If there are too few, they repeat.
fn principal_components(affinities: &Affinities, numbers: usize, run: &Run) -> Result<Array2<f32>> {
    let found = (affinities.vectors).components(numbers.min(MOST_COMPONENTS), run)?;
    let repeat = |(row, column): (usize, usize)| {
        let column = column.checked_rem(found.ncols());
        column.map_or(0.0, |column| found[[row, column]])
    };
    let mut components = Array2::from_shape_fn((found.nrows(), numbers), repeat);
    if affinities.target == Target::Cosines {
        normalize_rows(&mut components);
    }
    let squares = components.iter().map(|&x| f64::from(x * x)).sum::<f64>() / found.nrows() as f64;
    Ok(components / (squares.sqrt() as f32).max(f32::MIN_POSITIVE))
}
