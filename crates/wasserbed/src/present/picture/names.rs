//! Names the regions of an overview after what is common in them, and rare elsewhere.

use std::collections::{BTreeMap, HashMap};
use std::iter::once;

use wasserbed_io::{Cut, Token};
use wasserbed_plot::{Coloring, Contents, Point, Region, Spot};

const WORDS_A_NAME: usize = 3;
/// A word must be this many times as common in its region as on the whole map.
const LEAST_LIFT: f64 = 2.5;
/// A word is left out if its score is below this share of the best.
const LEAST_OF_FIRST: f64 = 0.12;
/// A word is general if it is in this share of all texts and stands out in no coarsest region. It
/// names a finer region only if it is in over half of its mass, and in this many of its texts.
const GENERAL_SHARE: f64 = 0.015;
const LEAST_GENERAL_TEXTS: usize = 8;
/// Cells count as text from this many words on average.
const LEAST_WORDS: f64 = 2.5;

fn is_text(cells: &[&str]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty()).take(2000);
    let has_letters = |word: &&str| word.contains(char::is_alphabetic);
    let words = filled()
        .flat_map(|cell| cell.split(' '))
        .filter(has_letters)
        .count();
    words > 0 && words as f64 >= LEAST_WORDS * filled().count() as f64
}

/// `labels` and `weights` are those of the overview's items. A heavier item is likelier to be named.
pub(super) fn name_regions(contents: &mut Contents, labels: &[&str], weights: &[f64]) {
    let overview = &mut contents.overview;
    let columns = contents.columns.iter().map(|column| &column.cells[..]);
    let texts = once(labels).chain(columns).find(|cells| is_text(cells));
    let coarsest = overview.levels.iter().take(1).flatten();
    let coarsest = coarsest.map(|region| spots_of(region, &overview.spots));
    let words = texts.map(|texts| WordIndex::new(texts, coarsest));
    let numbered = labels.iter().filter(|it| it.contains(char::is_numeric));
    // Labels beside text, or mostly with digits, are ids, which make poor names.
    let are_ids = words.is_some() || 2 * numbered.count() > labels.len();
    for (depth, level) in overview.levels.iter_mut().enumerate() {
        let coloring = (overview.coloring.as_ref()).filter(|_| are_ids && depth == 0);
        let class = |region| majority(coloring?, &spots_of(region, &overview.spots));
        let classes: Vec<_> = level.iter().map(class).collect();
        for (region, class) in level.iter_mut().zip(&classes) {
            let spots = spots_of(region, &overview.spots);
            let by_items = || match typical(region.at, &spots, labels, weights) {
                items if are_ids => format!("around {}", items[0]),
                items => items.join(" · "),
            };
            // A class can have several regions.
            let is_shared = classes.iter().filter(|&other| other == class).count() > 1;
            region.name = match (words.as_ref().and_then(|words| words.name(&spots)), class) {
                (Some(name), _) => name,
                (None, None) => by_items(),
                (None, Some(class)) if is_shared && words.is_none() => {
                    format!("{class} · {}", by_items())
                }
                (None, Some(class)) => class.clone(),
            };
        }
    }
}

/// The labels of the items with the highest weight · Σ share / (1 + d² / 2 mean(d²)), where the sum is
/// over an item's spots in a region, and d is a spot's distance from its mode.
fn typical<'a>([x, y]: Point, spots: &[Spot], labels: &[&'a str], weights: &[f64]) -> Vec<&'a str> {
    let square = |spot: &Spot| (spot.at[0] - x).powi(2) + (spot.at[1] - y).powi(2);
    let spread = spots.iter().map(square).sum::<f64>() / spots.len() as f64;
    let mut shares = BTreeMap::<usize, f64>::new();
    for spot in spots {
        let nearness = (1.0 + 0.5 * square(spot) / spread.max(f64::MIN_POSITIVE)).recip();
        *shares.entry(spot.item).or_default() += spot.share * nearness;
    }
    let score = |(item, share): (usize, f64)| (labels[item], share * weights[item]);
    best(shares.into_iter().map(score).collect(), 0.0)
}

fn spots_of(region: &Region, all: &[Spot]) -> Vec<Spot> {
    region.spots.iter().map(|&at| all[at]).collect()
}

