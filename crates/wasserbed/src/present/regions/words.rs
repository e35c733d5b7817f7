//! The words that are common in a region's texts, and rare in the others.

use foldhash::{HashMap, HashSet};
use wasserbed_io::{Cut, Token, has_unspaced_script};

use super::terms::{TERMS_A_NAME, are_variants};

/// Cells are text from this many words on average, and prose if this share of those are stop words.
const LEAST_WORDS: f64 = 2.5;
const PROSE: f64 = 0.05;
/// This many cells decide that.
const SAMPLE: usize = 500;
/// A word must be this many times as common in its region as elsewhere, with a log-likelihood ratio of
/// at least [`LEAST_SURPRISE`].
const LEAST_RATIO: f64 = 3.0;
const LEAST_SURPRISE: f64 = 7.0;
/// A name is chosen among this many words, by this many of the region's texts.
const CANDIDATES: usize = 30;
const MOST_TEXTS: usize = 2000;
/// A text counts this much less for each word of the name that it has, so that the next covers others.
const COVERED: f64 = 0.3;
/// A word is left out of a name if its score is below this share of the first's.
const LEAST_OF_FIRST: f64 = 0.1;

/// A name covers its region if this share of the texts have one of its words.
const LEAST_COVERED: f64 = 0.35;

/// NLTK's English list lacks these.
const MORE_ENGLISH: &str = "also although among another could either even ever every however many may might much \
    must often perhaps rather shall since still though thus upon us use used uses using via vs whether within without would yet";

fn each_word(text: &str, mut take: impl FnMut(&str)) {
    Cut::Words.tokenize(text, true, |token| match token {
        Token::Word(word) if word.contains(char::is_alphabetic) => take(word),
        _ => {}
    });
}

fn sample<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let sample = cells.iter().step_by(cells.len().div_ceil(SAMPLE).max(1));
    sample.copied().filter(|cell| !cell.is_empty())
}

/// The stop words of the language that has most of the words of `cells`, and the share that it has.
pub(super) fn stop_words<'a>(cells: impl Iterator<Item = &'a str>) -> (HashSet<&'static str>, f64) {
    let mut counts = HashMap::<String, f64>::default();
    cells.for_each(|cell| each_word(cell, |word| *counts.entry(word.into()).or_default() += 1.0));
    let all = counts.values().sum::<f64>().max(1.0);
    // That list has many ordinary English words.
    let languages = stop_words::available_languages()
        .iter()
        .filter(|&&it| it != "hinglish");
    let lists = languages.map(|language| {
        let more = MORE_ENGLISH.split(' ').filter(|_| *language == "en");
        let list = HashSet::from_iter(stop_words::get(language).iter().copied().chain(more));
        let share = list
            .iter()
            .filter_map(|&word| counts.get(word))
            .sum::<f64>()
            / all;
        (list, share)
    });
    lists.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

/// The first of `columns` that is prose in its first `founders` cells, or else the first that is text.
pub(super) fn text<'c, 'a>(columns: &'c [Vec<&'a str>], founders: usize) -> Option<&'c [&'a str]> {
    let words = |cell: &str| match has_unspaced_script(cell) {
        true => cell.chars().count() / 2,
        false => cell
            .split(' ')
            .filter(|it| it.contains(char::is_alphabetic))
            .count(),
    };
    let is_text = |cells: &&Vec<&str>| {
        let sample = || sample(&cells[..founders]);
        sample().map(words).sum::<usize>() as f64 >= LEAST_WORDS * sample().count().max(1) as f64
    };
    let mut texts = columns.iter().filter(is_text);
    let prose = texts
        .clone()
        .find(|cells| stop_words(sample(&cells[..founders])).1 >= PROSE);
    prose.or_else(|| texts.next()).map(Vec::as_slice)
}

pub(super) struct Words {
    all: Vec<String>,
    /// The distinct words of each item, in order.
    of_items: Vec<Vec<u32>>,
    /// For each region, the rank of each word that marks it.
    ranks: Vec<HashMap<u32, usize>>,
    /// Its name, and the share of its texts that have a word of that.
    names: Vec<(Vec<u32>, f64)>,
}

