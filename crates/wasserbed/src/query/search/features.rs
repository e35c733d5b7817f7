//! A vector for each cloud that ignores the order of its points.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rand::seq::index::sample;
use wasserbed_stats::Svd;

use super::approximate::Index;
use super::query::{Query, Resolved};
use super::searcher::Searcher;
use super::shortlists::Shortlists;
use super::top_n::Neighbor;
use crate::base::{memory, random};
use crate::{Error, Model, Observer, Result, Run};

const MOST_LANDMARKS: usize = 4096;
/// A cloud has an affinity to this many landmarks, or to a quarter of them if that is fewer.
const NEAR_LANDMARKS: usize = 48;
/// At length 1, the usual default penalty of a linear classifier would be too strong.
const LENGTH: f32 = 4.0;
/// Normalising fewer than `FEW` features would lose too much, so they are the principal components of
/// `BEFORE_REDUCING` normalised ones.
const FEW: usize = 8;
const BEFORE_REDUCING: usize = 32;
/// With fewer than `TINY` landmarks, all count, with the affinity exp(−`TINY_DECAY` × W / max W).
const TINY: usize = 24;
const TINY_DECAY: f64 = 3.0;

/// Turns the items of one model, and new clouds, into vectors: a spectral embedding of the model's
/// own distance.
///
/// Up to 4,096 items are landmarks. A cloud's affinity to a landmark at distance W is (r − W)³ within
/// the radius r that holds its nearest landmarks; on a map with a spread of 0, W is its rank. Its
/// features are those affinities on the leading singular vectors of the landmarks' own, scaled to length 4.
#[derive(Clone, Debug)]
pub struct FeatureMap {
    model: Model,
    landmarks: Model,
    /// Of the landmarks.
    lists: Option<Arc<Shortlists>>,
    /// `[landmarks, features]`.
    axes: Array2<f32>,
    /// For few features: the mean of the many, and their principal axes.
    reduction: Option<(Array1<f32>, Array2<f32>)>,
}

impl FeatureMap {
    /// Fits `n` features. If `approximate`, a cloud's nearest landmarks are found through an [`Index`].
    pub fn new(
        model: &Model,
        n: usize,
        approximate: bool,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        if !(1..=MOST_LANDMARKS).contains(&n) {
            let problem = format!("must be from 1 to {MOST_LANDMARKS}, not {n}");
            return Err(Error::option("features", problem));
        }
        let rank = if n < FEW { BEFORE_REDUCING } else { n };
        let count = MOST_LANDMARKS.min(model.len());
        let bytes = (count * (4 * count + 48 * rank)) as f64;
        memory::require(bytes, "fitting the features", "ask for fewer".into())?;
        let random = &mut random::stream(0, "landmarks", [0, 0]);
        let landmarks = model.clouds_alone(&sample(random, model.len(), count).into_vec())?;
        let mut searcher = Searcher::new(&landmarks);
        if approximate {
            searcher.approximate(&Index::new(&landmarks, threads, observer)?)?;
        }
        let clouds = Vec::from_iter((0..count).map(|row| Resolved::Cloud(landmarks.cloud(row))));
        let (axes, reduction) = Run::start(threads, observer, |run| {
            let (stage, k) = ("linking landmarks", near_landmarks(count));
            let near = searcher.map_nearest(run, stage, &clouds, k, |n| affinities(n, model))?;
            let mut matrix = Array2::zeros((count, count));
            for (column, entries) in near.iter().enumerate() {
                for &(landmark, affinity) in entries {
                    matrix[[landmark, column]] = affinity;
                }
            }
            // Divides each row by √degree, or hubs would take up the leading vectors.
            let degrees = matrix.sum_axis(Axis(1)).insert_axis(Axis(1));
            let damping = degrees.mapv(|sum: f32| sum.max(1e-3).sqrt().recip());
            matrix *= &damping;
            let axes = singular_vectors(matrix.view(), rank, run)? * &damping;
            if rank == n {
                return Ok((axes, None));
            }
            let mut many = Array2::zeros((count, rank));
            for (mut row, entries) in many.rows_mut().into_iter().zip(&near) {
                row.assign(&project(entries, &axes));
            }
            let mean = many.mean_axis(Axis(0)).expect("there are landmarks");
            many -= &mean;
            Ok((axes, Some((mean, singular_vectors(many.t(), n, run)?))))
        })?;
        Ok(Self {
            model: model.clone(),
            lists: searcher.lists,
            landmarks,
            axes,
            reduction,
        })
    }

