//! An item's meanings: the places that it has on a map, and the items that describe each.

mod context;
mod describer;

use serde::Serialize;

pub(crate) use describer::{Describer, FAMILIAR};

use super::parallel::par_map;
use super::words::{no_known_word, tokenize, warn_about};
use crate::base::error::train_map;
use crate::base::stop;
use crate::model::Place;
use crate::model::senses::WINDOW;
use crate::{Diagnostic, Error, Member, Model, Observer, Result, Run};

/// A place that the source gives an item. An overflow place is no meaning.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meaning<'a> {
    /// Its number among the item's meanings, from 0 for the largest.
    pub index: usize,
    /// Its share of the item's points.
    pub share: f64,
    /// How sure the source is of it, from 0 to 1. It is 1 for an item's only meaning, and 0 on a map
    /// whose places were never tested.
    pub evidence: f32,
    /// Its points, as indices into the item's cloud.
    pub points: Vec<usize>,
    /// The other items that are nearest to those points alone, nearest first. For a word with several
    /// uses, they are the words most typical of this meaning's contexts.
    pub neighbors: Vec<&'a str>,
    /// Of a set, the members that are there, and of a document the passages, the most central first. They
    /// are kept in the source file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member<'a>>,
}

impl Model {
    /// How many items describe a meaning, unless the user asks for another number.
    pub const DESCRIBERS: usize = 8;

    /// An item's meanings, the largest first, each with the `n` items that describe it best. An
    /// [unplaced](Self::unplaced) item has none. The model must be in the plane.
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
        require_plane(self)?;
        let rows = items.iter().map(|item| self.index(item.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        let places = self.places();
        let is_untested = |&row: &usize| places.evidence(row).iter().all(|&it| it == 0.0);
        if !self.is_map() {
            observer
                .warn("this model is in the plane but is no map, so its places may mean little");
        } else if self.task().is_some()
            && rows
                .iter()
                .any(|row| self.is_placed(*row) && is_untested(row))
        {
            let text =
                "this map's places were never tested against its source, so some may mean nothing";
            observer.report(Diagnostic::warning(text).with("train a new one from its input"));
        }
        let unplaced = rows.iter().filter(|&&row| !self.is_placed(row));
        let unplaced = Vec::from_iter(unplaced.map(|&row| &self.labels()[row]));
        warn_about(observer, "unplaced items, which have no meaning", &unplaced);
        if self.has_members() && self.sets_at_hand()?.is_none() {
            observer.warn("the members are not listed, since the model's source file is missing");
        }
        let describer = Describer::new(self)?;
        let describe = |row: usize, (index, place): (usize, Place)| {
            Ok(Meaning {
                index,
                share: place.share,
                evidence: place.evidence,
                neighbors: describer.describe(row, &place, n)?,
                members: self.members_in(row, place.number)?,
                points: place.points,
            })
        };
        Run::start(threads, observer, |run| {
            par_map(run, "describing", &rows, self.len().min(FAMILIAR), |&row| {
                let meanings = places.meanings(row).into_iter().enumerate();
                meanings.map(|place| describe(row, place)).collect()
            })
        })
    }

    /// Every item with its effective number of meanings, (Σ share)² / Σ share², the highest first.
    /// Among equals, the one whose weakest meaning has more evidence comes first, and then the more
    /// frequent. An unplaced item has 0.
    pub fn most_divided(&self) -> Result<Vec<(&str, f64)>> {
        require_plane(self)?;
        let (places, mut ranked) = (self.places(), Vec::with_capacity(self.len()));
        for row in self.most_frequent(self.len()) {
            stop::check()?;
            let meanings = places.meanings(row);
            let weakest = meanings.iter().map(|it| it.evidence).fold(1.0, f32::min);
            ranked.push((
                &self.labels()[row],
                Place::effective_count(&meanings),
                weakest,
            ));
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.2.total_cmp(&a.2)));
        let placed = ranked.into_iter().map(|(item, count, _)| (item, count));
        let unplaced = self.unplaced().into_iter().map(|item| (item, 0.0));
        Ok(placed.chain(unplaced).collect())
    }

    /// The one of an item's [`Self::meanings`] that `context` uses.
    pub fn meaning(&self, item: &str, context: &str, n: usize) -> Result<Meaning<'_>> {
        let index = self.meaning_indices(&[item], context, &mut ())?[0];
        Ok(self.meanings(item, n)?.swap_remove(index))
    }

    /// The index of each item's [`Self::meaning`], which is far quicker to find than its neighbours.
    ///
    /// The ten known words on each side of the item count twice. If the item is the only known word,
    /// the result is its largest meaning. An unplaced item is an error.
    pub fn meaning_indices(
        &self,
        items: &[impl AsRef<str>],
        context: &str,
        observer: &mut dyn Observer,
    ) -> Result<Vec<usize>> {
        require_plane(self)?;
        let words = known_rows(self, context, observer)?;
        let choose = |item: &str| {
            let (row, count) = (self.placed_index(item)?, words.len());
            let window = |at: usize| &words[at.saturating_sub(WINDOW)..count.min(at + WINDOW + 1)];
            let others = (0..count).filter(|&at| words[at] != row);
            let (near, far): (Vec<_>, Vec<_>) = others.partition(|&at| window(at).contains(&row));
            let context = near.iter().chain(&near).chain(&far).map(|&at| words[at]);
            Ok(context::choose(self, row, &Vec::from_iter(context)).unwrap_or(0))
        };
        items.iter().map(|item| choose(item.as_ref())).collect()
    }

    /// The items of a text that have several meanings, in order and each once.
    pub fn divided_in(&self, text: &str) -> Result<Vec<&str>> {
        require_plane(self)?;
        let (places, mut seen) = (self.places(), foldhash::HashSet::default());
        let rows = known_rows(self, text, &mut ())?.into_iter();
        let divided = rows.filter(|&row| seen.insert(row) && places.meanings(row).len() > 1);
        Ok(divided.map(|row| &self.labels()[row]).collect())
    }
}

fn require_plane(model: &Model) -> Result<()> {
    match model.geometry().dim {
        2 => Ok(()),
        dim => Err(Error::data(format!(
            "meanings are places on a map, and this model's points have {dim} dimensions"
        ))
        .with(train_map())),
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
