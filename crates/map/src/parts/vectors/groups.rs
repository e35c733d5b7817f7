//! Whether a vector lies in the gap between two groups. This finds coarse mixtures, such as a text on
//! two topics, or two cells in one droplet.
//!
//! The groups are from k-means. A vector's share of another group is its position on the line from its
//! own group's mean, by Fisher's discriminant. The control is the scatter of its group on that line,
//! and the two groups must themselves be apart by that measure. Where columns are discrete, a group can
//! have no scatter, so a second control is how far the members of third groups stray along the line.

use linfa_linalg::cholesky::InverseC;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;
use wasserbed_stats::k_means;

use super::{Blend, DEVIATIONS, STAGE, Vectors};
use crate::parts::{LEAST_SHARE, evidence};
use crate::{Context, Item, Neighbors};

/// The groups are found on at most this many rows, and are this many times the root of their number.
const SAMPLE: usize = 30_000;
const GROUPS_A_ROOT: f32 = 0.3;
/// A vector must pass in most of this many runs of k-means.
const RUNS: usize = 3;
/// Its squared distance from the line is at most this many times that of a usual member from its mean.
/// Something that is like neither group also projects between them.
const MOST_RESIDUAL: f32 = 2.0;
/// This share of its nearest are with the two groups. k-means cuts a large cluster into several, so
/// a group counts as with one of the two if it is within this share of the way between them.
const LEAST_INSIDE: f32 = 0.8;
const SAME_CLUSTER: f32 = 0.5;
/// A group is a blend of two larger ones if it is off the line between them by less than this share
/// of its length. Mixtures that are many form such a group.
const OFF_LINE: f32 = 0.25;
/// A blend strays this many times as far as this quantile of about this many members of third groups.
const BEYOND: f32 = 1.3;
const QUANTILE: f32 = 0.97;
const STRAYS: usize = 2000;
/// The discriminant's covariance gains this share of its mean variance on the diagonal.
const SHRINKAGE: f32 = 1.0;
const ROWS_AT_ONCE: usize = 1 << 13;

/// `(row, blend)` for those of `items`, the last rows, that pass.
pub(super) fn blends<E>(
    items: &[Item],
    vectors: Vectors,
    context: &Context<E>,
) -> Result<Vec<(usize, Blend)>, E> {
    let rows = vectors.table.nrows() - items.len()..vectors.table.nrows();
    let step = vectors.known.div_ceil(SAMPLE);
    let sample = vectors.table.slice(s![..vectors.known;step, ..]).to_owned();
    let count = ((GROUPS_A_ROOT * (sample.nrows() as f32).sqrt()) as usize).max(3);
    let mut runs = Vec::new();
    for seed in 0..RUNS {
        let watch = &mut |_| (context.progress)(STAGE, 1.0);
        runs.extend(Groups::new(
            sample.view(),
            k_means(sample.view(), count, seed as u64, watch)?,
        ));
    }
    let mut blends = Vec::new();
    for first in rows.clone().step_by(ROWS_AT_ONCE) {
        (context.progress)(STAGE, 1.0)?;
        let block = vectors
            .table
            .slice(s![first..rows.end.min(first + ROWS_AT_ONCE), ..]);
        blends.par_extend((0..block.nrows()).into_par_iter().filter_map(|at| {
            let near = items[first + at - rows.start]
                .neighbors
                .first(Neighbors::NEAREST);
            let near = || near.iter().map(|&row| vectors.table.row(row as usize));
            let mut passed = Vec::from_iter(
                runs.iter()
                    .filter_map(|run| run.blend(block.row(at), near())),
            );
            passed.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
            Some((first + at, passed.into_iter().nth(RUNS / 2)?))
        }));
    }
    Ok(blends)
}