/// The class of at least half of a region, or else the two that make up that much.
fn majority(coloring: &Coloring, spots: &[Spot]) -> Option<String> {
    let half = spots.iter().map(|spot| spot.share / 2.0).sum();
    let mut masses = BTreeMap::<&str, f64>::new();
    for spot in spots {
        if let Some(class) = coloring.category(spot.item) {
            *masses.entry(class).or_default() += spot.share;
        }
    }
    let mut masses = Vec::from_iter(masses);
    masses.sort_by(|a, b| b.1.total_cmp(&a.1));
    let count = (1..=2)
        .find(|&count| masses.iter().take(count).map(|class| class.1).sum::<f64>() >= half)?;
    let classes = Vec::from_iter(masses.iter().take(count).map(|class| class.0)).join(" & ");
    Some(match &coloring.name {
        _ if classes.contains(char::is_alphabetic) => classes,
        unnamed if unnamed.starts_with("column ") => format!("class {classes}"),
        name => format!("{name} {classes}"),
    })
}

/// The highest few, of which none is a prefix of another.
fn best(mut scores: Vec<(&str, f64)>, least_of_first: f64) -> Vec<&str> {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut chosen: Vec<&str> = Vec::new();
    for &(word, score) in &scores {
        if chosen.len() == WORDS_A_NAME || score < least_of_first * scores[0].1 {
            break;
        }
        let is_variant = |other: &&str| other.starts_with(word) || word.starts_with(other);
        if !chosen.iter().any(is_variant) {
            chosen.push(word);
        }
    }
    chosen
}

/// The distinct words of each item's text.
struct WordIndex {
    /// Each with the number of items that have it.
    all: Vec<(String, f64)>,
    of_items: Vec<Vec<usize>>,
    /// See [`GENERAL_SHARE`].
    is_general: Vec<bool>,
}

impl WordIndex {
    fn new(texts: &[&str], coarsest: impl Iterator<Item = Vec<Spot>>) -> Self {
        let (mut all, mut numbers) = (Vec::<(String, f64)>::new(), HashMap::<String, usize>::new());
        let of_item = |text: &&str| {
            let mut own = Vec::new();
            Cut::Words.tokenize(text, true, |token| match token {
                Token::Word(word) if word.len() > 1 && word.contains(char::is_alphabetic) => {
                    own.push(*numbers.entry(word.into()).or_insert_with(|| {
                        all.push((word.into(), 0.0));
                        all.len() - 1
                    }));
                }
                _ => {}
            });
            own.sort_unstable();
            own.dedup();
            own.iter().for_each(|&word| all[word].1 += 1.0);
            own
        };
        let of_items = texts.iter().map(of_item).collect();
        let common = GENERAL_SHARE * texts.len() as f64;
        let mut is_general: Vec<bool> = all.iter().map(|word| word.1 >= common).collect();
        let index = Self {
            is_general: vec![false; all.len()],
            all,
            of_items,
        };
        // In a small region a stop word can stand out by chance, so the coarsest ones decide.
        for spots in coarsest {
            (index.scores(&spots)).for_each(|(word, _)| is_general[word] = false);
        }
        Self {
            is_general,
            ..index
        }
    }

    /// mass · ln(lift) of each word that stands out, where the lift is its share of the region's texts
    /// over its share of all texts.
    fn scores(&self, spots: &[Spot]) -> impl Iterator<Item = (usize, f64)> {
        let mut masses = BTreeMap::<usize, (f64, usize)>::new();
        for spot in spots {
            for &word in &self.of_items[spot.item] {
                let (mass, texts) = masses.entry(word).or_default();
                (*mass, *texts) = (*mass + spot.share, *texts + 1);
            }
        }
        let whole: f64 = spots.iter().map(|spot| spot.share).sum();
        let highest = self.of_items.len() as f64 / whole;
        masses.into_iter().filter_map(move |(word, (mass, texts))| {
            let lift = highest * mass / self.all[word].1;
            let is_sure = match self.is_general[word] {
                true => texts >= LEAST_GENERAL_TEXTS && 2.0 * mass > whole,
                false => texts > 1,
            };
            (is_sure && lift >= LEAST_LIFT.min(highest.sqrt())).then(|| (word, mass * lift.ln()))
        })
    }

    fn name(&self, spots: &[Spot]) -> Option<String> {
        let spelt = |(word, score): (usize, f64)| (&*self.all[word].0, score);
        let words = best(self.scores(spots).map(spelt).collect(), LEAST_OF_FIRST);
        (!words.is_empty()).then(|| words.join(" · "))
    }
}
