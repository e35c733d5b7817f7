//! Rare words borrow from words that are spelt like them, as far as their contexts agree.

use foldhash::HashMap;
use rayon::prelude::*;
use wasserbed_stats::ndarray::{Array1, Array2, Axis};
use wasserbed_stats::normalize_rows;

use crate::Result;
use crate::run::Run;

/// The lengths of the runs of letters that words can share.
const FRAGMENT_LENGTHS: std::ops::RangeInclusive<usize> = 4..=6;
/// A fragment in more words than this is an ending, which says little of meaning.
const MOST_SHARERS: usize = 200;
const MOST_RELATIVES: usize = 48;
/// Longer tokens are codes or addresses.
const LONGEST_WORD: usize = 64;
/// A word seen this often takes 0.7 of what a word never seen would.
const TRUSTED_COUNT: f32 = 300.0;

/// Adds to each row from `first` on the mean of its relatives, each weighted by shared fragments,
/// by its count, and by its cosine with the row. Rows have length 1, before and after.
pub(super) fn blend(
    labels: &[String],
    counts: &[u64],
    vectors: &Array2<f32>,
    first: usize,
    run: &Run,
) -> Result<Array2<f32>> {
    let marked: Vec<_> = labels
        .iter()
        .map(|label| format!(" {} ", label.to_lowercase()))
        .collect();
    let mut sharers: HashMap<&str, Vec<u32>> = HashMap::default();
    for (row, word) in (0..).zip(&marked) {
        fragments(word)
            .into_iter()
            .for_each(|fragment| sharers.entry(fragment).or_default().push(row));
    }
    sharers.retain(|_, rows| (2..=MOST_SHARERS).contains(&rows.len()));

    let borrowed = |row: usize| {
        let mut sum = Array1::<f32>::zeros(vectors.ncols());
        for (other, overlap) in relatives(row, &marked[row], &sharers) {
            let agreement = (vectors.row(row).dot(&vectors.row(other)) + 0.05).max(0.0);
            let reliability = (counts[other].min(1000) as f32).powf(0.3);
            sum.scaled_add(overlap * agreement * reliability, &vectors.row(other));
        }
        let need = (TRUSTED_COUNT / (TRUSTED_COUNT + counts[row] as f32)).sqrt();
        // The constant keeps a few weak relatives from counting as much as many strong ones.
        let length = sum.dot(&sum).sqrt() + 0.3;
        sum * (need / length)
    };
    let mut blended = vectors.clone();
    let mut rows: Vec<_> = blended
        .axis_iter_mut(Axis(0))
        .enumerate()
        .skip(first)
        .collect();
    for block in rows.chunks_mut(1 << 13) {
        run.progress(
            "comparing spellings",
            block[0].0 as f64 / labels.len() as f64,
        )?;
        block
            .par_iter_mut()
            .for_each(|(row, vector)| *vector += &borrowed(*row));
    }
    normalize_rows(&mut blended);
    Ok(blended)
}

/// The distinct fragments of a word. Digits give none: 1066 is not like 10660.
fn fragments(word: &str) -> Vec<&str> {
    let starts = word.char_indices().map(|(start, _)| start);
    let bounds: Vec<_> = starts.take(LONGEST_WORD).chain([word.len()]).collect();
    let spans = FRAGMENT_LENGTHS.flat_map(|length| bounds.windows(length + 1));
    let mut fragments: Vec<_> = spans
        .map(|span| &word[span[0]..span[span.len() - 1]])
        .collect();
    fragments.retain(|fragment| !fragment.contains(char::is_numeric));
    fragments.sort_unstable();
    fragments.dedup();
    fragments
}

/// The words that share most with this one. A fragment counts for less the more words have it.
fn relatives(row: usize, word: &str, sharers: &HashMap<&str, Vec<u32>>) -> Vec<(usize, f32)> {
    let mut overlaps: HashMap<usize, f32> = HashMap::default();
    for rows in fragments(word)
        .into_iter()
        .filter_map(|fragment| sharers.get(fragment))
    {
        for &other in rows {
            *overlaps.entry(other as usize).or_default() += 1.0 / rows.len() as f32;
        }
    }
    overlaps.remove(&row);
    let mut relatives: Vec<_> = overlaps.into_iter().collect();
    relatives.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    relatives.truncate(MOST_RELATIVES);
    relatives
}