struct Groups {
    means: Array2<f32>,
    /// Each mean times the inverse of the covariance within groups.
    discriminants: Array2<f32>,
    /// `means · discriminantsᵀ`.
    gram: Array2<f32>,
    /// `[a, b]`: the median position of a's members on the line to b, and their deviation.
    scatters: Array2<(f32, f32)>,
    /// The median squared distance of each group's members from its mean.
    radii: Vec<f32>,
}

impl Groups {
    /// `None` unless there are two or more.
    fn new(sample: ArrayView2<f32>, centres: Array2<f32>) -> Option<Self> {
        let members = |means: &Array2<f32>| {
            let nearest: Vec<_> = (0..sample.nrows())
                .into_par_iter()
                .map(|row| nearest(means, sample.row(row)))
                .collect();
            let mut members = vec![Vec::new(); means.nrows()];
            (nearest.iter().enumerate()).for_each(|(row, &group)| members[group].push(row));
            members
        };
        let sizes = Vec::from_iter(members(&centres).iter().map(Vec::len));
        let means = centres.select(Axis(0), &pure(&centres, &sizes));
        let count = Some(means.nrows()).filter(|&count| count > 1)?;
        let residuals =
            |(mean, rows): (ArrayView1<f32>, Vec<usize>)| sample.select(Axis(0), &rows) - mean;
        let residuals =
            Vec::from_iter(means.rows().into_iter().zip(members(&means)).map(residuals));
        let mut covariance = Array2::<f32>::zeros((means.ncols(), means.ncols()));
        residuals
            .iter()
            .for_each(|own| covariance += &own.t().dot(own));
        covariance /= covariance
            .diag()
            .mean()
            .filter(|variance| variance.is_normal())?;
        covariance
            .diag_mut()
            .mapv_inplace(|variance| variance + SHRINKAGE);
        let discriminants = means.dot(&covariance.invc().ok()?);
        let gram = means.dot(&discriminants.t());
        let scores = Vec::from_iter(residuals.iter().map(|own| own.dot(&discriminants.t())));
        let scatter = |(a, b): (usize, usize)| {
            let position = |row: ArrayView1<f32>| (row[b] - row[a]) / length(&gram, a, b);
            let mut positions = Vec::from_iter(scores[a].rows().into_iter().map(position));
            let middle = quantile(&mut positions, 0.5);
            (positions.iter_mut()).for_each(|position| *position = (*position - middle).abs());
            // For a normal distribution, this is the standard deviation.
            let own = 1.4826 * quantile(&mut positions, 0.5);
            let third = (0..count).filter(|&group| group != a && group != b);
            let step = sample.nrows().div_ceil(STRAYS);
            let rows = third.flat_map(|group| scores[group].outer_iter().step_by(step));
            let strays = quantile(&mut Vec::from_iter(rows.map(position)), QUANTILE);
            (middle, own.max(BEYOND * strays / DEVIATIONS))
        };
        let scatters = (0..count * count)
            .into_par_iter()
            .map(|at| scatter((at / count, at % count)));
        let radius = |own: &Array2<f32>| {
            let squares = own.rows().into_iter().map(|row| row.dot(&row));
            quantile(&mut Vec::from_iter(squares), 0.5)
        };
        Some(Self {
            scatters: Array2::from_shape_vec((count, count), scatters.collect()).ok()?,
            radii: residuals.iter().map(radius).collect(),
            means,
            discriminants,
            gram,
        })
    }

