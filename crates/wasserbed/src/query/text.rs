//! New clouds from a model's own: the average of some items, and a text, which is the union of its
//! words' clouds with more mass on the rarer words.

use foldhash::HashMap;
use wasserbed_ot::{Batch, Request, transport};

use super::barycenter::average;
use super::words::{no_known_word, tokenize, warn_about};
use crate::model::spelling;
use crate::{Error, Hit, Model, Observer, Result};

/// A word of frequency f weighs a / (a + f), where this is a (Arora et al. 2017).
const SMOOTHING: f32 = 5e-4;
/// The points of a cloud have equal masses, so the heaviest word's are repeated this often.
const MOST_COPIES: usize = 4;
const MOST_POINTS: usize = 1024;
/// An unseen word is the average of the `RELATIVES` that are spelt most like it, out of `CANDIDATES`.
const RELATIVES: usize = 6;
const CANDIDATES: usize = 64;
/// It is unknown unless a candidate has this [`spelling::dice`].
const LEAST_DICE: f32 = 0.2;

/// The cloud of a query is that of this many documents.
const DOCUMENTS: usize = 5;

/// The cloud of a text.
#[derive(Clone, Debug, Default)]
pub struct TextCloud {
    text: String,
    /// `[any points, dim]`, all of equal mass: the cloud of each of `words`, and then further copies
    /// of the heavier ones.
    pub points: Vec<f32>,
    /// The words that have mass, each once, with their shares of it.
    pub words: Vec<(String, f64)>,
    /// The words that the model lacks, and whose clouds come from their spelling.
    pub spelt: Vec<String>,
    /// The words that the model lacks or has not placed, and that were left out.
    pub unknown: Vec<String>,
    /// The lightest words of a long text, which were left out.
    pub excess: Vec<String>,
}

impl TextCloud {
    /// [`Model::embed`] of each text, with warnings of the words that were guessed or left out.
    pub fn of_each(
        model: &Model,
        texts: &[impl AsRef<str>],
        observer: &mut dyn Observer,
    ) -> Result<Vec<Self>> {
        let clouds = texts.iter().map(|text| model.embed(text.as_ref()));
        let clouds = clouds.collect::<Result<Vec<_>>>()?;
        let mut warn = |what: &str, words: fn(&Self) -> &[String]| {
            let words = Vec::from_iter(clouds.iter().flat_map(words));
            warn_about(observer, what, &words);
        };
        let spelt = "words that the model lacks, placed by their spelling";
        warn(spelt, |text| &text.spelt);
        warn("words that the model lacks, left out", |text| &text.unknown);
        warn("words left out of a long text", |text| &text.excess);
        Ok(clouds)
    }

    /// The converged distance to another text of the same model.
    pub fn distance(&self, other: &Self, model: &Model) -> Result<f64> {
        // In a fixed order, so that d(a, b) = d(b, a) exactly.
        if other.text < self.text {
            return other.distance(self, model);
        }
        if let ([(a, _)], [(b, _)]) = (&self.words[..], &other.words[..])
            && [a, b].iter().all(|it| model.labels().find(it).is_some())
        {
            return model.distance(a, b);
        }
        let [(x, a), (y, b)] = [self, other].map(|cloud| cloud.weighted(model));
        let [a, b] = [a, b].map(|masses| Vec::from_iter(masses.iter().map(|&mass| mass as f32)));
        let mut shape = model.geometry().shape();
        (shape.left, shape.right) = (a.len(), b.len());
        let mut batch = Batch::new(shape, x, y);
        (batch.a, batch.b) = (Some(&a[..]), Some(&b[..]));
        let request = Request {
            settings: model.geometry().settings(),
            ..Request::default()
        };
        let solved = transport(batch, &request)?;
        if !solved.converged[0] {
            let cause = "the distance between the texts did not converge";
            return Err(Error::not_finite(cause));
        }
        Ok(model.geometry().scale * f64::from(solved.distance[0]))
    }

    /// The points without copies, and the mass of each.
    pub(crate) fn weighted(&self, model: &Model) -> (&[f32], Vec<f64>) {
        let geometry = model.geometry();
        let each = |word: &(String, f64)| vec![word.1 / geometry.points as f64; geometry.points];
        let points = &self.points[..self.words.len() * geometry.numbers()];
        (points, self.words.iter().flat_map(each).collect())
    }

    /// Sets `points` and `words` from at most `room` words and their clouds, the heaviest first. A
    /// word gets round(most × weight / heaviest) copies, for the largest `most` that fits.
    fn fill(&mut self, mut parts: Vec<(Word, Vec<f32>)>, room: usize) {
        let heaviest = parts[0].0.weight;
        parts.sort_unstable_by_key(|(word, _)| word.order);
        let copies_for = |most: usize| {
            let copies = |word: &Word| (most as f32 * word.weight / heaviest).round() as usize;
            Vec::from_iter(parts.iter().map(|(word, _)| copies(word)))
        };
        let mut choices = (1..=MOST_COPIES).rev().map(copies_for);
        let copies = choices.find(|copies| copies.iter().sum::<usize>() <= room);
        let copies = copies.expect("there is room for one copy of each");
        let total = copies.iter().sum::<usize>() as f64;
        let divisor = (1..=MOST_COPIES).rfind(|by| copies.iter().all(|count| count % by == 0));
        for copy in (0..MOST_COPIES).step_by(divisor.unwrap_or(1)) {
            for ((word, cloud), &count) in parts.iter().zip(&copies).filter(|it| *it.1 > copy) {
                self.points.extend(cloud);
                if copy == 0 {
                    self.words.push((word.label.clone(), count as f64 / total));
                }
            }
        }
    }
}

