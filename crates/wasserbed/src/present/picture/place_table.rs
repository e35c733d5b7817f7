//! A map's places as the columns of a table.

use super::view::View;
use crate::{Model, Result};

/// A row for each place of each item of a map: the dots of its [overview](Model::overview). Items
/// are in the model's order, and an item's places in that of its [meanings](Model::meanings).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceTable<'a> {
    /// The item's label.
    pub item: Vec<&'a str>,
    /// Where the place's points are densest, in the coordinates of [`Model::points`].
    pub x: Vec<f64>,
    /// See [`Self::x`].
    pub y: Vec<f64>,
    /// The share of the item's points that are there.
    pub share: Vec<f64>,
    /// For [`Self::region`].
    regions: Vec<Option<usize>>,
    region_names: Vec<String>,
}

impl PlaceTable<'_> {
    /// The name of the coarsest region that each place is in; empty if it is in none.
    pub fn region(&self) -> impl ExactSizeIterator<Item = &str> {
        let name = |region: &Option<usize>| region.map_or("", |at| &self.region_names[at]);
        self.regions.iter().map(name)
    }
}

impl Model {
    /// `None` unless the model [is a map](Self::is_map).
    pub fn place_table(&self) -> Result<Option<PlaceTable<'_>>> {
        if !self.is_map() {
            return Ok(None);
        }
        let rows = self.most_frequent(self.len());
        let overview = View::new(self, None, None)?.contents(&rows, None)?.overview;
        let mut table = PlaceTable::default();
        let mut spots: Vec<_> = overview.spots.iter().map(|spot| (spot, None)).collect();
        for (number, region) in overview.levels.iter().take(1).flatten().enumerate() {
            (region.spots.iter()).for_each(|&at| spots[at].1 = Some(number));
            table.region_names.push(region.name.clone());
        }
        spots.sort_by_key(|(spot, _)| rows[spot.item]);
        for (spot, region) in spots {
            table.item.push(&self.labels()[rows[spot.item]]);
            table.x.push(spot.at[0]);
            table.y.push(spot.at[1]);
            table.share.push(spot.share);
            table.regions.push(region);
        }
        Ok(Some(table))
    }
}
