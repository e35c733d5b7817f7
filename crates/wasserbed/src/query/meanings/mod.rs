//! An item's meanings: the places that it has on a map, and the items that describe each.

mod divider;

use serde::Serialize;

pub(crate) use divider::Divider;

use super::parallel::par_map;
use super::places::effective_count;
use super::words::{no_known_word, tokenize, warn_about};
use crate::base::stop;
use crate::model::senses::WINDOW;
use crate::{Error, Model, Observer, Result, Run};

/// A word is described by this many frequent ones, since rare ones tell a reader little.
pub(crate) const FAMILIAR: usize = 10_000;

/// One of an item's places.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meaning<'a> {
    /// Its number among the item's meanings, from 0 for the largest.
    pub index: usize,
    /// Its share of the item's points.
    pub share: f64,
    /// Those points, as indices into the item's cloud.
    pub points: Vec<usize>,
    /// The other items that are nearest to those points alone, nearest first.
    pub neighbors: Vec<&'a str>,
}

impl Model {
    /// How many items describe a meaning, unless the user asks for another number.
    pub const DESCRIBERS: usize = 8;

    /// An item's places, the largest first, each with the `n` items that describe it best. The model
    /// must be in the plane.
    pub fn meanings(&self, item: &str, n: usize) -> Result<Vec<Meaning<'_>>> {
        Ok(self.meaning_table(&[item], n, Some(1), &mut ())?.remove(0))
    }

    /// [`Self::meanings`] of each of `items`.
    pub fn meaning_table(
        &self,
        items: &[impl AsRef<str>],
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Meaning<'_>>>> {
        let divider = Divider::new(self)?;
        let rows = items.iter().map(|item| self.index(item.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        if !self.is_map() {
            observer
                .warn("this model is in the plane but is no map, so its places may mean little");
        }
        let is_words = self.task() == Some("words") && self.len() > FAMILIAR;
        let familiar = is_words.then(|| self.most_frequent(FAMILIAR));
        let pool = match &familiar {
            Some(rows) => &self.clouds_alone(rows)?,
            None => self,
        };
        let own_row = |row: usize| familiar.as_ref().map_or(row, |rows| rows[row]);
        let describe = |row: usize, (index, points): (usize, Vec<usize>)| {
            let cloud = self.cloud(row).as_chunks::<2>().0;
            let place = Vec::from_iter(points.iter().flat_map(|&point| cloud[point]));
            let nearest = pool.neighbors(&place[..], n.saturating_add(1))?;
            let rows = nearest.iter().map(|near| own_row(near.row));
            let others = rows.filter(|&other| other != row).take(n);
            Ok(Meaning {
                index,
                share: points.len() as f64 / cloud.len() as f64,
                points,
                neighbors: others.map(|other| &self.labels()[other]).collect(),
            })
        };
        Run::start(threads, observer, |run| {
            par_map(run, "describing", &rows, pool.len(), |&row| {
                let places = divider.places(row).into_iter().enumerate();
                places.map(|place| describe(row, place)).collect()
            })
        })
    }

    /// Every item with its effective number of meanings, 1 / Σ share², the highest first. Among
    /// equals, the more frequent comes first.
    pub fn most_divided(&self) -> Result<Vec<(&str, f64)>> {
        let (divider, mut items) = (Divider::new(self)?, Vec::with_capacity(self.len()));
        for row in self.most_frequent(self.len()) {
            stop::check()?;
            items.push((&self.labels()[row], effective_count(&divider.places(row))));
        }
        items.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(items)
    }

    /// The one of an item's [`Self::meanings`] that `context` uses.
    pub fn meaning(&self, item: &str, context: &str, n: usize) -> Result<Meaning<'_>> {
        let index = self.meaning_indices(&[item], context, &mut ())?[0];
        Ok(self.meanings(item, n)?.swap_remove(index))
    }

    /// The index of each item's [`Self::meaning`], which is far quicker to find than its neighbours.
    ///
    /// The ten known words on each side of the item count twice. If the item is the only known word,
    /// the result is its largest meaning.
    pub fn meaning_indices(
        &self,
        items: &[impl AsRef<str>],
        context: &str,
        observer: &mut dyn Observer,
    ) -> Result<Vec<usize>> {
        let (divider, words) = (Divider::new(self)?, known_rows(self, context, observer)?);
        let choose = |item: &str| {
            let (row, count) = (self.index(item)?, words.len());
            let window = |at: usize| &words[at.saturating_sub(WINDOW)..count.min(at + WINDOW + 1)];
            let others = (0..count).filter(|&at| words[at] != row);
            let (near, far): (Vec<_>, Vec<_>) = others.partition(|&at| window(at).contains(&row));
            let context = near.iter().chain(&near).chain(&far).map(|&at| words[at]);
            Ok(divider.choose(row, &Vec::from_iter(context)).unwrap_or(0))
        };
        items.iter().map(|item| choose(item.as_ref())).collect()
    }

    /// The items of a text that have several meanings, in order and each once.
    pub fn divided_in(&self, text: &str) -> Result<Vec<&str>> {
        let (divider, mut seen) = (Divider::new(self)?, foldhash::HashSet::default());
        let rows = known_rows(self, text, &mut ())?.into_iter();
        let divided = rows.filter(|&row| seen.insert(row) && divider.places(row).len() > 1);
        Ok(divided.map(|row| &self.labels()[row]).collect())
    }
}

fn known_rows(model: &Model, context: &str, observer: &mut dyn Observer) -> Result<Vec<usize>> {
    let words = tokenize(model, context);
    let rows = Vec::from_iter(words.iter().filter_map(|word| word.1));
    if rows.is_empty() {
        return Err(no_known_word(model, "context", context));
    }
    let unknown = words.iter().filter(|word| word.1.is_none());
    let unknown = Vec::from_iter(unknown.map(|word| &word.0));
    warn_about(observer, "words that the model lacks, left out", &unknown);
    Ok(rows)
}
