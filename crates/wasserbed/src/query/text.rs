//! Any text as a cloud: the clouds of its words together, in which a rare word has more mass.

use foldhash::HashMap;
use wasserbed_io::{Cut, Token, has_unspaced_script};
use wasserbed_ot::{Batch, Request, Shape, transport};

use crate::model::spelling;
use crate::model::{TaskSettings, Tokens};
use crate::{Error, Model, Result};

/// A word with this share of the corpus weighs half as much as a rare one (Arora et al. 2017).
const HALF_WEIGHT: f32 = 5e-4;
/// The points of a cloud have equal masses, so the heaviest word's are repeated this often.
const MOST_COPIES: usize = 4;
const MOST_POINTS: usize = 1024;
/// An unseen word is the average of this many that are spelt like it.
const RELATIVES: usize = 6;
/// They are chosen from this many.
const CANDIDATES: usize = 64;
/// It is unknown unless one of them has this [`spelling::likeness`].
const LEAST_LIKENESS: f32 = 0.2;

/// The cloud of a text.
#[derive(Clone, Debug)]
pub struct TextCloud {
    /// `[any points, dim]`, all of equal mass: the cloud of each of `words`, and then further copies
    /// of the heavier ones.
    pub points: Vec<f32>,
    /// The words that have mass, each once, with their shares of it.
    pub words: Vec<(String, f64)>,
    /// The words that the model lacks, and whose clouds come from their spelling.
    pub spelt: Vec<String>,
    /// The words that the model lacks, and that were left out.
    pub unknown: Vec<String>,
}

impl TextCloud {
    /// The points without copies, and the mass of each.
    pub(crate) fn weighted(&self, model: &Model) -> (&[f32], Vec<f64>) {
        let geometry = model.geometry();
        let each = |word: &(String, f64)| vec![word.1 / geometry.points as f64; geometry.points];
        let masses = self.words.iter().flat_map(each).collect();
        (
            &self.points[..self.words.len() * geometry.numbers()],
            masses,
        )
    }
}