impl Words {
    /// `members` has the items of each region, among the first `founders`.
    pub fn new(texts: &[&str], founders: usize, members: &[Vec<u32>]) -> Self {
        let (stop_words, _) = stop_words(sample(&texts[..founders]));
        let (mut all, mut numbers) = (Vec::new(), HashMap::<String, u32>::default());
        let of_item = |text: &&str| {
            let mut own = Vec::new();
            each_word(text, |word| match numbers.get(word) {
                Some(&number) => own.push(number),
                None if word.len() < 2 || stop_words.contains(word) => {}
                None => {
                    own.push(all.len() as u32);
                    numbers.insert(word.into(), all.len() as u32);
                    all.push(word.to_owned());
                }
            });
            own.sort_unstable();
            own.dedup();
            own
        };
        let of_items = Vec::from_iter(texts.iter().map(of_item));
        let mut counts = vec![0.0; all.len()];
        (of_items[..founders].iter().flatten()).for_each(|&word| counts[word as usize] += 1.0);
        let mut words = Self {
            all,
            of_items,
            ranks: Vec::new(),
            names: Vec::new(),
        };
        for members in members {
            let marks = words.marks(members, &counts, founders as f64);
            words
                .names
                .push(words.covering(&marks[..CANDIDATES.min(marks.len())], members));
            words
                .ranks
                .push(marks.iter().map(|mark| mark.0).zip(0..).collect());
        }
        words
    }

    /// `(word, ln lift)` for the words that stand out, by texts × ln lift. The lift is a word's share of
    /// the region's texts over its share of all `n`, of which `counts` have it.
    fn marks(&self, members: &[u32], counts: &[f64], n: f64) -> Vec<(u32, f64)> {
        let mut own = HashMap::<u32, f64>::default();
        let words = members.iter().flat_map(|&row| &self.of_items[row as usize]);
        words.for_each(|&word| *own.entry(word).or_default() += 1.0);
        let m = members.len() as f64;
        // The log-likelihood of k in n, at their own rate.
        let fit = |k: f64, n: f64| {
            [k, n - k]
                .map(|k| if k > 0.0 { k * (k / n).ln() } else { 0.0 })
                .iter()
                .sum::<f64>()
        };
        let mark = |(&word, &inside): (&u32, &f64)| {
            let all = counts[word as usize];
            let stands_out = inside > 2.0
                && inside * (n - m) >= LEAST_RATIO * (all - inside) * m
                && fit(inside, m) + fit(all - inside, n - m) - fit(all, n) >= LEAST_SURPRISE;
            stands_out.then(|| (word, (inside / m / (all / n)).ln()))
        };
        let mut marks = Vec::from_iter(own.iter().filter_map(mark));
        let score = |mark: &(u32, f64)| own[&mark.0] * mark.1;
        marks.sort_by(|a, b| score(b).total_cmp(&score(a)).then(a.0.cmp(&b.0)));
        marks
    }

    /// A few of `marks` that between them are in many of the texts of `members`, and the share of those.
    fn covering(&self, marks: &[(u32, f64)], members: &[u32]) -> (Vec<u32>, f64) {
        let texts = members
            .iter()
            .step_by(members.len().div_ceil(MOST_TEXTS).max(1));
        let mut texts = Vec::from_iter(texts.map(|&row| (&self.of_items[row as usize], 1.0)));
        let (mut name, mut least) = (Vec::<u32>::new(), 0.0);
        while name.len() < TERMS_A_NAME {
            let spelt = |word: u32| &self.all[word as usize];
            let new = marks.iter().filter(|it| {
                !name
                    .iter()
                    .any(|&word| are_variants(spelt(word), spelt(it.0)))
            });
            let scored = new.map(|&(word, weight)| {
                let having = texts
                    .iter()
                    .filter(|text| text.0.binary_search(&word).is_ok());
                (word, weight * having.map(|text| text.1).sum::<f64>())
            });
            let best = scored.rev().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((word, score)) = best.filter(|best| best.1 >= least) else {
                break;
            };
            least = f64::max(least, LEAST_OF_FIRST * COVERED * score);
            name.push(word);
            let having = texts
                .iter_mut()
                .filter(|text| text.0.binary_search(&word).is_ok());
            having.for_each(|text| text.1 *= COVERED);
        }
        let covered = texts.iter().filter(|text| text.1 < 1.0).count();
        (name, covered as f64 / texts.len() as f64)
    }

    /// The words of a region's name, and whether they cover it.
    pub fn name(&self, id: usize) -> (Vec<&str>, bool) {
        let (words, covered) = &self.names[id];
        let words = words.iter().map(|&word| &*self.all[word as usize]);
        (words.collect(), *covered >= LEAST_COVERED)
    }

    /// Those of an item's words that mark a region, the most telling first.
    pub fn shared(&self, row: usize, id: usize) -> impl Iterator<Item = &str> {
        let ranked = self.of_items[row]
            .iter()
            .filter_map(|word| Some((self.ranks[id].get(word)?, *word)));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_unstable();
        ranked
            .into_iter()
            .map(|(_, word)| &*self.all[word as usize])
    }
}
