//! Smooths a rare word's vector with those of words that share its character n-grams.

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;
use wasserbed_stats::normalize_rows;

use crate::Result;
use crate::base::run::Run;
use crate::model::spelling::Spellings;

const MOST_SIMILAR: usize = 48;
/// A word's correction is scaled by √(TRUSTED_COUNT / (TRUSTED_COUNT + count)).
const TRUSTED_COUNT: f32 = 300.0;
/// Added to the cosine, so that a similar spelling counts a little without any context.
const COSINE_OFFSET: f32 = 0.05;
/// A similar word is weighted by its count, up to the first of these, to the power of the second.
const RELIABILITY: (u64, f32) = (1000, 0.3);
/// The correction is sum / (|sum| + LEAST_LENGTH), so that a few weak terms stay weak.
const LEAST_LENGTH: f32 = 0.3;

/// Adds to each row from `first` on a mean of similarly spelt words, weighted by shared n-grams,
/// by its count, and by its cosine with the row. Rows have length 1, before and after.
pub(super) fn blend(
    labels: &[String],
    counts: &[u64],
    vectors: &Array2<f32>,
    first: usize,
    run: &Run,
) -> Result<Array2<f32>> {
    let spellings = Spellings::new(labels.iter().map(String::as_str));
    let correction = |row: usize| {
        let mut sum = Array1::<f32>::zeros(vectors.ncols());
        let similar_words = spellings.similar_words(&labels[row]).into_iter();
        for (other, overlap) in similar_words
            .filter(|found| found.0 != row)
            .take(MOST_SIMILAR)
        {
            let agreement = (vectors.row(row).dot(&vectors.row(other)) + COSINE_OFFSET).max(0.0);
            let reliability = (counts[other].min(RELIABILITY.0) as f32).powf(RELIABILITY.1);
            sum.scaled_add(overlap * agreement * reliability, &vectors.row(other));
        }
        let need = (TRUSTED_COUNT / (TRUSTED_COUNT + counts[row] as f32)).sqrt();
        let length = sum.dot(&sum).sqrt() + LEAST_LENGTH;
        sum * (need / length)
    };
    let mut blended = vectors.clone();
    let mut rows = blended.axis_iter_mut(Axis(0)).skip(first);
    let block = |some: std::ops::Range<usize>| {
        Ok(some
            .into_par_iter()
            .map(|at| correction(first + at))
            .collect())
    };
    let add = |corrections: Vec<Array1<f32>>| {
        corrections
            .iter()
            .zip(&mut rows)
            .for_each(|(correction, mut row)| row += correction);
    };
    run.share_out(
        ("comparing spellings", 0.0..1.0),
        (labels.len() - first, 1 << 13),
        block,
        add,
    )?;
    normalize_rows(&mut blended);
    Ok(blended)
}
