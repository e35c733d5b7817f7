//! A vector for each cloud that ignores the order of its points.

use rand::seq::index::sample;
use wasserbed_stats::Svd;
use wasserbed_stats::ndarray::{Array1, Array2, ArrayView2, s};

use super::query::Probe;
use super::{Query, each};
use crate::run::Run;
use crate::{Error, Model, Observer, Result, memory, random};

const LEAST_LANDMARKS: usize = 1024;
const MOST_FEATURES: usize = 4096;
/// An item's affinities fade over the distance within which this share of the landmarks lies.
const NEAR_SHARE: f64 = 0.02;

/// Turns the items of one model, and new clouds, into vectors: a kernel PCA of the model's distance.
///
/// A cloud's affinity to a landmark item at distance W is exp(−(W / r)²), where r is the distance to
/// its nearer landmarks. Its features are the leading principal components of those affinities.
#[derive(Clone, Debug)]
pub struct FeatureMap {
    model: Model,
    landmarks: Vec<u32>,
    /// `[landmarks, features]`.
    axes: Array2<f32>,
}

impl Model {
    /// `n` numbers for each item, `[items, n]`, for classifiers and other tools that need vectors.
    ///
    /// They do not depend on the order of a cloud's points. Past the number of items they are 0.
    pub fn features(
        &self,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f32>> {
        self.feature_map(n, threads, observer)?
            .apply(None, threads, observer)
    }

    /// The map behind [`Self::features`], which also takes new clouds.
    pub fn feature_map(
        &self,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<FeatureMap> {
        if !(1..=MOST_FEATURES).contains(&n) {
            return Err(Error::option(
                "features",
                format!("must be from 1 to {MOST_FEATURES}, not {n}"),
            ));
        }
        let count = LEAST_LANDMARKS.max(2 * n).min(self.len());
        memory::require(
            24.0 * (count * count) as f64,
            "fitting the features",
            "ask for fewer",
        )?;
        let drawn = sample(
            &mut random::stream(0, "landmarks", [0, 0]),
            self.len(),
            count,
        );
        let landmarks: Vec<u32> = drawn.iter().map(|row| row as u32).collect();
        let svd = Run::start(threads, observer, |run| {
            let rows: Vec<f32> = self
                .distance_matrix(run, &landmarks)?
                .chunks(count)
                .flat_map(affinities)
                .collect();
            let matrix =
                ArrayView2::from_shape((count, count), &rows).expect("the matrix is square");
            Svd::of_dense(matrix.t(), n, &mut |done| {
                run.progress("fitting features", done)
            })
        })?;
        let mut axes = Array2::zeros((count, n));
        axes.slice_mut(s![.., ..svd.left.ncols()]).assign(&svd.left);
        Ok(FeatureMap {
            model: self.clone(),
            landmarks,
            axes,
        })
    }
}

impl FeatureMap {
    /// The features of each query, or of every item if `queries` is `None`, as `[queries, n]`.
    pub fn apply(
        &self,
        queries: Option<&[Query]>,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f32>> {
        let probes = self.model.probes(queries)?;
        memory::require(
            8.0 * (probes.len() * self.axes.ncols()) as f64,
            "the table of features",
            "ask for fewer",
        )?;
        let rows = Run::start(threads, observer, |run| {
            each(
                run,
                "computing features",
                &probes,
                self.landmarks.len(),
                |&probe| self.features_of(probe),
            )
        })?;
        Ok(rows.concat())
    }

    fn features_of(&self, probe: Probe) -> Result<Vec<f32>> {
        let distances = probe.distances(
            &self.model,
            &mut probe.solver(&self.model)?,
            &self.landmarks,
        )?;
        let mut features = Array1::zeros(self.axes.ncols());
        for (affinity, axis) in affinities(&distances).into_iter().zip(self.axes.rows()) {
            features.scaled_add(affinity, &axis);
        }
        Ok(features.to_vec())
    }
}

/// Of length 1. Each cloud has its own radius, so that crowded and sparse regions are resolved alike.
fn affinities(distances: &[f64]) -> Vec<f32> {
    let mut sorted = distances.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = ((NEAR_SHARE * sorted.len() as f64) as usize)
        .max(4)
        .min(sorted.len() - 1);
    let radius = sorted[rank].max(f64::MIN_POSITIVE);
    let weights: Vec<f64> = distances
        .iter()
        .map(|distance| (-(distance / radius).powi(2)).exp())
        .collect();
    let length = weights
        .iter()
        .map(|weight| weight * weight)
        .sum::<f64>()
        .sqrt();
    weights
        .iter()
        .map(|weight| (weight / length) as f32)
        .collect()
}
