//! The unit of the clouds of sets. The cost of a move r is r² / (r² + reach²), so sets of a few members
//! on many topics need a short reach, and large samples of one population a long one.

use wasserbed_map::Point;

use super::ranking::Means;
use crate::task::map::search;
use crate::{Geometry, Model, Result, Run};

/// As shares of the map's width. Among equals, the first is taken.
const REACHES: [f32; 6] = [0.05, 0.1, 0.025, 0.2, 0.4, 0.0125];
/// A reach is tried on this many sets, of which every few look for their neighbours.
const SETS: usize = 600;
const QUERIES: usize = 100;
const NEIGHBORS: usize = 10;

/// The reach, on a map of this `width`, at which the clouds of the `placed` sets best keep the neighbours of their means.
pub(super) fn choose(
    points: &[Point],
    placed: &[usize],
    means: &Means,
    width: f32,
    geometry: Geometry,
    run: &Run,
) -> Result<f32> {
    let count = placed.len().min(SETS);
    let sample = Vec::from_iter((0..count).map(|at| at * placed.len() / count));
    let (vectors, queries) = (
        means.rows.select(&sample),
        (0..count).step_by(count.div_ceil(QUERIES)),
    );
    let nearest = search::items(
        &vectors.view().exact_index(count),
        queries.clone(),
        f32::INFINITY,
        run,
    )?;
    let pairs = Vec::from_iter(
        queries
            .clone()
            .flat_map(|own| (0..count as u32).map(move |other| (own as u32, other))),
    );
    let clouds = sample
        .iter()
        .flat_map(|&at| &points[placed[at] * geometry.points..][..geometry.points]);
    let (mut best, neighbors) = ((0.0, REACHES[0]), NEIGHBORS.min(count / 4));
    for (reach, turn) in REACHES.into_iter().zip(0..) {
        run.progress("choosing the reach", f64::from(turn) / REACHES.len() as f64)?;
        let scaled = clouds
            .clone()
            .flatten()
            .map(|x| x / (reach * width))
            .collect();
        let trial = Model::new((0..count).map(|at| at.to_string()), scaled, geometry)?;
        let mut score = 0.0;
        for ((distances, item), own) in trial
            .row_distances(&pairs)?
            .chunks(count)
            .zip(&nearest)
            .zip(queries.clone())
        {
            for &other in item.neighbors.first(neighbors) {
                let is_before =
                    |&at: &usize| at != own && distances[at] <= distances[other as usize];
                score += (((0..count).filter(is_before).count() + neighbors) as f64).recip();
            }
        }
        if score > best.0 {
            best = (score, reach);
        }
    }
    Ok(best.1 * width)
}
