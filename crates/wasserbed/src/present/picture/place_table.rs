//! A map's places as the columns of a table.

use super::plotter::{PlotOptions, Plotter};
use crate::{Model, Result};

/// A row for each place of each item of a map: the dots of its [overview](Model::overview). Items
/// are in the model's order, and an item's [meanings](Model::meanings) come before its overflow. An
/// [unplaced](Model::unplaced) item has one row, with no position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceTable<'a> {
    /// The item's label.
    pub item: Vec<&'a str>,
    /// Where the place's points are densest, in the coordinates of [`Model::points`]. NaN if the item
    /// is unplaced.
    pub x: Vec<f64>,
    /// See [`Self::x`].
    pub y: Vec<f64>,
    /// The share of the item's points that are there.
    pub share: Vec<f64>,
    /// As in [`Meaning`](crate::Meaning). It is 0 for a row that is no meaning.
    pub evidence: Vec<f32>,
    /// The item's, as in [`Model::novelty`].
    pub novelty: Vec<f32>,
    /// Whether the place only keeps neighbours, and is no meaning.
    pub overflow: Vec<bool>,
    /// Indices of `region_names`, or past them.
    regions: Vec<u16>,
    region_names: Vec<String>,
}

impl<'a> PlaceTable<'a> {
    pub(crate) fn new(map: &'a Model) -> Result<Self> {
        let (rows, options) = (map.most_frequent(map.len()), PlotOptions::default());
        let overview = Plotter::new(map, &options)?.contents(&rows)?.overview;
        let coarsest = overview.levels.first().map_or(&[][..], Vec::as_slice);
        let regions = overview.regions_of_spots(coarsest);
        let mut spots = Vec::from_iter(overview.spots.iter().zip(regions));
        spots.sort_by_key(|(spot, _)| rows[spot.item]);
        let mut table = Self {
            region_names: coarsest.iter().map(|region| region.name.clone()).collect(),
            ..Self::default()
        };
        let (mut spots, places) = (spots.into_iter(), map.places());
        for (row, item) in map.labels().iter().enumerate() {
            let mut push = |[x, y]: [f64; 2], share, region, evidence, overflow| {
                table.item.push(item);
                table.x.push(x);
                table.y.push(y);
                table.share.push(share);
                table.regions.push(region);
                table.evidence.push(evidence);
                table.novelty.push(places.novelty(row));
                table.overflow.push(overflow);
            };
            if !map.is_placed(row) {
                push([f64::NAN; 2], 1.0, u16::MAX, 0.0, false);
            }
            for (place, (spot, region)) in places.of(row).iter().zip(&mut spots) {
                push(
                    spot.at,
                    place.share,
                    region,
                    place.evidence,
                    place.is_overflow,
                );
            }
        }
        Ok(table)
    }

    /// The name of the coarsest region that each place is in; empty if it is in none.
    pub fn region(&self) -> impl ExactSizeIterator<Item = &str> {
        let name = |&at: &u16| self.region_names.get(usize::from(at)).map_or("", |it| it);
        self.regions.iter().map(name)
    }
}
