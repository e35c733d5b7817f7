//! The words that are common in a region's texts, and rare in the others.

use foldhash::HashMap;
use wasserbed_io::has_unspaced_script;

use super::terms::{TERMS_A_NAME, are_variants};
use crate::base::terms::{Bag, Bags, PROSE, content_words, sample, stop_words};
use crate::{Result, Run};

/// Cells are text from this many words on average.
const LEAST_WORDS: f64 = 2.5;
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

/// A name covers its region if this share of the texts have one of its words. A region that is more of the map
/// needs as much, since it may be only what was left over.
const LEAST_COVERED: f64 = 0.35;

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
    /// Its name, and whether that covers it.
    names: Vec<(Vec<u32>, bool)>,
}

impl Words {
    /// `members` has the items of each region, among the first `founders`.
    pub fn new(
        texts: &[impl AsRef<str> + Sync],
        founders: usize,
        members: &[Vec<u32>],
    ) -> Result<Self> {
        let bags = Run::start(None, &mut (), |_| Ok(Bags::new(texts)))?;
        let is_content = content_words(bags.words.iter().map(String::as_str), &texts[..founders]);
        let content = |bag: Bag| {
            let words = bag.into_iter().map(|entry| entry.0);
            Vec::from_iter(words.filter(|&word| is_content[word as usize]))
        };
        let (all, of_items) = (
            bags.words,
            Vec::from_iter(bags.of_texts.into_iter().map(content)),
        );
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
            let (name, covered) = words.covering(&marks[..CANDIDATES.min(marks.len())], members);
            let least = LEAST_COVERED.max(members.len() as f64 / founders as f64);
            words.names.push((name, covered >= least));
            words
                .ranks
                .push(marks.iter().map(|mark| mark.0).zip(0..).collect());
        }
        Ok(words)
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
        let (words, do_cover) = &self.names[id];
        let words = words.iter().map(|&word| &*self.all[word as usize]);
        (words.collect(), *do_cover)
    }

    /// Those of some items' words that mark a region, the most telling first.
    pub fn shared(&self, rows: &[usize], id: usize) -> impl Iterator<Item = &str> + use<'_> {
        let ranked = (rows.iter().flat_map(|&row| &self.of_items[row]))
            .filter_map(|word| Some((self.ranks[id].get(word)?, *word)));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_unstable();
        ranked
            .into_iter()
            .map(|(_, word)| &*self.all[word as usize])
    }
}
