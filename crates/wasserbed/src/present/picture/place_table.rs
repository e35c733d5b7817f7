//! A map's places as the columns of a table.

use super::plotter::{PlotOptions, Plotter};
use crate::present::data::ItemData;
use crate::present::regions::Regions;
use crate::{Model, Result};

/// A row for each place of each item of a map: the dots of its [overview](Model::overview). Items
/// are in the model's order, and an item's [meanings](Model::meanings) come before its overflow. An
/// [unplaced](Model::unplaced) item has one row, with no position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceTable<'a> {
    /// The item's label.
    pub item: Vec<&'a str>,
    /// The middle of the place's densest part, in the coordinates of [`Model::points`]. NaN if the item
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
    /// The id of the place's [region](crate::Region) at level 0. Overflow has none.
    pub region_id: Vec<Option<usize>>,
    /// That of its finest region, whose parents are the others that it is in.
    pub finest_region_id: Vec<Option<usize>>,
    /// By id.
    region_names: Vec<String>,
}

impl<'a> PlaceTable<'a> {
    pub(crate) fn new(map: &'a Model, data: Option<&ItemData>) -> Result<Self> {
        let (options, places) = (PlotOptions::default(), map.places());
        let (plotter, regions) = (Plotter::new(map, &options)?, Regions::new(map, data)?);
        let mut table = Self::default();
        for region in regions.iter() {
            table.region_names.resize(region.id, String::new());
            table.region_names.push(region.name.clone());
        }
        for (row, item) in map.labels().iter().enumerate() {
            let mut push = |[x, y]: [f64; 2], share, evidence, overflow, number| {
                let ids = || regions.of_place(row, number).map(|region| region.id);
                table.item.push(item);
                table.x.push(x);
                table.y.push(y);
                table.share.push(share);
                table.evidence.push(evidence);
                table.novelty.push(places.novelty(row));
                table.overflow.push(overflow);
                table.region_id.push(ids().last());
                table.finest_region_id.push(ids().next());
            };
            if !map.is_placed(row) {
                push([f64::NAN; 2], 1.0, 0.0, false, 0);
            }
            let cloud = plotter.cloud(row);
            for place in places.of(row) {
                let at = plotter.position(&cloud, &place);
                push(
                    at,
                    place.share,
                    place.evidence,
                    place.is_overflow,
                    place.number,
                );
            }
            crate::base::stop::check()?;
        }
        Ok(table)
    }

    /// The name of the region of each [`Self::region_id`]; empty if there is none.
    pub fn region(&self) -> impl ExactSizeIterator<Item = &str> {
        (self.region_id.iter()).map(|id| id.map_or("", |id| &self.region_names[id]))
    }
}

/// Those of the rows from `first` on. The kernel follows a map's width, so it is that of `base`, which the
/// other new rows do not change.
pub(crate) fn positions(map: &Model, first: usize, base: &Model) -> Result<Vec<[f64; 2]>> {
    let (options, places) = (PlotOptions::default(), map.places());
    let plotter = Plotter {
        model: map,
        ..Plotter::new(base, &options)?
    };
    let position = |row: usize| match places.of(row).first() {
        Some(place) => plotter.position(&plotter.cloud(row), place),
        None => [f64::NAN; 2],
    };
    Ok((first..map.len()).map(position).collect())
}
