//! New words for a trained model. The new text may be a few sentences, far too little for a
//! decomposition, so a new word is described by the clouds of the known words around it.

use wasserbed_stats::ndarray::{Array1, Array2, Axis, s};
use wasserbed_stats::{SparseMatrix, normalize_rows};

use super::statistics::{TOPIC, TOPIC_WINDOW};
use super::{Recipe, Text, Words, WordsOptions, spelling};
use crate::task::affinity::{Affinities, Goal};
use crate::train::{self, Role};
use crate::{Error, Model, Observer, Result, TrainOptions, Trained, random};

/// About this many numbers describe a cloud.
const FEATURES: usize = 256;

/// Adds the words of `text` that `model` lacks, and leaves its own clouds as they are. Make the text
/// with [`Text::for_model`]. `min_count` and `max_vocab` are limits on the new words.
///
/// The report adds `added`, the number of new words, to the figures of [`train_words`](super::train_words).
pub fn add_words(
    model: &Model,
    text: Text,
    words: &WordsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    words.validate()?;
    if words.recipe != Recipe::Default {
        return Err(Error::option(
            "recipe",
            "cannot be chosen when adding words: one way serves models of every recipe",
        ));
    }
    let options = &options.extending(model)?;
    options.validate()?;
    options.run(observer, |run| {
        let mut prepared = Words::new(text, Some(model), words, run)?;
        let (vocabulary, frozen) = (&mut prepared.vocabulary, model.len());
        train::check_memory(
            vocabulary.labels.len(),
            model.geometry(),
            16.0 * (FEATURES * vocabulary.labels.len()) as f64,
        )?;
        let contexts = TOPIC.count(words.window.unwrap_or(TOPIC_WINDOW), vocabulary, words, run)?;
        let mut counts = vocabulary.counts.clone();
        counts
            .iter_mut()
            .zip(model.counts().unwrap_or_default())
            .for_each(|(count, old)| *count = count.saturating_add(*old));
        let mut vectors = describe(model, &contexts, &counts);
        if words.spelling {
            vectors = spelling::blend(&vocabulary.labels, &counts, &vectors, frozen, run)?;
        }

        let placed =
            |&row: &usize| row < frozen || vectors.row(row).iter().any(|&number| number != 0.0);
        let (rows, unplaced): (Vec<_>, Vec<_>) = (0..counts.len()).partition(placed);
        if rows.len() == frozen {
            let cause = "no new word shares a sentence with a word of the model, so there is nothing to place it by";
            return Err(Error::Data(cause.into()));
        }
        if let Some(&row) = unplaced.first() {
            let (count, word) = (unplaced.len(), &vocabulary.labels[row]);
            run.note(format!("left out {count} new words that are never near a word of the model, such as {word:?}"));
        }
        let labels: Vec<_> = rows
            .iter()
            .map(|&row| vocabulary.labels[row].clone())
            .collect();
        let counts: Vec<_> = rows.iter().map(|&row| counts[row]).collect();
        let vectors = vectors.select(Axis(0), &rows);
        run.note(format!(
            "adding {} words to {frozen}",
            labels.len() - frozen
        ));
        let affinities = Affinities {
            labels: &labels,
            vectors: vectors.view(),
            counts: Some(&counts),
            goal: Goal::Placement,
            frozen,
        };
        let role: Role = prepared.role(words);
        let trained = affinities.fit(
            options.geometry(*model.geometry())?,
            role,
            None,
            options,
            run,
        )?;
        Ok(prepared.complete(trained))
    })
}

/// A vector of length 1 for each word: a known word's comes from its cloud, and a new word's is the
/// mean of its known contexts, weighted by how much more often than by chance each is met.
fn describe(model: &Model, contexts: &SparseMatrix, counts: &[u64]) -> Array2<f32> {
    let known = cloud_features(model);
    let mut vectors = Array2::zeros((counts.len(), known.ncols()));
    vectors.slice_mut(s![..model.len(), ..]).assign(&known);
    let total: f32 = counts.iter().map(|&count| count as f32).sum();
    for row in model.len()..counts.len() {
        let met: f32 = contexts.row(row).iter().map(|(_, weight)| weight).sum();
        for &(context, weight) in contexts
            .row(row)
            .iter()
            .filter(|entry| (entry.0 as usize) < model.len())
        {
            let chance = counts[context as usize] as f32 / total;
            let surprise = (weight / met / chance).ln_1p();
            vectors
                .row_mut(row)
                .scaled_add(surprise * weight.sqrt(), &known.row(context as usize));
        }
    }
    normalize_rows(&mut vectors);
    vectors
}

/// Each cloud's sorted projections on fixed directions, centred and of length 1. Their Euclidean
/// distance follows the sliced Wasserstein distance, and unlike clouds they can be averaged.
fn cloud_features(model: &Model) -> Array2<f32> {
    let (points, dim) = (model.geometry().points, model.geometry().dim);
    let count = FEATURES.div_ceil(points);
    let directions = random::normal(&mut random::stream(0, "slices", [0, 0]), count * dim, 1.0);
    let mut features = Vec::with_capacity(model.len() * count * points);
    for row in 0..model.len() {
        for direction in directions.chunks_exact(dim) {
            let start = features.len();
            features.extend(
                model
                    .cloud(row)
                    .chunks_exact(dim)
                    .map(|point| wasserbed_stats::dot(point, direction)),
            );
            features[start..].sort_unstable_by(f32::total_cmp);
        }
    }
    let mut features =
        Array2::from_shape_vec((model.len(), count * points), features).expect("each row is whole");
    let mean: Array1<f32> = features.mean_axis(Axis(0)).expect("a model is never empty");
    features -= &mean;
    normalize_rows(&mut features);
    features
}
