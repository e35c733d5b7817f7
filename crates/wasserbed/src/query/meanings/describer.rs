//! The items that tell a reader what a place is.

use crate::model::Place;
use crate::{Model, Result};

/// A word is described by this many frequent ones, since rare ones tell a reader little.
pub(crate) const FAMILIAR: usize = 10_000;

pub(crate) struct Describer<'m> {
    model: &'m Model,
    /// In a large vocabulary, the rows of the familiar words, and their clouds.
    familiar: Option<(Vec<usize>, Model)>,
}

impl<'m> Describer<'m> {
    pub fn new(model: &'m Model) -> Result<Self> {
        let is_words = model.task() == Some("words") && model.len() > FAMILIAR;
        let rows = is_words.then(|| model.most_frequent(FAMILIAR));
        let familiar = match rows.filter(|rows| !rows.is_empty()) {
            Some(rows) => Some((rows.clone(), model.clouds_alone(&rows)?)),
            None => None,
        };
        Ok(Self { model, familiar })
    }

    /// Up to `n` items for one of the places of `row`, the best first. A meaning of a divided word has the
    /// words that are typical of its contexts, and any other place its nearest items.
    pub fn describe(&self, row: usize, place: &Place, n: usize) -> Result<Vec<&'m str>> {
        let senses = self.model.senses.as_ref();
        match senses.map(|senses| senses.typical(row, place.number)) {
            Some(typical) if !typical.is_empty() => Ok(typical.into_iter().take(n).collect()),
            _ => self.nearest(row, &place.points, n),
        }
    }

    /// The other items that are nearest to these points of `row` alone.
    fn nearest(&self, row: usize, points: &[usize], n: usize) -> Result<Vec<&'m str>> {
        let (model, familiar) = (self.model, self.familiar.as_ref());
        let cloud = model.cloud(row).as_chunks::<2>().0;
        let place = Vec::from_iter(points.iter().flat_map(|&point| cloud[point]));
        let pool = familiar.map_or(model, |(_, pool)| pool);
        let nearest = pool.neighbors(&place[..], n.saturating_add(1))?;
        let rows = (nearest.iter()).map(|it| familiar.map_or(it.row, |(rows, _)| rows[it.row]));
        let others = rows.filter(|&other| other != row).take(n);
        Ok(others.map(|other| &model.labels()[other]).collect())
    }
}
