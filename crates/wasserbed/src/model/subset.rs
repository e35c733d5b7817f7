//! A model of some of another's items.

use super::{Lists, Model};
use crate::Result;

impl Model {
    /// A model of just these items, in this order, with the same distances. It keeps their counts,
    /// vectors, places, senses and links, and the record of training.
    pub fn subset(&self, items: &[impl AsRef<str>]) -> Result<Self> {
        let rows = items.iter().map(|item| self.index(item.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let links = |links: &Lists| {
            let mut new_row = vec![None; self.len()];
            (rows.iter().zip(0..)).for_each(|(&old, new)| new_row[old] = Some(new));
            let linked = |&row: &usize| {
                links
                    .get(row)
                    .iter()
                    .filter_map(|&old| new_row[old as usize])
            };
            Lists::from_iter(rows.iter().map(linked)).into()
        };
        let old_rows = rows.iter().copied().map(Some);
        Ok(Self {
            counts: self
                .counts()
                .map(|counts| rows.iter().map(|&row| counts[row]).collect()),
            vectors: self.vectors.as_ref().map(|kept| kept.select(&rows).into()),
            places: (self.geometry.dim == 2 || self.places.is_some())
                .then(|| self.places().select(&rows).into()),
            senses: self
                .senses
                .as_ref()
                .map(|kept| kept.select(old_rows).into()),
            links: self.links.as_deref().map(links),
            training: self.training.clone(),
            ..self.clouds_alone(&rows)?
        })
    }
}
