//! Which region each meaning of a map is in. Of the regions' names, only those that the user gave.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::tensors::{Tensor, TensorFile};
use super::{Model, Places};
use crate::Result;

const PARENTS: &str = "region_parents";
const OF_MEANINGS: &str = "meaning_regions";
const NAMES: &str = "region_names";
const FOUNDERS: &str = "region_founders";

/// A region's id is its index, and is above its parent's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Membership {
    /// [`Self::NONE`] at level 0.
    parents: Vec<u16>,
    /// The finest region of each meaning, or [`Self::NONE`], in the order of [`Places::span`].
    /// Empty if there is no region.
    pub of_meanings: Vec<u16>,
    /// A line for each region, which is empty unless the user named it.
    names: String,
    /// The regions are named after this many first items, so that adding others renames nothing.
    pub founders: u64,
}

impl Membership {
    pub const NONE: u16 = u16::MAX;

    pub fn new(parents: &[Option<u16>], of_meanings: &[Option<u16>], founders: usize) -> Self {
        Self {
            parents: parents.iter().map(|it| it.unwrap_or(Self::NONE)).collect(),
            of_meanings: of_meanings
                .iter()
                .map(|it| it.unwrap_or(Self::NONE))
                .collect(),
            names: "\n".repeat(parents.len()),
            founders: founders as u64,
        }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn parent(&self, region: usize) -> Option<usize> {
        (self.parents[region] != Self::NONE).then(|| self.parents[region].into())
    }

    /// A region, its parent, and so on up to level 0.
    pub fn lineage(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&region| self.parent(region))
    }

    /// The finest region of an item's place. Overflow and strays are in none.
    pub fn of(&self, places: &Places, row: usize, place: u16) -> Option<usize> {
        let own = self.of_meanings.get(places.span(row))?;
        Some(*own.get(usize::from(place))?)
            .filter(|&id| id != Self::NONE)
            .map(usize::from)
    }

    /// The regions of an item's place, the finest first.
    pub fn of_place(&self, places: &Places, row: usize, place: u16) -> impl Iterator<Item = usize> {
        std::iter::successors(self.of(places, row, place), |&region| self.parent(region))
    }

    /// The finest region of each of an item's meanings that has one.
    pub fn finest(&self, places: &Places, row: usize) -> impl Iterator<Item = usize> {
        let meanings = 0..places.span(row).len() as u16;
        meanings.filter_map(move |place| self.of(places, row, place))
    }

    /// The regions of level 0 in which an item has a meaning.
    pub fn coarsest(&self, places: &Places, row: usize) -> BTreeSet<usize> {
        let coarsest = |region| self.lineage(region).last();
        self.finest(places, row).filter_map(coarsest).collect()
    }

    /// One for each region, or `""`.
    pub fn given_names(&self) -> Vec<&str> {
        self.names.split_terminator('\n').collect()
    }

    /// None of `names` has a line break.
    pub fn with_names(&self, names: &[&str]) -> Self {
        Self {
            names: names.iter().flat_map(|name| [name, "\n"]).collect(),
            ..self.clone()
        }
    }

    /// The same regions, for `founders` other items whose meanings are yet to be listed.
    pub fn without_items(&self, founders: usize) -> Self {
        Self {
            of_meanings: Vec::new(),
            founders: founders as u64,
            ..self.clone()
        }
    }

    /// For a model of these rows.
    pub fn select(&self, places: &Places, rows: &[usize]) -> Self {
        let own = rows
            .iter()
            .filter_map(|&row| self.of_meanings.get(places.span(row)));
        Self {
            of_meanings: own.flatten().copied().collect(),
            founders: rows.len() as u64,
            ..self.clone()
        }
    }

    pub(super) fn tensors(&self) -> [Tensor<'_>; 4] {
        [
            Tensor::flat(PARENTS, &self.parents),
            Tensor::flat(OF_MEANINGS, &self.of_meanings),
            Tensor::flat(NAMES, self.names.as_bytes()),
            Tensor::flat(FOUNDERS, std::slice::from_ref(&self.founders)),
        ]
    }

    pub(super) fn read(file: &TensorFile, places: Option<&Places>) -> Result<Option<Self>> {
        let Some(places) = places.filter(|_| file.has(PARENTS)) else {
            return Ok(None);
        };
        let parents: Vec<u16> = file.values(PARENTS)?;
        let meanings = if parents.is_empty() {
            0
        } else {
            places.span(places.len() - 1).end
        };
        let stored = Self {
            of_meanings: file.vector(OF_MEANINGS, meanings)?,
            names: String::from_utf8(file.values(NAMES)?).map_err(|_| file.invalid(NAMES))?,
            founders: file.vector(FOUNDERS, 1)?[0],
            parents,
        };
        let (count, require) = (stored.len(), |name, holds: bool| {
            holds.then_some(()).ok_or_else(|| file.invalid(name))
        });
        let is_tree = (0..count).all(|id| stored.parent(id).is_none_or(|parent| parent < id));
        require(PARENTS, is_tree && count < Self::NONE.into())?;
        require(
            OF_MEANINGS,
            stored
                .of_meanings
                .iter()
                .all(|&id| id == Self::NONE || usize::from(id) < count),
        )?;
        require(NAMES, stored.given_names().len() == count)?;
        require(FOUNDERS, stored.founders <= places.len() as u64)?;
        Ok(Some(stored))
    }
}

impl Model {
    /// The stored regions or, if there are none, those that `find` gives at the first call.
    pub(crate) fn membership_or(
        &self,
        find: impl FnOnce() -> Result<Membership>,
    ) -> Result<Arc<Membership>> {
        if let Some(known) = self.membership.as_ref().or(self.derived.membership.get()) {
            return Ok(known.clone());
        }
        let found = find()?.into();
        Ok(self.derived.membership.get_or_init(|| found).clone())
    }

    pub(crate) fn stored_membership(&self) -> Option<&Membership> {
        self.membership.as_deref()
    }

    /// Stores regions, and the places that they are of.
    pub(crate) fn set_membership(&mut self, membership: Membership) {
        (self.places, self.membership) = (Some(self.places()), Some(membership.into()));
    }
}
