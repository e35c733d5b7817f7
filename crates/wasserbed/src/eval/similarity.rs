//! Agreement with people's ratings of word pairs.

use serde::Serialize;

use super::correlation::{Correlation, mean};
use crate::{Model, Result};

/// How well a model's distances follow the scores of a set of pairs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Similarity {
    /// The rank correlation between the scores and minus the distances, over the pairs found. It is
    /// `None` if there are fewer than two, or if all their scores or distances are equal.
    pub spearman: Option<f64>,
    /// The linear correlation of the same.
    pub pearson: Option<f64>,
    /// The pairs of which the model has both words.
    pub found: usize,
    /// The pairs in the set.
    pub total: usize,
    /// Each pair's distance, or `None` if it was not found.
    #[serde(skip)]
    pub distances: Vec<Option<f64>>,
}

impl Similarity {
    /// The mean Spearman correlation of the sets that have one.
    pub fn mean<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let values: Vec<_> = sets.into_iter().filter_map(|set| set.spearman).collect();
        (!values.is_empty()).then(|| mean(&values))
    }
}

/// Scores `model` on `(word, word, score)` rows, in which a higher score means more alike. A word
/// that the model lacks as written is tried in lower case.
pub fn similarity(
    model: &Model,
    pairs: &[(impl AsRef<str>, impl AsRef<str>, f64)],
) -> Result<Similarity> {
    if let Some((a, b, score)) = pairs.iter().find(|pair| !pair.2.is_finite()) {
        let (a, b) = (a.as_ref(), b.as_ref());
        return Err(crate::Error::data(format!(
            "the score of {} and {} is {score}; every score must be finite",
            wasserbed_io::quote(a),
            wasserbed_io::quote(b)
        )));
    }
    let labels = model.labels();
    let row = |word: &str| {
        labels
            .find(word)
            .or_else(|| labels.find(&word.to_lowercase()))
            .map(|row| row as u32)
    };
    let rows: Vec<_> = pairs
        .iter()
        .map(|(a, b, _)| row(a.as_ref()).zip(row(b.as_ref())))
        .collect();
    let (found, scores): (Vec<_>, Vec<_>) = rows
        .iter()
        .zip(pairs)
        .filter_map(|(rows, pair)| Some(((*rows)?, pair.2)))
        .unzip();
    let distances = model.solve(&mut model.geometry().solver()?, &found)?;
    let nearness: Vec<_> = distances.iter().map(|distance| -distance).collect();
    let mut distances = distances.into_iter();
    Ok(Similarity {
        spearman: Correlation::spearman(&scores, &nearness).map(|found| found.statistic),
        pearson: Correlation::pearson(&scores, &nearness).map(|found| found.statistic),
        found: found.len(),
        total: pairs.len(),
        distances: rows
            .iter()
            .map(|rows| rows.and_then(|_| distances.next()))
            .collect(),
    })
}