impl Model {
    /// The cloud of a phrase, a sentence or a word. A word that the model lacks gets one from its
    /// spelling, and a text that is a label gets that item's own. Of a long text, only the weightiest
    /// words are kept, for at most 1,024 points.
    pub fn embed(&self, text: &str) -> Result<TextCloud> {
        let mut tally = HashMap::<String, (usize, f32)>::default();
        for (word, row) in self.words_of(text) {
            let next = tally.len();
            tally.entry(word).or_insert((next, 0.0)).1 += self.weight(row);
        }
        let mut words: Vec<_> = tally.into_iter().collect();
        words.sort_unstable_by(|(_, a), (_, b)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let room = MOST_POINTS / self.geometry().points;
        let (mut parts, mut spelt, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for (word, (order, weight)) in words {
            if parts.len() == room {
                break;
            }
            let cloud = match self.labels().find(&word) {
                Some(row) => Some(self.cloud(row).into()),
                None => self
                    .spelt_like(&word)?
                    .inspect(|_| spelt.push(word.clone())),
            };
            match cloud {
                Some(cloud) => parts.push(Part {
                    order,
                    word,
                    weight,
                    cloud,
                }),
                None => unknown.push(word),
            }
        }
        if parts.is_empty() {
            let start: String = text.chars().take(80).collect();
            return Err(Error::data(format!(
                "the model knows no word of the text {}, nor any that is spelt like one; {}",
                wasserbed_io::quote(&start),
                self.advice_on_unknown(text)
            )));
        }
        let (points, words) = join(parts, room);
        Ok(TextCloud {
            points,
            words,
            spelt,
            unknown,
        })
    }

    /// The converged distance between the clouds that [`Self::embed`] gives two texts.
    pub fn text_distance(&self, a: &str, b: &str) -> Result<f64> {
        // In a fixed order, so that d(a, b) = d(b, a) exactly.
        let (a, b) = (self.embed(a.min(b))?, self.embed(a.max(b))?);
        if let ([(a, _)], [(b, _)]) = (&a.words[..], &b.words[..])
            && [a, b].iter().all(|word| self.labels().find(word).is_some())
        {
            return self.distance(a, b);
        }
        let [(x, a), (y, b)] = [&a, &b].map(|cloud| {
            let (points, masses) = cloud.weighted(self);
            (
                points,
                Vec::from_iter(masses.into_iter().map(|mass| mass as f32)),
            )
        });
        let geometry = self.geometry();
        let shape = Shape {
            left: a.len(),
            right: b.len(),
            dim: geometry.dim,
        };
        let batch = Batch {
            a: Some(&a[..]),
            b: Some(&b[..]),
            ..Batch::new(shape, x, y)
        };
        let request = Request {
            settings: geometry.settings(),
            ..Request::default()
        };
        let solved = transport(batch, &request)?;
        match solved.converged[0] {
            true => Ok(geometry.scale * f64::from(solved.distance[0])),
            false => Err(Error::not_finite(
                "the distance between the texts did not converge",
            )),
        }
    }

    /// Each word of a text, with its row if it has one as written or else in lower case.
    pub(crate) fn words_of(&self, text: &str) -> Vec<(String, Option<usize>)> {
        let find = |word: &str| {
            (self.labels().find(word)).or_else(|| self.labels().find(&word.to_lowercase()))
        };
        // What the model lacks after one cut goes on to the next, if there is one.
        let mut words = vec![(text.to_owned(), find(text.trim()))];
        for cut in self.cuts() {
            for (part, row) in std::mem::take(&mut words) {
                if row.is_some() {
                    words.push((part, row));
                    continue;
                }
                cut.tokenize(&part, false, |token| {
                    if let Token::Word(word) = token {
                        words.push((word.into(), find(word)));
                    }
                });
            }
        }
        let named = |(word, row): (String, Option<usize>)| match row {
            Some(row) => (self.labels()[row].into(), Some(row)),
            None => (word.to_lowercase(), None),
        };
        words.into_iter().map(named).collect()
    }

    /// The cut of the model's corpus or, where that is not known, each that it may have had, the
    /// coarsest first.
    fn cuts(&self) -> Vec<Cut> {
        let recorded = self
            .training()
            .words()
            .map(|words| (words.tokens, words.segmented));
        match recorded {
            Some((Some(Tokens::Words), None)) | None => vec![Cut::SegmentedWords, Cut::Words],
            Some((Some(tokens), segmented)) => vec![tokens.cut(segmented == Some(true))],
            Some((None, _)) => vec![Cut::Spaces, Cut::SegmentedWords, Cut::Words],
        }
    }

    /// What to do about a text of which the model knows no word.
    pub(crate) fn advice_on_unknown(&self, text: &str) -> &'static str {
        match self.cuts()[..] {
            [Cut::SegmentedWords] if has_unspaced_script(text) => {
                "use words that it was trained on, with spaces between them"
            }
            [Cut::Commas] => "use words that it was trained on, with commas between them",
            _ => "use words that it was trained on",
        }
    }

    /// From 0 to 1. Only a corpus says which items are too common to tell much.
    fn weight(&self, row: Option<usize>) -> f32 {
        match (row, self.counts(), &self.training().task) {
            (Some(row), Some(counts), Some(TaskSettings::Words(_))) => {
                HALF_WEIGHT / (HALF_WEIGHT + counts[row] as f32 / self.total_count())
            }
            _ => 1.0,
        }
    }

    fn spelt_like(&self, word: &str) -> Result<Option<Vec<f32>>> {
        if matches!(&self.training().task, Some(TaskSettings::Words(words)) if !words.options.spelling)
        {
            return Ok(None);
        }
        let candidates = self
            .labels()
            .spellings()
            .relatives(word)
            .into_iter()
            .take(CANDIDATES);
        let mut relatives: Vec<_> = candidates
            .map(|(row, overlap)| (row, overlap, spelling::likeness(word, &self.labels()[row])))
            .collect();
        if relatives.iter().all(|relative| relative.2 < LEAST_LIKENESS) {
            return Ok(None);
        }
        let weight = |&(_, overlap, likeness): &(usize, f32, f32)| f64::from(overlap * likeness);
        relatives.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let (rows, weights): (Vec<_>, Vec<_>) = (relatives
            .iter()
            .take(RELATIVES)
            .map(|relative| (relative.0, weight(relative))))
        .unzip();
        self.average_rows(&rows, Some(&weights)).map(Some)
    }
}

/// A word of a text.
struct Part {
    order: usize,
    word: String,
    weight: f32,
    cloud: Vec<f32>,
}

/// The points and the words of a [`TextCloud`], from at most `room` parts, the heaviest first.
fn join(mut parts: Vec<Part>, room: usize) -> (Vec<f32>, Vec<(String, f64)>) {
    let heaviest = parts[0].weight;
    parts.sort_unstable_by_key(|part| part.order);
    let with_most = |most: usize| {
        let copies = |part: &Part| (most as f32 * part.weight / heaviest).round() as usize;
        (most, Vec::from_iter(parts.iter().map(copies)))
    };
    let (most, mut copies) = ((1..=MOST_COPIES).rev().map(with_most))
        .find(|(_, copies)| copies.iter().sum::<usize>() <= room)
        .expect("there is room for one copy of each");
    let common = (1..=most).rfind(|divisor| copies.iter().all(|count| count % divisor == 0));
    copies
        .iter_mut()
        .for_each(|count| *count /= common.unwrap_or(1));
    let with_more_than = |count| {
        parts
            .iter()
            .zip(&copies)
            .filter(move |part| *part.1 > count)
    };
    let points = (0..most)
        .flat_map(with_more_than)
        .flat_map(|(part, _)| part.cloud.clone());
    let total = copies.iter().sum::<usize>() as f64;
    let words = with_more_than(0).map(|(part, &copies)| (part.word.clone(), copies as f64 / total));
    (points.collect(), words.collect())
}
