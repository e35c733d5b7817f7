//! Dense vectors in a frame where Euclidean distance is right and keeps its digits.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use wasserbed_stats::normalize_rows;

use crate::model::Metric;

impl Metric {
    /// Each column's mean or, where outliers put that over 16 median absolute deviations from the
    /// median, its median. Subtracting such a mean would cost the other numbers their digits.
    fn centre(self, vectors: ArrayView2<f32>) -> Array1<f64> {
        const DEVIATIONS: f64 = 16.0;
        let mut centre = mean_row(vectors);
        if self != Self::Euclidean {
            return centre;
        }
        for (mean, column) in centre.iter_mut().zip(vectors.columns()) {
            let (middle, spread) = middle_and_spread(column);
            if spread.is_some_and(|spread| (*mean - middle).abs() > DEVIATIONS * spread) {
                *mean = middle;
            }
        }
        centre
    }

    /// Changes vectors so that Euclidean distance ranks them as this metric does. The origin and
    /// the unit are fitted on the first `deciding` rows.
    pub(crate) fn normalize(self, vectors: &mut Array2<f32>, deciding: usize) {
        if self != Self::Euclidean {
            normalize_rows(vectors);
        }
        // Centring avoids cancellation in |x|² + |y|² − 2 x·y.
        let first = vectors.slice(s![..deciding, ..]);
        let mean = self.centre(first);
        let offsets = |row: ArrayView1<f32>| row.mapv(f64::from) - &mean;
        let largest = first
            .rows()
            .into_iter()
            .flat_map(offsets)
            .fold(0.0, |most: f64, x| most.max(x.abs()));
        let unit = if largest > 0.0 { largest } else { 1.0 };
        for mut row in vectors.rows_mut() {
            row.zip_mut_with(&mean, |x, mean| *x = ((f64::from(*x) - mean) / unit) as f32);
        }
    }
}

/// A column's median, and the median distance from it of the numbers that differ, if any do.
pub(super) fn middle_and_spread(column: ArrayView1<f32>) -> (f64, Option<f64>) {
    const SAMPLED_ROWS: usize = 1001;
    let median = |values: &mut Vec<f64>| {
        let middle = values.len() / 2;
        *values.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    let sample = column.iter().step_by(column.len().div_ceil(SAMPLED_ROWS));
    let mut values: Vec<_> = sample.map(|&x| f64::from(x)).collect();
    values.retain(|x| !x.is_nan());
    if values.is_empty() {
        return (0.0, None);
    }
    let middle = median(&mut values);
    values.retain(|&x| x != middle);
    values.iter_mut().for_each(|x| *x = (*x - middle).abs());
    (middle, (!values.is_empty()).then(|| median(&mut values)))
}

/// The column furthest from 0, and its median, if the steps of `f32` there show beside the
/// distances between the vectors.
pub(super) fn coarse_column(vectors: ArrayView2<f32>) -> Option<(usize, f64)> {
    const VISIBLE: f64 = 1e-3;
    let columns: Vec<_> = vectors
        .columns()
        .into_iter()
        .map(middle_and_spread)
        .collect();
    let squares = columns.iter().filter_map(|column| column.1).map(|x| x * x);
    let spread = squares.sum::<f64>().sqrt();
    let middles = columns.iter().map(|column| column.0).enumerate();
    let furthest = middles.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    furthest.filter(|column| column.1.abs() * f64::from(f32::EPSILON) > VISIBLE * spread)
}

pub(super) fn mean_row(vectors: ArrayView2<f32>) -> Array1<f64> {
    vectors.fold_axis(Axis(0), 0.0, |sum, &x| sum + f64::from(x)) / vectors.nrows() as f64
}
