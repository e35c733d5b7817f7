//! Words as clouds, from plain text.

mod add;
mod clusters;
mod collocates;
mod contexts;
mod corpus;
mod cutting;
mod mapped;
mod paper;
mod similar;
mod spelling;
mod spool;
mod statistics;
mod text;
mod uses;
mod vocabulary;

use add::AddWords;
use corpus::Corpus;
use mapped::Mapped;
use paper::Paper;
use similar::Similar;
pub use text::Text;

use super::map::Mapping;
use crate::base::run::Run;
use crate::model::{Recipe, WordsOptions};
use crate::train::{Fingerprint, Setup, drive, with_setup};
use crate::{Error, Model, Observer, Result, TrainOptions, Trained, check_range};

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
        check_range("window", self.window, 1..=Self::WIDEST_WINDOW)?;
        check_range("sample", self.sample, 0.0..=1.0)
    }
}

/// Learns a cloud for each word of a corpus. The most frequent word is the first. In the plane, the
/// default recipe makes a map, on which a word's places are its [meanings](Model::meanings).
///
/// The report adds `tokens`, the corpus's length, and `invalid_bytes`.
pub fn train_words(
    text: Text,
    words: &WordsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    words.validate()?;
    with_setup(None, options, observer, |setup| {
        fit(&mut Corpus::new(text, None, words, setup.run)?, setup)
    })
}

/// Adds the words of `text` that `model` lacks, and leaves its own clouds as they are. Make the text
/// with [`Text::for_model`]. `min_count` and `max_vocab` are limits on the new words.
///
/// The report adds `added`, the number of new words, to the figures of [`train_words`].
pub fn add_words(
    model: &Model,
    text: Text,
    words: &WordsOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    words.validate()?;
    model.require_task(&["words"])?;
    if words.recipe == Some(Recipe::Paper) {
        return Err(Error::option(
            "recipe",
            "cannot be chosen when adding words: one way serves models of every recipe",
        ));
    }
    with_setup(Some(model), options, observer, |setup| {
        let mut corpus = Corpus::new(text, Some(model), words, setup.run)?;
        corpus.options.recipe = Some(Recipe::Default);
        let map = Mapping::resolve(WordsOptions::DIM, setup)?;
        let trained = drive(
            AddWords {
                model,
                corpus: &mut corpus,
                map,
            },
            setup,
        )?;
        Ok(corpus.complete(trained))
    })
}

/// A corpus that is trained on several times, and is numbered and counted only once.
pub struct Words(Corpus);

impl Words {
    /// Chooses the vocabulary.
    pub fn new(text: Text, words: &WordsOptions, observer: &mut dyn Observer) -> Result<Self> {
        words.validate()?;
        Run::start(Some(1), observer, |run| Corpus::new(text, None, words, run)).map(Self)
    }

    /// A digest of all that the result of [`Self::train`] depends on.
    pub fn fingerprint(&mut self, recipe: Recipe, options: &TrainOptions) -> Fingerprint {
        self.0.options.recipe = Some(recipe);
        let (settings, mut digest) = self.0.identity(None);
        options.add_to(digest.add(format!("{settings:?} {}", options.device).as_bytes()));
        digest
    }

    /// [`train_words`] with this recipe.
    pub fn train(
        &mut self,
        recipe: Recipe,
        options: &TrainOptions,
        observer: &mut dyn Observer,
    ) -> Result<Trained> {
        self.0.options.recipe = Some(recipe);
        with_setup(None, options, observer, |setup| fit(&mut self.0, setup))
    }
}

fn fit(corpus: &mut Corpus, setup: &Setup) -> Result<Trained> {
    let inherited =
        (setup.options.init.as_ref()).and_then(|init| init.training().words()?.options.recipe);
    let recipe = corpus.options.recipe.or(inherited).unwrap_or_default();
    corpus.options.recipe = Some(recipe);
    let trained = match recipe {
        Recipe::Default => match Mapping::resolve(WordsOptions::DIM, setup)? {
            Some(map) => drive(Mapped { corpus, map }, setup),
            None => drive(Similar::new(corpus, setup)?, setup),
        },
        Recipe::Paper => drive(Paper::new(corpus, setup)?, setup),
    };
    Ok(corpus.complete(trained?))
}
