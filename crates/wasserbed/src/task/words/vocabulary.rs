//! Which words get a cloud, and the corpus in their row numbers.

use foldhash::HashMap;
use rand::Rng;
use wasserbed_stats::BREAK;

use super::spool::Spool;
use super::text::{Text, Word};
use crate::base::error::option;
use crate::base::random::Random;
use crate::base::run::Run;
use crate::model::WordsOptions;
use crate::train::Fingerprint;
use crate::{Diagnostic, Error, Model, Remedy, Result};

pub(super) struct Vocabulary {
    /// The words of an existing model in its order, then the others by falling count.
    pub labels: Vec<String>,
    /// How often each occurs in this corpus.
    pub counts: Vec<u64>,
    /// The corpus as rows and [`BREAK`]s, without the words that have no row.
    pub corpus: Spool,
    pub fingerprint: Fingerprint,
}

impl Vocabulary {
    /// With an `existing` model, the options' limits are on the words that it lacks.
    pub fn new(
        text: Text,
        existing: Option<&Model>,
        options: &WordsOptions,
        run: &Run,
    ) -> Result<Self> {
        let Text {
            mut words,
            mut spool,
            forgotten_up_to,
            ..
        } = text;
        if words.is_empty() {
            return Err(Error::data("the corpus is empty: it has no words"));
        }
        if forgotten_up_to > 0 {
            let most = Text::MOST_DISTINCT;
            run.warn(format!("over {most} distinct words: those seen up to {forgotten_up_to} times were dropped on the way"));
        }
        let known = existing.into_iter().flat_map(|model| model.labels().iter());
        let mut rows: Vec<_> = known
            .map(|label| (label.to_owned(), words.remove(label)))
            .collect();
        // Tokens are in normal form C, and a model's labels may not be.
        for (label, word) in rows.iter_mut().filter(|row| row.1.is_none()) {
            *word = words.remove(&*wasserbed_io::normal_form(label));
        }
        let distinct = words.len();
        let chosen = choose(words, existing.is_some(), options)?;
        if chosen.len() < distinct {
            let text = format!(
                "the vocabulary takes {} of {distinct} distinct words",
                chosen.len()
            );
            let remedy = Remedy::new(
                "{} and {} decide which",
                ["min_count", "max_vocab"].map(option),
            );
            run.report(Diagnostic::note(text).with(remedy));
        }
        rows.extend(
            chosen
                .into_iter()
                .map(|(label, word)| (label.into(), Some(word))),
        );

        let numbered = (0..)
            .zip(&rows)
            .filter_map(|(row, (_, word))| Some(((*word)?.number, row)));
        let row_of: HashMap<u32, u32> = numbered.chain([(BREAK, BREAK)]).collect();
        let (labels, counts): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .map(|(label, word)| (label, word.map_or(0, |word| word.count)))
            .unzip();
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_labels(labels.iter().map(String::as_str));
        let (mut corpus, mut previous, mut has_pair) = (Spool::new()?, BREAK, false);
        spool.scan(|numbers, done| {
            let mut rows = Vec::with_capacity(numbers.len());
            for &row in numbers.iter().filter_map(|number| row_of.get(number)) {
                has_pair |= row != previous && row.max(previous) != BREAK;
                if (row, previous) != (BREAK, BREAK) {
                    rows.push(row);
                }
                previous = row;
            }
            fingerprint.add(&rows);
            rows.into_iter().try_for_each(|row| corpus.push(row))?;
            run.progress("numbering words", done)
        })?;
        if !has_pair {
            return Err(Error::data(format!(
                "no two different words that occur {} times or more share a sentence; a line's end is a sentence's end",
                options.min_count
            )));
        }
        Ok(Self {
            labels,
            counts,
            corpus,
            fingerprint,
        })
    }
}

fn choose(
    words: HashMap<Box<str>, Word>,
    adding: bool,
    options: &WordsOptions,
) -> Result<Vec<(Box<str>, Word)>> {
    let min_count = options.min_count;
    let Some(most) = words.values().map(|word| word.count).max() else {
        return Err(Error::data(
            "the model already has every word of the text, so there is nothing to add",
        ));
    };
    if most < min_count {
        let word = if adding { "new word" } else { "word" };
        return Err(Error::data(format!(
            "no {word} occurs {min_count} times, and the highest count is {most}"
        ))
        .advise("lower {} or give more text", [option("min_count")]));
    }
    let mut chosen: Vec<_> = words
        .into_iter()
        .filter(|(_, word)| word.count >= min_count)
        .collect();
    chosen.sort_unstable_by(|a, b| b.1.count.cmp(&a.1.count).then_with(|| a.0.cmp(&b.0)));
    chosen.truncate(options.max_vocab.unwrap_or(usize::MAX));
    Ok(chosen)
}

/// Thins out frequent words: one whose share of the corpus is `f` stays with chance `√(sample / f)`.
pub(super) struct Subsampling {
    chances: Vec<f32>,
}

impl Subsampling {
    /// The default threshold is at least this count, so that a small corpus keeps its words.
    const LEAST_THRESHOLD: f64 = 100.0;

    /// `sample` is the user's choice, of which 0 keeps everything.
    pub fn new(counts: &[u64], sample: Option<f64>, default: f64) -> Self {
        let total = counts.iter().sum::<u64>() as f64;
        let threshold = match sample {
            Some(0.0) => total,
            Some(sample) => sample * total,
            None => (default * total).max(Self::LEAST_THRESHOLD),
        };
        let chance = |&count: &u64| (threshold / count as f64).sqrt().min(1.0) as f32;
        Self {
            chances: counts.iter().map(chance).collect(),
        }
    }

    /// How many words are expected to stay.
    pub fn kept(&self, counts: &[u64]) -> f64 {
        counts
            .iter()
            .zip(&self.chances)
            .map(|(&count, &chance)| count as f64 * f64::from(chance))
            .sum()
    }

    /// The same for each word.
    pub fn each_kept(&self, counts: &[u64]) -> Vec<usize> {
        let each = counts.iter().zip(&self.chances);
        each.map(|(&count, &chance)| (count as f32 * chance) as usize)
            .collect()
    }

    pub fn thin(&self, rows: &mut Vec<u32>, random: &mut Random) {
        rows.retain(|&row| row == BREAK || random.random::<f32>() < self.chances[row as usize]);
    }
}