impl Model {
    /// The [`barycenter`](crate::barycenter) of some items' clouds, `[points, dim]`.
    ///
    /// On a bounded ground the space between two places is no nearer to either, so there the items
    /// share out the points by their weights, and only points that are near each other are averaged.
    pub fn average(&self, items: &[impl AsRef<str>], weights: Option<&[f64]>) -> Result<Vec<f32>> {
        let rows = items.iter().map(|item| self.placed_index(item.as_ref()));
        match rows.collect::<Result<Vec<_>>>()?.as_slice() {
            [] => Err(Error::option("items", "must not be empty")),
            rows => average(self, rows, weights),
        }
    }

    /// The cloud of a phrase, a sentence or a word. A word that the model lacks gets one from its
    /// spelling, and a text that is a label gets that item's own. Of a long text, only the heaviest
    /// words are kept, for at most 1,024 points.
    ///
    /// On a map of documents, it is the clouds of those that a [search](Self::search) finds first.
    pub fn embed(&self, text: &str) -> Result<TextCloud> {
        let room = MOST_POINTS / self.geometry().points;
        let (mut parts, mut cloud) = (Vec::new(), TextCloud::default());
        let words = match self.task() {
            Some("documents") => best_documents(self, text)?,
            _ => weighted_words(self, text),
        };
        for word in words {
            if parts.len() == room {
                cloud.excess.push(word.label);
            } else if let Some(row) = self.labels().find(&word.label) {
                match self.is_placed(row) {
                    true => parts.push((word, self.cloud(row).into())),
                    false => cloud.unknown.push(word.label),
                }
            } else if let Some(points) = from_spelling(self, &word.label)? {
                cloud.spelt.push(word.label.clone());
                parts.push((word, points));
            } else {
                cloud.unknown.push(word.label);
            }
        }
        if parts.is_empty() {
            let mut error = no_known_word(self, "text", text);
            if !self.has_members() {
                error.cause += ", nor any that is spelt like one";
            }
            return Err(error);
        }
        cloud.text = text.into();
        cloud.fill(parts, room);
        Ok(cloud)
    }

    /// The converged distance between the clouds that [`Self::embed`] gives two texts.
    pub fn text_distance(&self, a: &str, b: &str) -> Result<f64> {
        self.embed(a)?.distance(&self.embed(b)?, self)
    }
}

struct Word {
    label: String,
    /// Of its first use in the text.
    order: usize,
    weight: f32,
}

/// The placed documents that match `text` best, with weights of 1, 1/2, 1/3 and so on.
fn best_documents(model: &Model, text: &str) -> Result<Vec<Word>> {
    let hits = model
        .search(text, DOCUMENTS, &mut ())?
        .into_iter()
        .filter(|hit| model.is_placed(hit.row));
    let word = |(order, hit): (usize, Hit)| Word {
        label: hit.item.into(),
        order,
        weight: (order as f32 + 1.0).recip(),
    };
    Ok(hits.enumerate().map(word).collect())
}

/// Each distinct word of a text, the heaviest first. Only a model of words has frequencies; in any
/// other, each use weighs 1.
fn weighted_words(model: &Model, text: &str) -> Vec<Word> {
    let counts = model.training().words().and(model.counts());
    let mut tally = HashMap::<String, (usize, f32)>::default();
    for (word, row) in tokenize(model, text) {
        let frequency = |(counts, row): (&[u64], usize)| counts[row] as f32 / model.total_count();
        let (frequency, next) = (counts.zip(row).map_or(0.0, frequency), tally.len());
        tally.entry(word).or_insert((next, 0.0)).1 += SMOOTHING / (SMOOTHING + frequency);
    }
    let mut words = Vec::from_iter(tally.into_iter().map(|(label, (order, weight))| Word {
        label,
        order,
        weight,
    }));
    words.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight).then(a.order.cmp(&b.order)));
    words
}

/// The average of the items that are spelt like `word`, weighted by n-gram overlap × dice.
fn from_spelling(model: &Model, word: &str) -> Result<Option<Vec<f32>>> {
    if (model.training().words()).is_some_and(|words| !words.options.spelling) {
        return Ok(None);
    }
    let (labels, mut similar_words, mut is_known) = (model.labels(), Vec::new(), false);
    let candidates = labels.spellings().similar_words(word);
    let candidates = candidates.into_iter().filter(|it| model.is_placed(it.0));
    for (row, overlap) in candidates.take(CANDIDATES) {
        let dice = spelling::dice(word, &labels[row]);
        is_known |= dice >= LEAST_DICE;
        similar_words.push((row, f64::from(overlap * dice)));
    }
    similar_words.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (rows, weights): (Vec<_>, Vec<_>) = similar_words.into_iter().take(RELATIVES).unzip();
    (is_known.then(|| average(model, &rows, Some(&weights)))).transpose()
}
