//! New words for a trained model. The new text may be a few sentences, far too little for a
//! decomposition, so a new word is described by the known words around it.

use ndarray::{Array1, Array2, Axis, s};
use serde::{Deserialize, Serialize};
use wasserbed_stats::{SparseMatrix, normalize_rows};

use super::corpus::Corpus;
use super::mapped::among_frequent;
use super::spelling;
use super::statistics::{TOPIC, TOPIC_WINDOW};
use crate::base::random;
use crate::input::vectors::View;
use crate::model::Senses;
use crate::task::affinity::{Affinities, Neighborhoods, Target};
use crate::task::map::{Mapping, Start};
use crate::train::{Identity, Plan, Setup, Task};
use crate::{Error, Model, Result, Trained};

/// About this many numbers describe a cloud.
const FEATURES: usize = 256;
/// For n words the power of the ranks is max(0.7, SPAN / ln n), so that the targets span about as many
/// logits as the distances of a trained model do.
const SPAN: f32 = 7.0;

pub(super) struct AddWords<'a> {
    pub model: &'a Model,
    pub corpus: &'a mut Corpus,
    /// If the model is a map.
    pub map: Option<Mapping>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Placement {
    /// Each new word is placed among the frequent ones.
    Map(Box<Start>),
    Ranks(Neighborhoods),
}

/// The model's words, and then the new ones that have something to be placed by.
#[derive(Serialize, Deserialize)]
pub(super) struct Described {
    labels: Vec<String>,
    counts: Vec<u64>,
    vectors: Array2<f32>,
}

impl Task for AddWords<'_> {
    type Prepared = (Described, Placement);

    fn identity(&self) -> Identity {
        self.corpus.identity(self.map.map(|map| map.spread))
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Self::Prepared> {
        let (words, frozen) = (self.describe(setup)?, setup.frozen());
        let vectors = words.vectors.view();
        let placement = match self.map {
            Some(map) => {
                let source = among_frequent(vectors, frozen, setup)?;
                Placement::Map(Start::new(&words.labels, source, map, setup)?.into())
            }
            None => Placement::Ranks(Neighborhoods::find(
                View::Dense(vectors),
                vectors.nrows(),
                setup,
            )?),
        };
        Ok((words, placement))
    }

    fn plan<'a>(&'a mut self, prepared: &'a Self::Prepared, setup: &Setup) -> Result<Plan<'a>> {
        let (
            Described {
                labels,
                counts,
                vectors,
            },
            placement,
        ) = prepared;
        let mut plan = match placement {
            Placement::Map(start) => {
                start.plan(labels, self.map.expect("it was prepared as one"), setup)?
            }
            Placement::Ranks(neighborhoods) => {
                let power = Target::RANK_POWER.max(SPAN / (labels.len() as f32).ln().max(1.0));
                let affinities = Affinities {
                    labels,
                    vectors: View::Dense(vectors.view()),
                    counts: Some(counts),
                    target: Target::Ranks { power },
                    neighborhoods,
                };
                affinities.plan(*self.model.geometry(), setup)?
            }
        };
        plan.start = plan.start.with_counts(counts.clone());
        if let Some(mut senses) = self.model.senses.as_deref().cloned() {
            // With a weight of 0 in contexts, new words change no old word's meaning.
            let new = vectors.rows().into_iter().skip(setup.frozen());
            new.for_each(|vector| senses.push_word(0.0, vector));
            plan.start.senses = Some(senses.into());
        }
        Ok(plan)
    }

    fn finish(
        self,
        (_, placement): Self::Prepared,
        trained: &mut Trained,
        setup: &Setup,
    ) -> Result<()> {
        match placement {
            Placement::Map(start) => start.finish(&mut trained.model, None, setup),
            Placement::Ranks(_) => Ok(()),
        }
    }
}

impl AddWords<'_> {
    fn describe(&mut self, setup: &Setup) -> Result<Described> {
        let (model, run, frozen) = (self.model, setup.run, setup.frozen());
        let (vocabulary, words) = (&mut self.corpus.vocabulary, &self.corpus.options);
        let items = vocabulary.labels.len();
        setup.check_memory(items, model.geometry(), 16.0 * (FEATURES * items) as f64)?;
        let contexts = TOPIC.count(words.window.unwrap_or(TOPIC_WINDOW), vocabulary, words, run)?;
        let mut counts = vocabulary.counts.clone();
        counts
            .iter_mut()
            .zip(model.counts().unwrap_or_default())
            .for_each(|(count, old)| *count = count.saturating_add(*old));
        let mut vectors = word_vectors(model, &contexts, &counts);
        if words.spelling {
            vectors = spelling::blend(&vocabulary.labels, &counts, &vectors, frozen, run)?;
        }

        let placed =
            |&row: &usize| row < frozen || vectors.row(row).iter().any(|&number| number != 0.0);
        let (rows, unplaced): (Vec<_>, Vec<_>) = (0..counts.len()).partition(placed);
        if rows.len() == frozen {
            let cause = "no new word shares a sentence with a word of the model, so there is nothing to place it by";
            return Err(Error::data(cause));
        }
        if let Some(&row) = unplaced.first() {
            let (count, word) = (unplaced.len(), &vocabulary.labels[row]);
            run.warn(format!(
                "left out {count} new words that are never near a word of the model, such as {}",
                wasserbed_io::quote(word)
            ));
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
        Ok(Described {
            labels,
            counts,
            vectors,
        })
    }
}

/// A vector of length 1 for each word: a known word's comes from the model, and a new word's is the
/// mean of its known contexts, weighted by how much more often than by chance each is met.
fn word_vectors(model: &Model, contexts: &SparseMatrix, counts: &[u64]) -> Array2<f32> {
    let known = (model.senses.as_deref()).map_or_else(|| cloud_features(model), Senses::vectors);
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
