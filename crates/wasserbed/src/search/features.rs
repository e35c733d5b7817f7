//! A vector for each cloud that ignores the order of its points.

use rand::seq::index::sample;
use wasserbed_stats::Svd;
use wasserbed_stats::ndarray::{Array1, Array2, Axis, s};

use super::query::Probe;
use super::{Query, each};
use crate::run::Run;
use crate::{Error, Model, Observer, Result, memory, random};

const MOST_LANDMARKS: usize = 4096;
/// A cloud has an affinity to this many landmarks, or to a quarter of them if that is fewer.
const NEAR_LANDMARKS: usize = 48;
/// At length 1, the usual default penalty of a linear classifier would be too strong.
const LENGTH: f32 = 4.0;

/// Turns the items of one model, and new clouds, into vectors: a spectral embedding of the model's
/// own distance.
///
/// Up to 4,096 items are landmarks. A cloud's affinity to a landmark at distance W is (r − W)³ within
/// the radius r that holds its nearest landmarks. Its features are those affinities on the leading
/// singular vectors of the landmarks' own affinities, scaled to length 4.
#[derive(Clone, Debug)]
pub struct FeatureMap {
    model: Model,
    landmarks: Model,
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
        if !(1..=MOST_LANDMARKS).contains(&n) {
            return Err(Error::option(
                "features",
                format!("must be from 1 to {MOST_LANDMARKS}, not {n}"),
            ));
        }
        let count = MOST_LANDMARKS.min(self.len());
        memory::require(
            (count * (4 * count + 48 * n)) as f64,
            "fitting the features",
            "ask for fewer",
        )?;
        let rows = sample(
            &mut random::stream(0, "landmarks", [0, 0]),
            self.len(),
            count,
        )
        .into_vec();
        let landmarks = self.subset(&rows)?;
        let axes = Run::start(threads, observer, |run| {
            let near = each(run, "linking landmarks", &rows, count, |&row| {
                affinities(&landmarks, self.cloud(row))
            })?;
            let mut matrix = Array2::zeros((count, count));
            for (column, entries) in near.iter().enumerate() {
                entries
                    .iter()
                    .for_each(|&(landmark, affinity)| matrix[[landmark, column]] = affinity);
            }
            // Without this, landmarks that are near to everything take up the leading vectors.
            let damping = matrix
                .sum_axis(Axis(1))
                .mapv(|sum: f32| sum.max(1e-3).sqrt().recip())
                .insert_axis(Axis(1));
            matrix *= &damping;
            let left = Svd::of_dense(matrix.view(), n, &mut |done| {
                run.progress("fitting features", done)
            })?
            .left;
            let mut axes = Array2::zeros((count, n));
            axes.slice_mut(s![.., ..left.ncols()]).assign(&left);
            Ok(axes * damping)
        })?;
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
                |probe| self.features_of(probe.cloud(&self.model)),
            )
        })?;
        Ok(rows.concat())
    }

    fn features_of(&self, cloud: &[f32]) -> Result<Vec<f32>> {
        let mut features = Array1::zeros(self.axes.ncols());
        for (landmark, affinity) in affinities(&self.landmarks, cloud)? {
            features.scaled_add(affinity, &self.axes.row(landmark));
        }
        let length = features.dot(&features).sqrt().max(f32::MIN_POSITIVE);
        Ok((features / length * LENGTH).to_vec())
    }
}

/// The nearest landmarks of a cloud, with affinities that sum to 1.
fn affinities(landmarks: &Model, cloud: &[f32]) -> Result<Vec<(usize, f32)>> {
    let near = landmarks.nearest(
        Probe::Cloud(cloud),
        (landmarks.len() / 4).clamp(3, NEAR_LANDMARKS),
    )?;
    let radius = near[near.len() - 1].distance;
    // The nearest counts as the second does, or a landmark would have affinity to little but itself.
    let closest = near[1.min(near.len() - 1)].distance;
    let weight = |distance: f64| {
        if distance <= closest {
            1.0
        } else {
            ((radius - distance) / (radius - closest)).powi(3)
        }
    };
    let total: f64 = near.iter().map(|landmark| weight(landmark.distance)).sum();
    Ok(near
        .iter()
        .map(|landmark| (landmark.row, (weight(landmark.distance) / total) as f32))
        .collect())
}
