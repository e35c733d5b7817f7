//! What every way of training words starts from.

use ndarray::ArcArray2;
use wasserbed_io::has_unspaced_script;

use super::statistics;
use super::text::Text;
use super::vocabulary::Vocabulary;
use crate::base::run::Run;
use crate::model::{TaskSettings, Tokens, WordsOptions, WordsSettings};
use crate::train::{Identity, Setup, Trained};
use crate::{Geometry, Model, Result};

pub(super) struct Corpus {
    pub vocabulary: Vocabulary,
    pub options: WordsOptions,
    /// The default recipe's statistics, once they are known.
    vectors: Option<ArcArray2<f32>>,
    lowercase: bool,
    cut_into: Option<Tokens>,
    segmented: Option<bool>,
    tokens: u64,
    invalid_bytes: u64,
    reading_seconds: f64,
}

impl Corpus {
    pub fn new(
        mut text: Text,
        base: Option<&Model>,
        options: &WordsOptions,
        run: &Run,
    ) -> Result<Self> {
        text.add_waiting()?;
        text.cutting.warn(run);
        let mut corpus = Self {
            options: options.clone(),
            vectors: None,
            lowercase: text.lowercase,
            cut_into: text.cutting.tokens,
            segmented: text.cutting.segmented(),
            tokens: text.tokens,
            invalid_bytes: text.invalid_bytes,
            reading_seconds: text.started.elapsed().as_secs_f64(),
            vocabulary: Vocabulary::new(text, base, options, run)?,
        };
        let applies = (corpus.vocabulary.labels.iter()).any(|word| has_unspaced_script(word));
        corpus.segmented.take_if(|_| !applies);
        Ok(corpus)
    }

    /// The geometry of a new model, for a recipe whose default is `reg`.
    pub fn geometry(&self, reg: f64, setup: &Setup) -> Result<Geometry> {
        let geometry = setup.geometry(Geometry {
            reg,
            ..Geometry::new(WordsOptions::POINTS, WordsOptions::DIM)
        })?;
        let items = self.vocabulary.labels.len();
        (setup.run).note(format!("training {items} words, each {geometry}"));
        Ok(geometry)
    }

    /// Refuses statistics that do not fit in memory beside a model of this geometry, and gives their
    /// [work](crate::train::Work::preparing).
    pub fn check_cost(&self, geometry: &Geometry, setup: &Setup) -> Result<f64> {
        if self.vectors.is_some() {
            return Ok(0.0);
        }
        let (words, counts) = (
            self.vocabulary.labels.len(),
            statistics::counts(&self.vocabulary, &self.options),
        );
        // The decomposition holds the counts three times over, and five tables of vectors.
        setup.check_memory(words, geometry, 24.0 * counts + 5.0 * 1024.0 * words as f64)?;
        Ok(0.6 * counts + 0.3 * self.vocabulary.corpus.len() as f64 + 500.0 * words as f64)
    }

    /// [`statistics::word_vectors`].
    pub fn word_vectors(&mut self, setup: &Setup) -> Result<ArcArray2<f32>> {
        if let Some(vectors) = &self.vectors {
            return Ok(vectors.clone());
        }
        let (vocabulary, options) = (&mut self.vocabulary, &self.options);
        let vectors = statistics::word_vectors(vocabulary, options, setup.run)?;
        Ok(self.vectors.insert(vectors.into()).clone())
    }

    /// `spread` is that of a map.
    pub fn identity(&self, spread: Option<f64>) -> Identity {
        let settings = WordsSettings {
            options: self.options.clone(),
            lowercase: Some(self.lowercase),
            tokens: self.cut_into,
            segmented: self.segmented,
            spread,
        };
        (
            TaskSettings::Words(settings),
            self.vocabulary.fingerprint.clone(),
        )
    }

    /// Adds the corpus's figures to a report.
    pub fn complete(&self, mut trained: Trained) -> Trained {
        trained.report.seconds += self.reading_seconds;
        trained.report.figures.tokens = Some(self.tokens);
        trained.report.figures.invalid_bytes = Some(self.invalid_bytes);
        trained
    }
}
