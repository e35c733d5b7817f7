//! A map's places as the columns of a table.

use super::plotter::{PlotOptions, Plotter};
use crate::{Model, Result};

/// A row for each place of each item of a map: the dots of its [overview](Model::overview). Items
/// are in the model's order, and an item's places in that of its [meanings](Model::meanings).
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceTable<'a> {
    /// The item's label.
    pub item: Vec<&'a str>,
    /// Where the place's points are densest, in the coordinates of [`Model::points`].
    pub x: Vec<f64>,
    /// See [`Self::x`].
    pub y: Vec<f64>,
    /// The share of the item's points that are there.
    pub share: Vec<f64>,
    /// Indices of `region_names`, or past them.
    regions: Vec<u16>,
    region_names: Vec<String>,
}

impl<'a> PlaceTable<'a> {
    pub(crate) fn new(map: &'a Model) -> Result<Self> {
        let (rows, options) = (map.most_frequent(map.len()), PlotOptions::default());
        let overview = Plotter::new(map, &options)?.contents(&rows)?.overview;
        let coarsest = overview.levels.first().map_or(&[][..], Vec::as_slice);
        let mut spots = Vec::from_iter(
            overview
                .spots
                .iter()
                .zip(overview.regions_of_spots(coarsest)),
        );
        spots.sort_by_key(|(spot, _)| rows[spot.item]);
        let each = || spots.iter().map(|(spot, _)| spot);
        Ok(Self {
            item: each().map(|spot| &map.labels()[rows[spot.item]]).collect(),
            x: each().map(|spot| spot.at[0]).collect(),
            y: each().map(|spot| spot.at[1]).collect(),
            share: each().map(|spot| spot.share).collect(),
            regions: spots.iter().map(|&(_, region)| region).collect(),
            region_names: coarsest.iter().map(|region| region.name.clone()).collect(),
        })
    }

    /// The name of the coarsest region that each place is in; empty if it is in none.
    pub fn region(&self) -> impl ExactSizeIterator<Item = &str> {
        let name = |&at: &u16| self.region_names.get(usize::from(at)).map_or("", |it| it);
        self.regions.iter().map(name)
    }
}
