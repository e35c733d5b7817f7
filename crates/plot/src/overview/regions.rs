//! The regions of an overview.

use serde::Serialize;

use super::Overview;
use crate::{Point, centroid, squared_distance};

/// A name's position is found among this many of its region's spots.
const SAMPLE: usize = 100;

/// A part of the map.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Region {
    /// What the model calls it.
    pub id: usize,
    /// 0 is the coarsest.
    pub level: usize,
    /// The index of the region that it is in.
    pub parent: Option<usize>,
    /// What it is shown as.
    pub name: String,
    /// Where the name goes. [`Overview::set_regions`] sets this and `items`.
    pub at: Point,
    /// How many items have a spot in it.
    pub items: usize,
    /// The columns that set it apart.
    pub columns: Vec<RegionColumn>,
}

/// A column of the vectors that sets a region apart.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RegionColumn {
    /// Its heading.
    pub name: String,
    /// Whether the region's mean is above that of the other items.
    pub is_higher: bool,
}

impl Overview {
    /// Each comes after its parent and has a spot, and those of level 0 are first.
    pub fn set_regions(&mut self, regions: Vec<Region>) {
        self.regions = regions;
        let mut members = vec![Vec::new(); self.regions.len()];
        for spot in &self.spots {
            self.lineage(spot.region)
                .for_each(|at| members[at].push(spot));
        }
        for (region, spots) in self.regions.iter_mut().zip(members) {
            region.items = spots.chunk_by(|a, b| a.item == b.item).count();
            let sample = spots.iter().step_by(spots.len().div_ceil(SAMPLE).max(1));
            region.at = densest_third(&Vec::from_iter(sample.map(|spot| spot.at)));
        }
    }

    pub(super) fn lineage(&self, region: Option<u16>) -> impl Iterator<Item = usize> {
        std::iter::successors(region.map(usize::from), |&at| self.regions[at].parent)
    }
}

/// The mean of the third of `points` that lies in the smallest circle around one. The mean of all may be
/// between two islands.
fn densest_third(points: &[Point]) -> Point {
    let third_around = |&centre: &Point| {
        let (mut near, gap) = (points.to_vec(), |at: &Point| squared_distance(*at, centre));
        let (middle, count) = (points.len() / 3, points.len() / 3 + 1);
        let radius = gap(near
            .select_nth_unstable_by(middle, |a, b| gap(a).total_cmp(&gap(b)))
            .1);
        (radius, centroid(&near[..count]))
    };
    let best = points
        .iter()
        .map(third_around)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    best.unwrap_or_default().1
}
