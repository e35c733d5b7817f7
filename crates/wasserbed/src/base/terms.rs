//! Texts as bags of words, and the stop words of their language.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use wasserbed_io::{Cut, Token};

/// This many texts decide the language.
const SAMPLE: usize = 500;
/// Prose has this share of stop words, and this many different ones.
pub(crate) const PROSE: f64 = 0.05;
const LEAST_STOP_WORDS: usize = 5;
const TEXTS_A_TASK: usize = 512;
/// The threshold of [`Bags::differ`].
const DEVIATIONS: f64 = 2.5;

/// NLTK's English list lacks these.
const MORE_ENGLISH: &str = "also although among another could either even ever every however many may might much \
    must often perhaps rather shall since still though thus upon us use used uses using via vs whether within without would yet";

/// In lower case.
pub(crate) fn each_word(text: &str, mut take: impl FnMut(&str)) {
    Cut::Words.tokenize(text, true, |token| {
        if let Token::Word(word) = token {
            take(word)
        }
    });
}

/// Evenly spaced texts, without the empty ones.
pub(crate) fn sample<T: AsRef<str>>(texts: &[T]) -> impl Iterator<Item = &str> {
    let sample = texts.iter().step_by(texts.len().div_ceil(SAMPLE).max(1));
    sample.map(T::as_ref).filter(|text| !text.is_empty())
}

/// The stop words of the language that has most of the words of `texts`, and the share that it has. It is
/// English unless the texts are plainly prose in another, since "war" and "hat" are stop words in German.
pub(crate) fn stop_words<'a>(texts: impl Iterator<Item = &'a str>) -> (HashSet<&'static str>, f64) {
    let mut counts = HashMap::<String, f64>::default();
    texts.for_each(|text| each_word(text, |word| *counts.entry(word.into()).or_default() += 1.0));
    counts.retain(|word, _| word.contains(char::is_alphabetic));
    let all = counts.values().sum::<f64>().max(1.0);
    // That list has many ordinary English words.
    let languages = stop_words::available_languages()
        .iter()
        .filter(|&&it| it != "hinglish");
    let lists = languages.filter_map(|&language| {
        let more = MORE_ENGLISH.split(' ').filter(|_| language == "en");
        let list = HashSet::from_iter(stop_words::get(language).iter().copied().chain(more));
        let found = Vec::from_iter(list.iter().filter_map(|&word| counts.get(word)));
        let share = found.iter().copied().sum::<f64>() / all;
        (language == "en" || (found.len() >= LEAST_STOP_WORDS && share >= PROSE))
            .then_some((list, share))
    });
    lists.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// `(word, count)`, by rising word.
pub(crate) type Bag = Vec<(u32, u32)>;

fn bag(mut words: Vec<u32>) -> Bag {
    words.sort_unstable();
    let runs = words.chunk_by(u32::eq);
    runs.map(|run| (run[0], run.len() as u32)).collect()
}

/// The words of some texts, numbered in the order of their first use.
#[derive(Default)]
pub(crate) struct Bags {
    pub words: Vec<String>,
    numbers: HashMap<String, u32>,
    /// One for each text.
    pub of_texts: Vec<Bag>,
}

impl Bags {
    /// In the current rayon pool.
    pub fn new(texts: &[impl AsRef<str> + Sync]) -> Self {
        let mut all = Self::default();
        for block in texts.chunks(32 * TEXTS_A_TASK) {
            let parts: Vec<_> = block.par_chunks(TEXTS_A_TASK).map(Self::of_few).collect();
            for mut part in parts {
                let numbers = Vec::from_iter(part.words.iter().map(|word| all.number(word)));
                part.of_texts.par_iter_mut().for_each(|bag| {
                    (bag.iter_mut()).for_each(|entry| entry.0 = numbers[entry.0 as usize]);
                    bag.sort_unstable();
                });
                all.of_texts.append(&mut part.of_texts);
            }
        }
        all
    }

    /// Whether two lists of the texts use their words more differently than a random division of those would.
    ///
    /// A word that comes n times, a of them in a list with the share p of all words, adds
    /// (a − np)² / np(1 − p) to χ². By chance that has a mean of 1 and a variance of 2 + (1 − 6p(1 − p)) / np(1 − p).
    pub fn differ(&self, lists: [&[usize]; 2]) -> bool {
        let (mut counts, mut totals) = (BTreeMap::<u32, [f64; 2]>::new(), [0.0; 2]);
        for (side, list) in lists.into_iter().enumerate() {
            for &(word, count) in list.iter().flat_map(|&text| &self.of_texts[text]) {
                counts.entry(word).or_default()[side] += f64::from(count);
                totals[side] += f64::from(count);
            }
        }
        let p = totals[0] / (totals[0] + totals[1]);
        let (mut excess, mut variance, pq) = (0.0, 0.0, p * (1.0 - p));
        for (a, n) in counts
            .into_values()
            .map(|[a, b]| (a, a + b))
            .filter(|it| it.1 > 1.0)
        {
            excess += (a - n * p).powi(2) / (n * pq) - 1.0;
            variance += 2.0 + (1.0 - 6.0 * pq) / (n * pq);
        }
        excess > DEVIATIONS * variance.sqrt()
    }

    fn of_few(texts: &[impl AsRef<str>]) -> Self {
        let mut bags = Self::default();
        for text in texts {
            let mut words = Vec::new();
            each_word(text.as_ref(), |word| words.push(bags.number(word)));
            bags.of_texts.push(bag(words));
        }
        bags
    }

    fn number(&mut self, word: &str) -> u32 {
        self.numbers.get(word).copied().unwrap_or_else(|| {
            self.numbers.insert(word.into(), self.words.len() as u32);
            self.words.push(word.into());
            self.words.len() as u32 - 1
        })
    }
}

/// For each of `words`, whether it may say what a text is about: it is no stop word in the language of
/// `texts`, no number, and no single Latin letter.
pub(crate) fn content_words<'a>(
    words: impl Iterator<Item = &'a str>,
    texts: &[impl AsRef<str>],
) -> Vec<bool> {
    let (stop_words, _) = stop_words(sample(texts));
    words
        .map(|word| {
            word.len() > 1 && word.contains(char::is_alphabetic) && !stop_words.contains(word)
        })
        .collect()
}
