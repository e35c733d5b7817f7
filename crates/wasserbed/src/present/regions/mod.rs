//! A map's regions with their names, and the items that bridge them.

mod bridges;
mod classes;
mod columns;
mod labels;
mod names;
mod renaming;
mod terms;
mod words;

use std::sync::Arc;

use serde::Serialize;
use wasserbed_io::quote;

pub use bridges::{Bridge, BridgingItem};
pub use wasserbed_plot::RegionColumn;

use super::data::ItemData;
use crate::base::error::train_map;
use crate::model::{Membership, Places};
use crate::{Error, Model, Result};
use names::Naming;

/// A part of a map whose items differ from the others in the source.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Region {
    /// It stays the same through saving, adding and [`Model::subset`].
    pub id: usize,
    /// 0 is the coarsest.
    pub level: usize,
    /// The id of the region that it is in.
    pub parent: Option<usize>,
    /// The user's, or else one from what its items have in common.
    pub name: String,
    /// How many items have a meaning in it.
    pub items: usize,
    /// The vector's columns that set it apart, the most telling first.
    pub columns: Vec<RegionColumn>,
}

/// The regions of a map, as [`Model::regions`] gives them.
pub struct Regions<'a> {
    map: Members<'a>,
    /// By id. In a subset, some have no item.
    all: Vec<Region>,
    naming: Naming<'a>,
}

/// Who is in which region.
struct Members<'a> {
    model: &'a Model,
    places: Arc<Places>,
    stored: Arc<Membership>,
}

impl<'a> Members<'a> {
    fn of(model: &'a Model) -> Result<Self> {
        Ok(Self {
            model,
            places: model.places(),
            stored: model.membership()?,
        })
    }

    /// The regions, of all levels, of each of an item's meanings.
    fn of_item(&self, row: usize) -> impl Iterator<Item = usize> {
        let finest = self.stored.finest(&self.places, row);
        finest.flat_map(|id| self.stored.lineage(id))
    }

    /// For each region, the indices into `rows` of the items that have a meaning in it.
    fn among(&self, rows: impl Iterator<Item = usize>) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.stored.len()];
        for (row, at) in rows.zip(0..) {
            for id in self.of_item(row) {
                if members[id].last() != Some(&at) {
                    members[id].push(at);
                }
            }
        }
        members
    }
}

impl<'a> Regions<'a> {
    /// What is said of a map that has no regions.
    pub const NONE: &'static str = "No part of this map differs from the rest by more than chance, so it has no regions. A region needs 8 distinct items or more.";

    pub(crate) fn new(model: &'a Model, data: Option<&'a ItemData>) -> Result<Self> {
        if !model.is_map() {
            return Err(
                Error::data("only a map has regions, and this model is none").with(train_map()),
            );
        }
        let map = Members::of(model)?;
        let naming = Naming::new(&map, data)?;
        let (names, members) = (naming.names(&map), map.among(0..model.len()));
        let region = |(id, name)| Region {
            id,
            level: map.stored.lineage(id).count() - 1,
            parent: map.stored.parent(id),
            name,
            items: members[id].len(),
            columns: naming.columns(id),
        };
        let all = names.into_iter().enumerate().map(region).collect();
        Ok(Self { map, all, naming })
    }

    /// Those that have an item, by id, and so the coarsest level first.
    pub fn iter(&self) -> impl Iterator<Item = &Region> {
        self.all.iter().filter(|region| region.items > 0)
    }

    /// The region with this id, or else with this name in any letter case.
    pub fn find(&self, region: &str) -> Result<&Region> {
        let (id, name) = (region.trim().parse().ok(), region.trim().to_lowercase());
        let found = self.iter().find(|it| Some(it.id as f64) == id);
        let found = found.or_else(|| self.iter().find(|it| it.name.to_lowercase() == name));
        found.ok_or_else(|| {
            let cause = format!("the map has no region {}", quote(region));
            Error::data(cause).with("give an id or a whole name from the list of its regions")
        })
    }

    /// The items that have a meaning in a region, in the model's order.
    pub fn items(&self, region: &Region) -> Vec<&'a str> {
        let (map, labels) = (&self.map, self.map.model.labels());
        let rows = (0..labels.len()).filter(|&row| map.of_item(row).any(|id| id == region.id));
        rows.map(|row| &labels[row]).collect()
    }

    /// The regions of one of an item's [meanings](Model::meanings), the finest first.
    pub fn of_meaning(&self, item: &str, index: usize) -> Result<impl Iterator<Item = &Region>> {
        let place = u16::try_from(index).unwrap_or(u16::MAX);
        Ok(self.of_place(self.map.model.index(item)?, place))
    }

    /// The regions of an item's place, the finest first.
    pub(crate) fn of_place(&self, row: usize, place: u16) -> impl Iterator<Item = &Region> {
        let ids = self.map.stored.of_place(&self.map.places, row, place);
        ids.map(|id| &self.all[id])
    }

    /// For each `(row, place)`, what the item shares with the others there.
    pub(crate) fn reasons(
        &self,
        spots: &[(usize, u16)],
    ) -> Result<Option<wasserbed_plot::Reasons>> {
        self.naming.reasons(&self.map, spots)
    }
}
