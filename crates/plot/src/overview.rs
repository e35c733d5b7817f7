//! Every item of a model at its places, and the regions that those form.

mod draw;
mod regions;

pub use regions::{Region, RegionColumn};

use crate::raster::{Raster, Rings};
use crate::{Coloring, Point, bounds, centroid, quantile};

/// The frame holds the 5% to 95% quantiles of each axis, and what is within this share of their span.
const FRAME_SLACK: f64 = 0.6;
const SHADING_CELLS: f64 = 200.0;
/// The shares of the mass that lie outside each level of the shading.
const SHADING_CUTS: [f64; 4] = [0.02, 0.2, 0.5, 0.8];

/// One place of one item.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The item's number.
    pub item: usize,
    /// Where it is drawn.
    pub at: Point,
    /// The share of the item's points that are there.
    pub share: f64,
    /// Whether it is no meaning of the item. It is then drawn hollow.
    pub is_overflow: bool,
    /// Whether an earlier item has the same cloud. It then adds nothing to the frame or the density.
    pub is_copy: bool,
    /// The index of its finest region.
    pub region: Option<u16>,
}

impl Spot {
    /// The one spot of an item that is on no map.
    pub fn at_middle(item: usize, cloud: &[Point]) -> Self {
        Self {
            item,
            at: centroid(cloud),
            share: 1.0,
            is_overflow: false,
            is_copy: false,
            region: None,
        }
    }
}

/// A first picture of a whole model.
#[derive(Clone, Debug, Default)]
pub struct Overview {
    /// In the order of their items.
    pub spots: Vec<Spot>,
    /// See [`Self::set_regions`].
    pub regions: Vec<Region>,
    /// The items that may be labelled, as `(item, text)`, in order of priority.
    pub labels: Vec<(usize, String)>,
    /// Without one, each of the coarsest regions has a colour.
    pub coloring: Option<Coloring>,
    /// The lowest and the highest corner of all but the outliers.
    pub(crate) frame: [Point; 2],
}

impl Overview {
    /// Without regions, labels or a coloring.
    pub fn new(spots: Vec<Spot>) -> Self {
        let along = |axis: usize| distinct(&spots).map(move |spot| spot.at[axis]);
        let ranges =
            [0, 1].map(|axis| [0.05, 0.95].map(|at| quantile(along(axis), at).unwrap_or(0.0)));
        let slack = FRAME_SLACK * (ranges[0][1] - ranges[0][0]).max(ranges[1][1] - ranges[1][0]);
        let is_near = |at: &Point| {
            let mut along = at.iter().zip(ranges);
            slack == 0.0 || along.all(|(x, [low, high])| (low - slack..=high + slack).contains(x))
        };
        Self {
            frame: bounds(spots.iter().map(|spot| spot.at).filter(is_near)),
            spots,
            ..Self::default()
        }
    }

    /// How many spots are too far out to be in the frame.
    pub fn outliers(&self) -> usize {
        let [low, high] = self.frame;
        let is_out = |at: Point| (0..2).any(|axis| !(low[axis]..=high[axis]).contains(&at[axis]));
        self.spots.iter().filter(|spot| is_out(spot.at)).count()
    }

    /// The frame's longer side, or 1 if it has none.
    pub fn width(&self) -> f64 {
        let [low, high] = self.frame;
        let width = (high[0] - low[0]).max(high[1] - low[1]);
        if width.is_normal() { width } else { 1.0 }
    }

    fn mass(&self) -> f64 {
        distinct(&self.spots).map(|spot| spot.share).sum()
    }

    /// The mass in each of about `cells` squares along the frame, and as far as `room` around it.
    fn masses(&self, cells: f64, room: f64) -> Raster {
        let [low, high] = self.frame;
        let (low, high) = (low.map(|x| x - room), high.map(|x| x + room));
        let masses = distinct(&self.spots).map(|spot| (spot.at, spot.share));
        Raster::new(low, high, self.width() / cells).add_masses(masses)
    }

    /// The curves that bound ever denser parts.
    pub(crate) fn shading(&self) -> Vec<Rings> {
        let bandwidth = self.width() * (0.6 / self.mass().sqrt()).clamp(0.01, 0.04);
        let masses = self.masses(SHADING_CELLS, 4.0 * bandwidth);
        let density = masses.blurred(bandwidth);
        let at_spot = |spot: &Spot| Some(density.values[density.square(spot.at)?]);
        let level =
            |cut| 0.8 * quantile(distinct(&self.spots).filter_map(at_spot), cut).unwrap_or(1.0);
        density.contours(&SHADING_CUTS.map(level))
    }
}

fn distinct(spots: &[Spot]) -> impl Iterator<Item = &Spot> {
    spots.iter().filter(|spot| !spot.is_copy)
}