    /// `near` are the vector's nearest.
    fn blend<'a>(
        &self,
        vector: ArrayView1<f32>,
        near: impl Iterator<Item = ArrayView1<'a, f32>>,
    ) -> Option<Blend> {
        let a = nearest(&self.means, vector);
        let residual = &vector - &self.means.row(a);
        let scores = self.discriminants.dot(&residual);
        let passed = (0..scores.len()).filter_map(|b| {
            let ((middle, own), (other_middle, other)) =
                (self.scatters[[a, b]], self.scatters[[b, a]]);
            let share = (scores[b] - scores[a]) / length(&self.gram, a, b);
            let margin = (share - middle) / own / DEVIATIONS;
            let are_apart = 1.0 - middle - other_middle > DEVIATIONS * (own + other);
            let is_between = (LEAST_SHARE..1.0 - LEAST_SHARE).contains(&share);
            (are_apart && is_between && margin > 1.0).then_some((b, share, margin))
        });
        let (b, share, margin) = passed.max_by(|x, y| x.2.total_cmp(&y.2))?;
        let means: [Array1<f32>; 2] = [a, b].map(|group| self.means.row(group).to_owned());
        let off = residual - share * (&means[1] - &means[0]);
        let is_near_line = off.dot(&off) <= MOST_RESIDUAL * self.radii[a].max(self.radii[b]);
        let by_share = if share < 0.5 { [a, b] } else { [b, a] };
        (is_near_line && self.hold(by_share, near)).then(|| Blend {
            means,
            weights: [1.0 - share, share],
            evidence: evidence(margin),
        })
    }

    /// Whether most of a vector's `near` ones are with its two groups, and some with that of its larger
    /// part. An unusual member of a third group can lie between the two, but has its neighbours in its own.
    fn hold<'a>(
        &self,
        [larger, smaller]: [usize; 2],
        near: impl Iterator<Item = ArrayView1<'a, f32>>,
    ) -> bool {
        let reach = SAME_CLUSTER.powi(2) * length(&self.gram, larger, smaller);
        let is_with = |own: usize, group: usize| length(&self.gram, own, group) <= reach;
        let groups = Vec::from_iter(near.map(|it| nearest(&self.means, it)));
        let inside = groups
            .iter()
            .filter(|&&it| is_with(larger, it) || is_with(smaller, it));
        inside.count() as f32 >= LEAST_INSIDE * groups.len() as f32
            && groups.iter().any(|&it| is_with(larger, it))
    }
}

/// The groups that are large enough to have a scatter, and are no blend of two larger ones.
fn pure(centres: &Array2<f32>, sizes: &[usize]) -> Vec<usize> {
    let gram = centres.dot(&centres.t());
    let is_blend = |group: usize| {
        let larger = Vec::from_iter((0..sizes.len()).filter(|&other| sizes[other] > sizes[group]));
        let mut pairs = larger
            .iter()
            .flat_map(|a| larger.iter().map(move |b| (*a, *b)));
        pairs.any(|(a, b)| {
            let [whole, from_a, from_b] =
                [(a, b), (a, group), (b, group)].map(|(x, y)| length(&gram, x, y));
            let share = (whole + from_a - from_b) / (2.0 * whole);
            let off = from_a - share * share * whole;
            (LEAST_SHARE..1.0 - LEAST_SHARE).contains(&share) && off < OFF_LINE.powi(2) * whole
        })
    };
    (0..sizes.len())
        .filter(|&group| sizes[group] >= Neighbors::NEAREST && !is_blend(group))
        .collect()
}

/// The squared distance between two vectors, from their inner products.
fn length(gram: &Array2<f32>, a: usize, b: usize) -> f32 {
    gram[[a, a]] + gram[[b, b]] - 2.0 * gram[[a, b]]
}

fn nearest(means: &Array2<f32>, vector: ArrayView1<f32>) -> usize {
    let slice = |row: ArrayView1<'_, f32>| {
        wasserbed_stats::squared_distance(
            row.as_slice().expect("the layout is standard"),
            vector.as_slice().expect("the layout is standard"),
        )
    };
    let squares = means.rows().into_iter().map(slice).enumerate();
    squares
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |group| group.0)
}

/// NaN if there are no values, which fails every comparison, and which `max` ignores.
fn quantile(values: &mut [f32], share: f32) -> f32 {
    match values.len() {
        0 => f32::NAN,
        count => {
            *values
                .select_nth_unstable_by((share * count as f32) as usize, f32::total_cmp)
                .1
        }
    }
}
