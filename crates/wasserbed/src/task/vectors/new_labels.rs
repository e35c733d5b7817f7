//! The labels of vectors that join a model, so that none is lost to a label that the model has.

use wasserbed_io::distinct_labels;

use crate::base::run::Run;
use crate::input::vectors::Rows;
use crate::model::Metric;
use crate::{Model, warn_about};

/// Two rows are the same if they are nearer than this share of the old one's distance from the
/// model's mean. That allows for vectors that were computed again, or written with fewer digits.
const SAME: f32 = 0.05;

/// The next `count` numbers that are no labels of `base`.
pub(crate) fn numbered(base: &Model, count: usize) -> Vec<String> {
    let numbers = (base.len()..).map(|row| row.to_string());
    let free = numbers.filter(|label| base.labels().find(label).is_none());
    free.take(count).collect()
}

/// Renames each of `labels` that `base` or an earlier one has, and returns their new names.
pub(crate) fn distinct_from(base: &Model, labels: &mut Vec<String>) -> Vec<String> {
    let mut all = Vec::from_iter(base.labels().iter().map(String::from));
    all.append(labels);
    let renamed = Vec::from_iter(
        distinct_labels(&mut all)
            .into_iter()
            .map(|at| all[at].clone()),
    );
    *labels = all.split_off(base.len());
    renamed
}

/// Renames each of the `new` rows that has the label of a different one among the `old`.
pub(super) fn tell_apart(
    labels: &mut [String],
    new: &Rows,
    base: &Model,
    old: &Rows,
    mut run: &Run,
) {
    let known = (0..labels.len()).filter_map(|at| Some((at, base.labels().find(&labels[at])?)));
    let (given, rows): (Vec<_>, Vec<_>) = known.unzip();
    if given.is_empty() {
        return;
    }
    let both = old.clone().followed_by(new, given.iter().copied());
    // The new rows are rounded as the old were, for which the metric no longer matters.
    let kept = both.to_kept(Metric::Euclidean, true, base.vectors().ok());
    let both = Rows::from_kept(&kept, both.len()).unwrap_or(both);
    let off_centre = both.view().off_centre(old.len());
    let mut same = vec![None; labels.len()];
    for (at, (&given, &row)) in given.iter().zip(&rows).enumerate() {
        let apart = both.view().squared_distance(row, old.len() + at);
        same[given] = (apart <= SAME * SAME * off_centre[row]).then_some(row);
    }
    let others = Vec::from_iter((0..labels.len()).filter(|&at| same[at].is_none()));
    let mut own = Vec::from_iter(others.iter().map(|&at| labels[at].clone()));
    let what = "new vectors with the label of a different old one, added under another";
    warn_about(&mut run, what, &distinct_from(base, &mut own));
    for (&at, label) in others.iter().zip(own) {
        labels[at] = label;
    }
    let kept = Vec::from_iter(same.iter().flatten().map(|&row| &base.labels()[row]));
    warn_about(
        &mut run,
        "labels that are already in the model, and keep their clouds",
        &kept,
    );
}
