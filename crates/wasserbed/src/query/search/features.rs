//! A vector for each cloud that ignores the order of its points.

use ndarray::{Array1, Array2, Axis, s};
use rand::seq::index::sample;
use wasserbed_stats::Svd;

use super::query::Probe;
use super::{Index, Neighbor, Query, Searcher};
use crate::base::run::Run;
use crate::base::{memory, random};
use crate::{Error, Model, Observer, Result};

const MOST_LANDMARKS: usize = 4096;
/// A cloud has an affinity to this many landmarks, or to a quarter of them if that is fewer.
const NEAR_LANDMARKS: usize = 48;
/// At length 1, the usual default penalty of a linear classifier would be too strong.
const LENGTH: f32 = 4.0;
/// Scaling to one length would leave nothing of one number, and little of a few. Fewer features
/// than the first of these are the principal components of as many as the second.
const FEW: usize = 8;
const BEFORE_REDUCING: usize = 32;
/// Among fewer landmarks than this, the nearest are too few to tell two close clouds apart.
const TINY: usize = 24;
/// There every landmark counts, and the farthest is this many logits behind one at no distance.
const TINY_FALL: f64 = 3.0;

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
    /// Of the landmarks.
    index: Option<Index>,
    /// `[landmarks, features]`.
    axes: Array2<f32>,
    /// For few features: the mean of the many, and their principal axes.
    reduction: Option<(Array1<f32>, Array2<f32>)>,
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
        self.fit_features(n, false, threads, observer)
    }

    /// [`Self::feature_map`], which finds a cloud's nearest landmarks through an [`Index`].
    pub fn approximate_feature_map(
        &self,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<FeatureMap> {
        self.fit_features(n, true, threads, observer)
    }

    pub(crate) fn fit_features(
        &self,
        n: usize,
        is_approximate: bool,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<FeatureMap> {
        if !(1..=MOST_LANDMARKS).contains(&n) {
            return Err(Error::option(
                "features",
                format!("must be from 1 to {MOST_LANDMARKS}, not {n}"),
            ));
        }
        let (wanted, n) = (n, if n < FEW { BEFORE_REDUCING } else { n });
        let count = MOST_LANDMARKS.min(self.len());
        memory::require(
            (count * (4 * count + 48 * n)) as f64,
            "fitting the features",
            "ask for fewer".into(),
        )?;
        let rows = sample(
            &mut random::stream(0, "landmarks", [0, 0]),
            self.len(),
            count,
        )
        .into_vec();
        let landmarks = self.clouds_alone(&rows)?;
        let index = is_approximate.then(|| landmarks.approximate_index(threads, observer));
        let index = index.transpose()?;
        let searcher = searcher(&landmarks, index.as_ref())?;
        let (axes, reduction) = Run::start(threads, observer, |run| {
            let probes = Vec::from_iter(rows.iter().map(|&row| Probe::Cloud(self.cloud(row))));
            let digest = |near: Vec<Neighbor>| affinities(&near, count);
            let near = searcher.each_nearest(
                run,
                "linking landmarks",
                &probes,
                near_landmarks(count),
                digest,
            )?;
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
            axes *= &damping;
            if wanted == n {
                return Ok((axes, None));
            }
            let mut many = Array2::zeros((count, n));
            for (mut row, entries) in many.rows_mut().into_iter().zip(&near) {
                row.assign(&on_axes(entries, &axes));
            }
            let mean = many.mean_axis(Axis(0)).expect("there are landmarks");
            many -= &mean;
            let found = Svd::of_dense(many.t(), wanted, &mut |_| run.check())?.left;
            let mut principal = Array2::zeros((n, wanted));
            principal.slice_mut(s![.., ..found.ncols()]).assign(&found);
            Ok((axes, Some((mean, principal))))
        })?;
        Ok(FeatureMap {
            model: self.clone(),
            landmarks,
            index,
            axes,
            reduction,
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
            "ask for fewer".into(),
        )?;
        let (searcher, count) = (
            searcher(&self.landmarks, self.index.as_ref())?,
            self.landmarks.len(),
        );
        let clouds = probes
            .iter()
            .map(|probe| Probe::Cloud(probe.cloud(&self.model)));
        let (clouds, n) = (Vec::from_iter(clouds), near_landmarks(count));
        let rows = Run::start(threads, observer, |run| {
            let digest = |near: Vec<Neighbor>| self.features_of(&affinities(&near, count));
            searcher.each_nearest(run, "computing features", &clouds, n, digest)
        })?;
        Ok(rows.concat())
    }

    fn features_of(&self, affinities: &[(usize, f32)]) -> Vec<f32> {
        let features = on_axes(affinities, &self.axes);
        match &self.reduction {
            Some((mean, principal)) => (features - mean).dot(principal).to_vec(),
            None => features.to_vec(),
        }
    }
}

fn searcher<'m>(landmarks: &'m Model, index: Option<&Index>) -> Result<Searcher<'m>> {
    let mut searcher = landmarks.searcher();
    index
        .into_iter()
        .try_for_each(|index| searcher.approximate(index))?;
    Ok(searcher)
}

fn on_axes(affinities: &[(usize, f32)], axes: &Array2<f32>) -> Array1<f32> {
    let mut features = Array1::zeros(axes.ncols());
    for &(landmark, affinity) in affinities {
        features.scaled_add(affinity, &axes.row(landmark));
    }
    let length = features.dot(&features).sqrt().max(f32::MIN_POSITIVE);
    features / length * LENGTH
}

/// How many of `count` landmarks a cloud has an affinity to.
fn near_landmarks(count: usize) -> usize {
    if count < TINY {
        count
    } else {
        (count / 4).min(NEAR_LANDMARKS)
    }
}

/// A cloud's affinities to its `near` landmarks of `count`, which sum to 1.
fn affinities(near: &[Neighbor], count: usize) -> Vec<(usize, f32)> {
    let radius = near[near.len() - 1].distance;
    // The nearest counts as the second does, or a landmark would have affinity to little but itself.
    let closest = near[1.min(near.len() - 1)].distance;
    let weight = |distance: f64| {
        if count < TINY {
            (-TINY_FALL * distance / radius.max(f64::MIN_POSITIVE)).exp()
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