    /// The features of each query, or of every item if `queries` is `None`, as `[queries, n]`.
    pub fn apply(
        &self,
        queries: Option<&[Query]>,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f32>> {
        let mut clouds = Resolved::all(&self.model, queries)?;
        // A row of the model is no row of the landmarks.
        for query in &mut clouds {
            *query = Resolved::Cloud(query.cloud(&self.model));
        }
        let bytes = 8.0 * (clouds.len() * self.axes.ncols()) as f64;
        memory::require(bytes, "the table of features", "ask for fewer".into())?;
        let (mut searcher, count) = (Searcher::new(&self.landmarks), self.landmarks.len());
        searcher.lists.clone_from(&self.lists);
        let features = |near: Vec<Neighbor>| {
            let features = project(&affinities(near, &self.model), &self.axes);
            match &self.reduction {
                Some((mean, principal)) => (features - mean).dot(principal).to_vec(),
                None => features.to_vec(),
            }
        };
        let rows = Run::start(threads, observer, |run| {
            let k = near_landmarks(count);
            searcher.map_nearest(run, "computing features", &clouds, k, features)
        })?;
        Ok(rows.concat())
    }
}

/// The `n` leading left singular vectors as columns, which are 0 past the matrix's size.
fn singular_vectors(matrix: ArrayView2<f32>, n: usize, run: &Run) -> Result<Array2<f32>> {
    let progress = &mut |done| run.progress("fitting features", done);
    let left = Svd::of_dense(matrix, n, progress)?.left;
    let mut padded = Array2::zeros((matrix.nrows(), n));
    padded.slice_mut(s![.., ..left.ncols()]).assign(&left);
    Ok(padded)
}

fn project(affinities: &[(usize, f32)], axes: &Array2<f32>) -> Array1<f32> {
    let mut features = Array1::zeros(axes.ncols());
    for &(landmark, affinity) in affinities {
        features.scaled_add(affinity, &axes.row(landmark));
    }
    let length = features.dot(&features).sqrt().max(f32::MIN_POSITIVE);
    features / length * LENGTH
}

/// How many of `count` landmarks a cloud has an affinity to.
fn near_landmarks(count: usize) -> usize {
    match count {
        ..TINY => count,
        _ => (count / 4).min(NEAR_LANDMARKS),
    }
}

/// A cloud's affinities to its `near` landmarks, which sum to 1.
fn affinities(mut near: Vec<Neighbor>, model: &Model) -> Vec<(usize, f32)> {
    let count = MOST_LANDMARKS.min(model.len());
    // Without overflow, all but a few neighbours are almost 1 away, and only their order says much.
    if model.training().spread() == Some(0.0) {
        let distances = Vec::from_iter(near.iter().map(|landmark| landmark.distance));
        for landmark in &mut near {
            landmark.distance = distances.partition_point(|&it| it < landmark.distance) as f64;
        }
    }
    let radius = near[near.len() - 1].distance;
    // Weights are capped at the second nearest's, since a landmark's nearest is itself.
    let closest = near[1.min(near.len() - 1)].distance;
    let weight = |distance: f64| {
        if count < TINY {
            (-TINY_DECAY * distance / radius.max(f64::MIN_POSITIVE)).exp()
        } else if distance <= closest {
            1.0
        } else {
            ((radius - distance) / (radius - closest)).powi(3)
        }
    };
    let total: f64 = near.iter().map(|landmark| weight(landmark.distance)).sum();
    near.iter()
        .map(|landmark| (landmark.row, (weight(landmark.distance) / total) as f32))
        .collect()
}
