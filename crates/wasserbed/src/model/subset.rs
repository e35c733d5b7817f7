//! A model of some of another's items.

use super::Model;
use crate::Result;

impl Model {
    /// [`Self::subset`] for these rows, without regions.
    pub(crate) fn select(&self, rows: &[usize]) -> Result<Self> {
        let old_rows = rows.iter().copied().map(Some);
        Ok(Self {
            counts: self
                .counts()
                .map(|counts| rows.iter().map(|&row| counts[row]).collect()),
            components: (self.components()).map(|all| rows.iter().map(|&row| all[row]).collect()),
            source: self.source_of_rows(rows)?,
            places: (self.geometry.dim == 2 || self.places.is_some())
                .then(|| self.places().select(rows).into()),
            senses: self
                .senses
                .as_ref()
                .map(|kept| kept.select(old_rows).into()),
            encoder: self.encoder.clone(),
            training: self.training.clone(),
            ..self.clouds_alone(rows)?
        })
    }
}
