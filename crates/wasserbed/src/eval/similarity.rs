//! Agreement with people's ratings of word pairs.

use serde::Serialize;
use wasserbed_io::quote;

use super::correlation::{Correlation, mean};
use crate::query::words::find_word;
use crate::{Diagnostic, Error, Model, Result};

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
}

impl Similarity {
    /// The mean Spearman correlation of the sets that have one.
    pub fn mean<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let values: Vec<_> = sets.into_iter().filter_map(|set| set.spearman).collect();
        (!values.is_empty()).then(|| mean(&values))
    }

    /// The warning for the pairs that were left out, if any were.
    pub fn warning(&self) -> Option<Diagnostic> {
        let (lost, total) = (self.total - self.found, self.total);
        let text = format!("pairs with a word that the model lacks, left out: {lost} of {total}");
        (lost > 0).then(|| Diagnostic::warning(text))
    }
}

/// Scores `model` on `(word, word, score)` rows, in which a higher score means more alike. A word
/// that the model lacks as written is tried in lower case.
pub fn similarity(
    model: &Model,
    pairs: &[(impl AsRef<str>, impl AsRef<str>, f64)],
) -> Result<Similarity> {
    let (mut rows, mut scores) = (Vec::new(), Vec::new());
    for (a, b, score) in pairs {
        let (a, b) = (a.as_ref(), b.as_ref());
        if !score.is_finite() {
            let cause = format!("the score of {} and {} is {score}", quote(a), quote(b));
            return Err(Error::data(cause).with("every score must be finite"));
        }
        if let Some((a, b)) = find_word(model, a).zip(find_word(model, b))
            && model.paths(a as u32)?.joins(b as u32)
        {
            rows.push((a as u32, b as u32));
            scores.push(*score);
        }
    }
    let distances = model.solve(&mut model.geometry().solver()?, &rows)?;
    let nearness = Vec::from_iter(distances.iter().map(|distance| -distance));
    Ok(Similarity {
        spearman: Correlation::spearman(&scores, &nearness).map(|found| found.statistic),
        pearson: Correlation::pearson(&scores, &nearness).map(|found| found.statistic),
        found: rows.len(),
        total: pairs.len(),
    })
}
