//! Vectors for texts from their words alone: latent semantic analysis.

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use wasserbed_stats::{Alone, SparseMatrix, Svd};

use crate::base::terms::Bags;
use crate::model::{Labels, Terms};
use crate::{Result, Run};

const MOST_WORDS: usize = 60_000;
const DIM: usize = 128;

/// The commonest words of `bags`, in that order, with no vectors yet.
pub(super) fn count(bags: &Bags) -> Terms {
    let mut counts = vec![0_u64; bags.words.len()];
    (bags.of_texts.iter().flatten())
        .for_each(|&(word, count)| counts[word as usize] += u64::from(count));
    let (mut order, total) = (
        Vec::from_iter(0..counts.len()),
        counts.iter().sum::<u64>() as f64,
    );
    order.sort_by_key(|&word| std::cmp::Reverse(counts[word]));
    // A word that comes once joins no two texts, and only the rarest share is needed of those.
    let repeated = order.partition_point(|&word| counts[word] > 1);
    order.truncate(MOST_WORDS.min(repeated + 1));
    Terms {
        words: Labels::new(order.iter().map(|&word| &bags.words[word])),
        shares: order
            .iter()
            .map(|&word| (counts[word] as f64 / total) as f32)
            .collect(),
        vectors: Array2::zeros((order.len(), 0)),
    }
}

/// `(row of terms, 1 + ln count)` for the known words of each text.
pub(super) fn frequencies(bags: &Bags, terms: &Terms) -> Vec<Vec<(u32, f32)>> {
    let rows = Vec::from_iter(bags.words.iter().map(|word| terms.words.find(word)));
    let entry = |&(word, count): &(u32, u32)| {
        Some((rows[word as usize]? as u32, 1.0 + (count as f32).ln()))
    };
    let own = |bag: &Vec<_>| {
        let mut own = Vec::from_iter(bag.iter().filter_map(entry));
        // In one order, whatever other texts there are.
        own.sort_unstable_by_key(|entry| entry.0);
        own
    };
    bags.of_texts.par_iter().map(own).collect()
}

/// Gives `terms` their vectors, from the [`frequencies`] of texts and whether each word `is_content`.
///
/// A word weighs √ln((n + 1) / texts that have it), each text has length 1, and the matrix of words by texts is U Σ Vᵀ.
/// The vectors are the weights × U Σ: the second Σ favours broad topics over the words of a few texts.
pub(super) fn fit(
    terms: &mut Terms,
    frequencies: &[Vec<(u32, f32)>],
    is_content: &[bool],
    run: &Run,
) -> Result<()> {
    let mut having = vec![0_u32; terms.words.len()];
    frequencies
        .iter()
        .flatten()
        .for_each(|entry| having[entry.0 as usize] += 1);
    let weight = |(&having, &is_content): (&u32, &bool)| match is_content && having > 1 {
        true => ((frequencies.len() + 1) as f32 / having as f32).ln().sqrt(),
        false => 0.0,
    };
    let weights = ndarray::Array1::from_iter(having.iter().zip(is_content).map(weight));
    let mut rows = Vec::from_iter(
        having
            .iter()
            .map(|&count| Vec::with_capacity(count as usize)),
    );
    for (own, text) in frequencies.iter().zip(0..) {
        let weighted = own
            .iter()
            .map(|&(word, count)| (word as usize, count * weights[word as usize]));
        let length = weighted.clone().map(|it| it.1 * it.1).sum::<f32>().sqrt();
        (weighted.filter(|it| it.1 > 0.0))
            .for_each(|(word, value)| rows[word].push((text, value / length)));
    }
    let matrix = SparseMatrix::new(rows, frequencies.len());
    if matrix.entries() > 0 {
        let svd = Svd::of_sparse(matrix, DIM, &Alone, &mut |done| {
            run.progress("weighing words", done)
        })?;
        terms.vectors = svd.into_vectors(1.0) * weights.insert_axis(Axis(1));
    }
    Ok(())
}

/// `[texts, dim]`. That of a text with no weighted word is 0.
pub(super) fn vectors(frequencies: &[Vec<(u32, f32)>], terms: &Terms) -> Array2<f32> {
    let vector = |own: &Vec<(u32, f32)>| {
        let mut sum = ndarray::Array1::zeros(terms.vectors.ncols());
        own.iter()
            .for_each(|&(word, count)| sum.scaled_add(count, &terms.vectors.row(word as usize)));
        sum
    };
    let numbers = frequencies.par_iter().flat_map_iter(vector).collect();
    Array2::from_shape_vec((frequencies.len(), terms.vectors.ncols()), numbers)
        .expect("each row is whole")
}
