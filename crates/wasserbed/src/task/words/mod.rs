//! Words as clouds, from plain text.

mod add;
mod paper;
mod spelling;
mod spool;
mod statistics;
mod text;
mod vocabulary;

use serde::Serialize;
use serde_json::json;

pub use add::add_words;
pub use text::Text;
use vocabulary::Vocabulary;

use super::affinity::{self, Affinities, Goal};
use crate::choice::choice;
use crate::run::Run;
use crate::train::{self, Role};
use crate::{Error, Geometry, Observer, Result, TrainOptions, Trained};

choice! {
    /// How words are trained.
    #[derive(Default)]
    Recipe, "recipe" {
        /// Fits the clouds to similarities from the corpus's co-occurrence counts.
        #[default]
        Default = "default",
        /// The paper's contrastive loss on words that do and do not share a sentence.
        Paper = "paper",
    }
}

/// The options of [`train_words`] and [`add_words`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WordsOptions {
    /// How words are trained.
    pub recipe: Recipe,
    /// Words that occur less often are left out.
    pub min_count: u64,
    /// Keeps only this many of the most frequent words.
    pub max_vocab: Option<usize>,
    /// The words on each side that are a word's context. If `None`, the recipe chooses.
    pub window: Option<usize>,
    /// A word whose share of the corpus is `f` is kept with chance `√(sample / f)`; 0 keeps all.
    /// If `None`, the recipe chooses.
    pub sample: Option<f64>,
    /// Lets rare words borrow from words that are spelt like them, in the default recipe.
    pub spelling: bool,
    /// The most co-occurrence counts that are kept. Each takes 24 bytes at the peak.
    pub max_cooccurrences: usize,
}

impl Default for WordsOptions {
    fn default() -> Self {
        Self {
            recipe: Recipe::Default,
            min_count: 5,
            max_vocab: None,
            window: None,
            sample: None,
            spelling: true,
            max_cooccurrences: 50_000_000,
        }
    }
}

impl WordsOptions {
    /// The default points in a word's cloud.
    pub const POINTS: usize = 16;
    /// The default coordinates of a point.
    pub const DIM: usize = 4;
    const WIDEST_WINDOW: usize = 1000;

    /// Checks the ranges, which is worth doing before a long corpus is read.
    pub fn validate(&self) -> Result<()> {
        let least = [
            ("min_count", self.min_count, 1),
            (
                "max_vocab",
                self.max_vocab.map_or(u64::MAX, |most| most as u64),
                2,
            ),
            ("max_cooccurrences", self.max_cooccurrences as u64, 1),
        ];
        if let Some((name, value, least)) =
            least.into_iter().find(|(_, value, least)| value < least)
        {
            return Err(Error::option(
                name,
                format!("must be at least {least}, not {value}"),
            ));
        }
        let widest = Self::WIDEST_WINDOW;
        if let Some(window) = self.window.filter(|window| !(1..=widest).contains(window)) {
            return Err(Error::option(
                "window",
                format!("must be from 1 to {widest}, not {window}"),
            ));
        }
        match self.sample.filter(|sample| !(0.0..=1.0).contains(sample)) {
            Some(sample) => Err(Error::option(
                "sample",
                format!("must be from 0 to 1, not {sample}"),
            )),
            None => Ok(()),
        }
    }
}

/// Learns a cloud for each word of a corpus. The most frequent word is the first.
///
/// The report adds `tokens`, the corpus's length, and `invalid_bytes`.
pub fn train_words(
    text: Text,
    words: &WordsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    words.validate()?;
    options.validate()?;
    options.run(observer, |run| {
        Words::new(text, None, words, run)?.train(words, options, run)
    })
}

/// A corpus that is ready to be trained on, once or several times.
pub(crate) struct Words {
    vocabulary: Vocabulary,
    /// The default recipe's statistics, once they are known.
    vectors: Option<wasserbed_stats::ndarray::Array2<f32>>,
    lowercase: bool,
    tokens: u64,
    invalid_bytes: u64,
    reading_seconds: f64,
}

impl Words {
    pub fn new(
        text: Text,
        existing: Option<&crate::Model>,
        words: &WordsOptions,
        run: &Run,
    ) -> Result<Self> {
        let Text {
            lowercase,
            tokens,
            invalid_bytes,
            started,
            ..
        } = text;
        let reading_seconds = started.elapsed().as_secs_f64();
        let vocabulary = Vocabulary::new(text, existing, words, run)?;
        Ok(Self {
            vocabulary,
            vectors: None,
            lowercase,
            tokens,
            invalid_bytes,
            reading_seconds,
        })
    }

    pub fn train(
        &mut self,
        words: &WordsOptions,
        options: &TrainOptions,
        run: &Run,
    ) -> Result<Trained> {
        let reg = match words.recipe {
            Recipe::Default => affinity::REG,
            Recipe::Paper => paper::REG,
        };
        let geometry = options.geometry(Geometry {
            reg,
            ..Geometry::new(WordsOptions::POINTS, WordsOptions::DIM)
        })?;
        let (items, role) = (self.vocabulary.labels.len(), self.role(words));
        run.note(format!("training {items} words, each {geometry}"));
        let trained = match words.recipe {
            Recipe::Paper => {
                paper::train(&mut self.vocabulary, geometry, words, role, options, run)?
            }
            Recipe::Default => {
                let vectors = match &self.vectors {
                    Some(vectors) => vectors,
                    None => {
                        train::check_memory(
                            items,
                            &geometry,
                            statistics::memory(&self.vocabulary, words),
                        )?;
                        self.vectors.insert(statistics::word_vectors(
                            &mut self.vocabulary,
                            words,
                            run,
                        )?)
                    }
                };
                let Vocabulary { labels, counts, .. } = &self.vocabulary;
                let affinities = Affinities {
                    labels,
                    vectors: vectors.view(),
                    counts: Some(counts),
                    goal: Goal::Similarities,
                    frozen: 0,
                };
                affinities.fit(geometry, role, None, options, run)?
            }
        };
        Ok(self.complete(trained))
    }

    fn role(&self, words: &WordsOptions) -> Role {
        let mut settings = json!(words);
        settings["task"] = "words".into();
        settings["lowercase"] = self.lowercase.into();
        Role::Main {
            settings,
            input: self.vocabulary.fingerprint.clone(),
        }
    }

    fn complete(&self, mut trained: Trained) -> Trained {
        trained.report.seconds += self.reading_seconds;
        trained.report.add("tokens", self.tokens);
        trained.report.add("invalid_bytes", self.invalid_bytes);
        trained
    }
}
