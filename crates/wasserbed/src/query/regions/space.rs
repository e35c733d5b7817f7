//! A map's items as they are in its source, in the forms that the tests for regions take.

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use wasserbed_map::regions::SAMPLE;
use wasserbed_stats::Svd;

use crate::base::run::Run;
use crate::input::graph::{Adjacency, PathFinder};
use crate::input::vectors::Rows;
use crate::model::Metric;
use crate::{Model, Result};

/// Longer vectors, and sparse ones, are reduced to this many principal components.
const MOST_NUMBERS: usize = 128;
const LANDMARKS: usize = 48;

/// Up to [`SAMPLE`] of the first `among` rows that are no copies. Of words they are the first, which are
/// the most frequent and have the surest vectors. Other items must have one meaning, and are evenly spaced.
pub(crate) fn sample(model: &Model, among: usize) -> Vec<usize> {
    let (places, copies) = (model.places(), model.copies());
    let mut rows = Vec::from_iter((0..among).filter(|&row| model.is_placed(row)));
    // Untested places are no evidence that an item is a mixture.
    let is_whole = |row: usize| places.evidence(row).iter().skip(1).all(|&it| it == 0.0);
    let is_words = model.task() == Some("words");
    rows.retain(|&row| (is_words || is_whole(row)) && copies.first(row as u32) as usize == row);
    if is_words {
        rows.truncate(SAMPLE);
    }
    let count = rows.len().min(SAMPLE);
    (0..count).map(|at| rows[at * rows.len() / count]).collect()
}

/// A centred vector for each of `rows`: a word's contexts, or the input's own. A map that has neither
/// gives its positions.
pub(crate) fn item_vectors(model: &Model, rows: &[usize], run: &Run) -> Result<Array2<f32>> {
    let (count, places) = (rows.len(), model.places());
    let mut table = if let Some(senses) = &model.senses {
        senses.vectors_of(rows)
    } else if let Some(own) = Rows::of_items(model, rows)? {
        let metric = model.training().vectors().map(|it| it.metric);
        match own.normalized(metric.unwrap_or_default(), count) {
            Rows::Dense(table) if table.ncols() <= MOST_NUMBERS => table,
            long => long.view().projected(count, MOST_NUMBERS, run)?,
        }
    } else {
        let first = rows
            .iter()
            .filter_map(|&row| model.centres(&places, row).next());
        Vec::from_iter(first).into()
    };
    Metric::Euclidean.normalize(&mut table, count);
    Ok(table)
}

/// The directions of [`item_vectors`] on their first √n principal components, each with the same variance.
/// With more, any few rows could be told from the rest.
pub(super) fn whitened(model: &Model, rows: &[usize], run: &Run) -> Result<Array2<f32>> {
    let (table, rank) = (item_vectors(model, rows, run)?, rows.len().isqrt() + 1);
    let mut table = Svd::of_dense(table.view(), rank.min(MOST_NUMBERS), &mut |_| run.check())?.left;
    Metric::Cosine.normalize(&mut table, rows.len());
    Ok(table)
}

/// The edges between `rows`, by their indices there, with the strongest at 1.
pub(super) fn strengths(graph: &Adjacency, rows: &[usize]) -> Vec<(u32, u32, f32)> {
    let mut indices = vec![None; graph.node_count()];
    (rows.iter().zip(0..)).for_each(|(&row, at)| indices[row] = Some(at));
    let shortest = graph.edges().map(|edge| edge.2).fold(f64::MAX, f64::min);
    let edge = |(a, b, length): (u32, u32, f64)| {
        Some((
            indices[a as usize]?,
            indices[b as usize]?,
            (shortest / length) as f32,
        ))
    };
    graph.edges().filter_map(edge).collect()
}

/// Each row's squared distances to some of the others, less their mean. For points of a Euclidean space
/// that is a linear map, so a Gaussian stays one.
pub(super) fn by_landmarks(graph: &Adjacency, rows: &[usize], run: &Run) -> Result<Array2<f32>> {
    let landmarks = Vec::from_iter(rows.iter().step_by(rows.len().div_ceil(LANDMARKS)));
    let from = |&&landmark: &&usize| {
        run.check()?;
        let mut lengths = vec![f64::NAN; graph.node_count()];
        for &(node, length) in PathFinder::new(graph).from(landmark as u32, usize::MAX) {
            lengths[node as usize] = length;
        }
        Ok(Vec::from_iter(rows.iter().map(|&row| lengths[row])))
    };
    let lengths: Vec<_> = landmarks.par_iter().map(from).collect::<Result<_>>()?;
    let longest = lengths
        .iter()
        .flatten()
        .copied()
        .fold(f64::MIN_POSITIVE, f64::max);
    // Where there is no path, `min` turns the NaN into a little more than the longest.
    let square = |(row, landmark): (usize, usize)| {
        (lengths[landmark][row] / longest).powi(2).min(2.0) as f32
    };
    let mut table = Array2::from_shape_fn((rows.len(), landmarks.len()), square);
    let means = table.mean_axis(Axis(1)).expect("there are landmarks");
    table -= &means.insert_axis(Axis(1));
    Metric::Euclidean.normalize(&mut table, rows.len());
    Ok(table)
}
