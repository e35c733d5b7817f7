//! Rare words borrow from words that are spelt like them, as far as their contexts agree.

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;
use wasserbed_stats::normalize_rows;

use crate::Result;
use crate::base::run::Run;
use crate::model::spelling::Spellings;

const MOST_RELATIVES: usize = 48;
/// A word seen this often takes 0.7 of what a word never seen would.
const TRUSTED_COUNT: f32 = 300.0;
/// Lets a relative count a little even where the contexts say nothing.
const BENEFIT_OF_DOUBT: f32 = 0.05;
/// A relative is weighted by its count, up to the first of these, to the power of the second.
const RELIABILITY: (u64, f32) = (1000, 0.3);
/// Keeps a few weak relatives from counting as much as many strong ones.
const LEAST_LENGTH: f32 = 0.3;

/// Adds to each row from `first` on the mean of its relatives, each weighted by shared fragments,
/// by its count, and by its cosine with the row. Rows have length 1, before and after.
pub(super) fn blend(
    labels: &[String],
    counts: &[u64],
    vectors: &Array2<f32>,
    first: usize,
    run: &Run,
) -> Result<Array2<f32>> {
    let spellings = Spellings::new(labels.iter().map(String::as_str));
    let borrowed = |row: usize| {
        let mut sum = Array1::<f32>::zeros(vectors.ncols());
        let relatives = spellings.relatives(&labels[row]).into_iter();
        for (other, overlap) in relatives
            .filter(|found| found.0 != row)
            .take(MOST_RELATIVES)
        {
            let agreement = (vectors.row(row).dot(&vectors.row(other)) + BENEFIT_OF_DOUBT).max(0.0);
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
            .map(|at| borrowed(first + at))
            .collect())
    };
    let add = |loans: Vec<Array1<f32>>| {
        loans
            .iter()
            .zip(&mut rows)
            .for_each(|(loan, mut row)| row += loan);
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
