//! An item's meanings: the places that it has on a map, and the items that describe each.

mod context;

use serde::Serialize;

use crate::base::error::train_map;
use crate::base::run::Run;
use crate::model::Senses;
use crate::query::places::{self, chains};
use crate::query::search::each;
use crate::{Error, Model, Observer, Result};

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

/// Tells which points of an item belong together.
pub(crate) struct Divider<'m> {
    model: &'m Model,
    senses: Option<&'m Senses>,
    step: f32,
}

impl<'m> Divider<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        let dim = model.geometry().dim;
        if dim != 2 {
            let cause = format!(
                "meanings are places on a map, and this model's points have {dim} dimensions"
            );
            return Err(Error::data(cause).with(train_map()));
        }
        let senses = model.senses.as_deref();
        let step = if senses.is_some() {
            0.0
        } else {
            places::meaning_step(model)
        };
        Ok(Self {
            model,
            senses,
            step,
        })
    }

    /// The points of each meaning, the largest first. On a map of words, the uses decide.
    pub fn places(&self, row: usize) -> Vec<Vec<usize>> {
        let Some(senses) = self.senses else {
            return chains(self.model.cloud(row).as_chunks().0, self.step);
        };
        let (uses, size) = (senses.uses(row), self.model.geometry().points);
        let meanings = uses
            .iter()
            .flat_map(|used| std::iter::repeat_n(used.meaning, used.points.into()));
        let mut places = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (point, meaning) in meanings.chain(std::iter::repeat(0)).take(size).enumerate() {
            places.entry(meaning).or_default().push(point);
        }
        let mut places: Vec<_> = places.into_values().collect();
        places.sort_by_key(|place| std::cmp::Reverse(place.len()));
        places
    }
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
        let is_words = self.task() == Some("words") && self.len() > FAMILIAR;
        let familiar = is_words.then(|| self.most_frequent(FAMILIAR));
        let subset = familiar
            .as_ref()
            .map(|rows| self.clouds_alone(rows))
            .transpose()?;
        let pool = subset.as_ref().unwrap_or(self);
        let searcher = pool.searcher();
        let describe = |row: usize, index: usize, points: Vec<usize>| {
            let cloud = self.cloud(row).as_chunks::<2>().0;
            let place: Vec<_> = points.iter().flat_map(|&point| cloud[point]).collect();
            let nearest = searcher
                .neighbors(&place[..], n.saturating_add(1))?
                .into_iter();
            let rows =
                nearest.map(|near| familiar.as_ref().map_or(near.row, |rows| rows[near.row]));
            let others = rows.filter(|&other| other != row).take(n);
            Ok(Meaning {
                index,
                share: points.len() as f64 / cloud.len() as f64,
                points,
                neighbors: others.map(|other| &self.labels()[other]).collect(),
            })
        };
        Run::start(threads, observer, |run| {
            each(run, "describing", &rows, pool.len(), |&row| {
                let places = divider.places(row).into_iter().enumerate();
                places
                    .map(|(index, points)| describe(row, index, points))
                    .collect()
            })
        })
    }

    /// Every item with its effective number of meanings, 1 / Σ share², the most divided first. Among
    /// equals, the more frequent comes first.
    pub fn most_divided(&self) -> Result<Vec<(&str, f64)>> {
        let divider = Divider::new(self)?;
        let entry = |row| {
            crate::base::stop::check()?;
            Ok((&self.labels()[row], places::effective(&divider.places(row))))
        };
        let mut items: Vec<_> = self
            .most_frequent(self.len())
            .into_iter()
            .map(entry)
            .collect::<Result<_>>()?;
        items.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(items)
    }
}
