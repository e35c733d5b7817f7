//! Names the regions of an overview after what is common in them, and rare elsewhere.

use std::collections::{BTreeMap, HashMap};

use wasserbed_io::{Cut, Token};
use wasserbed_plot::{Coloring, Overview, Region, Spot};

const WORDS_A_NAME: usize = 3;
/// A word must be this many times as common in its region as on the whole map.
const LEAST_LIFT: f64 = 2.5;
/// A word is left out if it tells less than this share of what the first does.
const LEAST_OF_FIRST: f64 = 0.12;
/// A word in this share of the texts, and telling of no coarse region, is general. It names a
/// finer one only if it is in most of its texts, and in this many.
const GENERAL_SHARE: f64 = 0.015;
const LEAST_GENERAL_TEXTS: usize = 8;
/// Cells count as text from this many words on average.
const LEAST_WORDS: f64 = 2.5;

/// What is known of the items, in their order on the overview.
pub(super) struct Evidence<'a> {
    pub labels: &'a [&'a str],
    /// How well a reader knows each, from 0.
    pub fame: Vec<f64>,
    pub texts: Option<&'a [&'a str]>,
}

pub(super) fn is_text(cells: &[&str]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty()).take(2000);
    let has_letters = |word: &&str| word.contains(char::is_alphabetic);
    let words: usize = filled()
        .map(|cell| cell.split(' ').filter(has_letters).count())
        .sum();
    words > 0 && words as f64 >= LEAST_WORDS * filled().count() as f64
}

impl Evidence<'_> {
    pub fn name_regions(&self, overview: &mut Overview) {
        let mut words = self.texts.map(Words::new);
        if let (Some(words), Some(coarsest)) = (&mut words, overview.levels.first()) {
            words.find_general(
                coarsest
                    .iter()
                    .map(|region| spots_of(region, &overview.spots)),
            );
        }
        let numbered = self
            .labels
            .iter()
            .filter(|label| label.contains(char::is_numeric));
        let are_codes = words.is_some() || 2 * numbered.count() > self.labels.len();
        for (depth, level) in overview.levels.iter_mut().enumerate() {
            let coloring = (overview.coloring.as_ref()).filter(|_| are_codes && depth == 0);
            let class = |region| majority(coloring?, &spots_of(region, &overview.spots));
            let classes: Vec<_> = level.iter().map(class).collect();
            for (region, class) in level.iter_mut().zip(&classes) {
                let spots = spots_of(region, &overview.spots);
                let by_items = || match self.typical(region, &spots) {
                    items if are_codes => format!("around {}", items[0]),
                    items => items.join(" · "),
                };
                // A class can have several regions.
                let is_shared = classes.iter().filter(|&other| other == class).count() > 1;
                let by_class = || match class {
                    Some(class) if is_shared && words.is_none() => {
                        Some(format!("{class} · {}", by_items()))
                    }
                    class => class.clone(),
                };
                region.name = (words.as_ref().and_then(|words| words.telling(&spots)))
                    .or_else(by_class)
                    .unwrap_or_else(by_items);
            }
        }
    }

    /// The labels of well-known items that are wholly in a region, and near its top.
    fn typical(&self, region: &Region, spots: &[Spot]) -> Vec<&str> {
        let square =
            |spot: &Spot| (spot.at[0] - region.at[0]).powi(2) + (spot.at[1] - region.at[1]).powi(2);
        let spread = spots.iter().map(square).sum::<f64>() / spots.len() as f64;
        let mut shares = BTreeMap::<usize, f64>::new();
        for spot in spots {
            let nearness = (1.0 + 0.5 * square(spot) / spread.max(f64::MIN_POSITIVE)).recip();
            *shares.entry(spot.item).or_default() += spot.share * nearness;
        }
        let scores = shares
            .into_iter()
            .map(|(item, share)| (self.labels[item], share * self.fame[item]));
        best(scores.collect(), 0.0)
    }
}

fn spots_of(region: &Region, all: &[Spot]) -> Vec<Spot> {
    region.spots.iter().map(|&at| all[at]).collect()
}

/// The class of at least half of a region, or else the two that make up that much.
fn majority(coloring: &Coloring, spots: &[Spot]) -> Option<String> {
    let (mut masses, half) = (
        BTreeMap::<&str, f64>::new(),
        spots.iter().map(|spot| spot.share / 2.0).sum(),
    );
    for spot in spots {
        coloring
            .category(spot.item)
            .inspect(|class| *masses.entry(class).or_default() += spot.share);
    }
    let mut masses = Vec::from_iter(masses);
    masses.sort_by(|a, b| b.1.total_cmp(&a.1));
    let count = (1..=2)
        .find(|&count| masses.iter().take(count).map(|class| class.1).sum::<f64>() >= half)?;
    let classes = Vec::from_iter(masses.iter().take(count).map(|class| class.0)).join(" & ");
    Some(match coloring.name() {
        _ if classes.contains(char::is_alphabetic) => classes,
        unnamed if unnamed.starts_with("column ") => format!("class {classes}"),
        name => format!("{name} {classes}"),
    })
}

/// The highest few, without a word that only lengthens or shortens an earlier one.
fn best(mut scores: Vec<(&str, f64)>, least_of_first: f64) -> Vec<&str> {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut chosen: Vec<&str> = Vec::new();
    for &(word, score) in &scores {
        if chosen.len() == WORDS_A_NAME || score < least_of_first * scores[0].1 {
            break;
        }
        if !chosen
            .iter()
            .any(|other| other.starts_with(word) || word.starts_with(other))
        {
            chosen.push(word);
        }
    }
    chosen
}

/// The distinct words of each item's text.
struct Words {
    /// Each with the number of items that have it.
    all: Vec<(String, f64)>,
    of_items: Vec<Vec<usize>>,
    /// See [`GENERAL_SHARE`].
    is_general: Vec<bool>,
}

impl Words {
    fn new(texts: &[&str]) -> Self {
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
        Self {
            is_general: vec![false; all.len()],
            all,
            of_items,
        }
    }

    /// In a small region, a function word can stand out by chance.
    fn find_general(&mut self, regions: impl Iterator<Item = Vec<Spot>>) {
        let common = GENERAL_SHARE * self.of_items.len() as f64;
        let mut is_general: Vec<bool> = self.all.iter().map(|word| word.1 >= common).collect();
        for spots in regions {
            self.scores(&spots)
                .for_each(|(word, _)| is_general[word] = false);
        }
        self.is_general = is_general;
    }

    /// What each word that stands out adds to the divergence of a region's text from the whole map's.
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

    fn telling(&self, spots: &[Spot]) -> Option<String> {
        let scores = self
            .scores(spots)
            .map(|(word, score)| (&*self.all[word].0, score));
        let words = best(scores.collect(), LEAST_OF_FIRST);
        (!words.is_empty()).then(|| words.join(" · "))
    }
}
