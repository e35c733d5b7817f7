//! Which pairs have a distance. A fit of distances learns none for a pair that no path joins, so those
//! are infinitely far apart, whatever their clouds.

use foldhash::HashSet;

use super::{Condensation, Model};
use crate::Result;

/// Whether the items with these `components` are in more than one.
pub(crate) fn are_several(components: &[u32]) -> bool {
    components.iter().any(|&it| it != components[0])
}

/// The paths between one row and the others.
#[derive(Default)]
pub(crate) struct Paths<'a> {
    /// `None` if the clouds give every distance.
    model: Option<&'a Model>,
    row: u32,
    twin: Option<u32>,
    /// In a directed model, whether the row is a source.
    is_source: Option<bool>,
    /// The components that are joined to the row, beside its own.
    reached: HashSet<u32>,
}

impl Paths<'_> {
    /// The distance to `other` if it is not that of the clouds: infinity with no path, and 0 between a
    /// node's two roles. A path joins a source and a target, and never two of one role.
    pub fn fixed_distance(&self, other: u32) -> Option<f64> {
        let model = self.model.filter(|_| other != self.row)?;
        let components = model.components()?;
        let [own, others] = [self.row, other].map(|row| components[row as usize]);
        let is_joined = (own == others || self.reached.contains(&others))
            && (self.is_source.is_none() || self.is_source != model.is_source(other));
        match self.twin == Some(other) {
            true => Some(0.0),
            false => (!is_joined).then_some(f64::INFINITY),
        }
    }

    /// Whether `other` is at the distance of the clouds.
    pub fn joins(&self, other: u32) -> bool {
        self.fixed_distance(other).is_none()
    }
}

impl Model {
    /// In a fit of distances, a number for each item's connected component; in a directed graph, its
    /// strongly connected one. `None` if the clouds give every distance.
    pub fn components(&self) -> Option<&[u32]> {
        self.components.as_deref()
    }

    pub(crate) fn with_components(mut self, components: Option<Vec<u32>>) -> Self {
        assert!(components.as_ref().is_none_or(|it| it.len() == self.len()));
        self.components = components.map(Into::into);
        self
    }

    /// In a directed model, whether a row is a source.
    pub(crate) fn is_source(&self, row: u32) -> Option<bool> {
        Some(self.roles()?.is_first(&self.labels()[row as usize]))
    }

    /// Whether a path may lead from one component to another.
    pub(crate) fn has_one_way_paths(&self) -> bool {
        self.components.is_some() && self.roles().is_some() && self.task() == Some("graph")
    }

    /// Fails if that needs a source file that is missing.
    pub(crate) fn condensation(&self) -> Result<Option<&Condensation>> {
        let Some(components) = self.components().filter(|_| self.has_one_way_paths()) else {
            return Ok(None);
        };
        match self.source() {
            Err(_) if !are_several(components) => Ok(None),
            source => Ok(source?.condensation.as_deref()),
        }
    }

    pub(crate) fn paths(&self, row: u32) -> Result<Paths<'_>> {
        let Some(components) = self.components() else {
            return Ok(Paths::default());
        };
        let (own, is_source) = (components[row as usize], self.is_source(row));
        let reached = (self.condensation()?).map(|it| it.reached(own, is_source == Some(true)));
        Ok(Paths {
            model: Some(self),
            row,
            twin: self.twin(row as usize).map(|twin| twin as u32),
            is_source,
            reached: reached.unwrap_or_default(),
        })
    }

    /// The `distances` of the clouds of pairs of `rows`, with each [`Paths::fixed_distance`] in its place.
    pub(crate) fn with_fixed_distances(
        &self,
        rows: &[(u32, u32)],
        mut distances: Vec<f64>,
    ) -> Result<Vec<f64>> {
        if self.components.is_none() {
            return Ok(distances);
        }
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_unstable_by_key(|&at| rows[at].0);
        for same in order.chunk_by(|&a, &b| rows[a].0 == rows[b].0) {
            crate::base::stop::check()?;
            let paths = self.paths(rows[same[0]].0)?;
            for &at in same {
                distances[at] = paths.fixed_distance(rows[at].1).unwrap_or(distances[at]);
            }
        }
        Ok(distances)
    }
}
