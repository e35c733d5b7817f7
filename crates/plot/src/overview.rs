//! Every item of a model at its places, and the regions that those form.

mod draw;
mod names;
mod regions;

pub(crate) use draw::{OPACITY, SHADE};
pub(crate) use names::{Name, Prominence};
pub use regions::{Region, RegionColumn};

use crate::palette::{PLAIN, Style};
use crate::raster::{Raster, Rings};
use crate::user_palette::or_plain;
use crate::{Coloring, Palette, Point, bounds, centroid, quantile};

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
    /// Leaves out the names of the regions and of the items.
    pub hides_names: bool,
    /// Those of the coarsest regions, or of all dots if there is none. Empty for the usual ones.
    region_colors: Vec<String>,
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

    /// Gives the coloring, or else the coarsest regions, the colours of `palette`.
    pub fn paint(&mut self, palette: &Palette) {
        if let Some(coloring) = &mut self.coloring {
            return coloring.paint(palette);
        }
        let coarsest = self.regions.iter().filter(|region| region.level == 0);
        let mut names = Vec::from_iter(coarsest.map(|region| &*region.name));
        names.resize(names.len().max(1), "");
        self.region_colors = palette.colors(&names).into_iter().map(or_plain).collect();
    }

    /// Those of a dot, which has a slice for each.
    pub(crate) fn colors_of(&self, spot: &Spot) -> Vec<&str> {
        let nth = |at: usize| {
            self.region_colors
                .get(at)
                .map_or(Style::nth(at).color, String::as_str)
        };
        match &self.coloring {
            Some(coloring) => coloring.colors_of(spot.item),
            None if self.regions.is_empty() => vec![nth(0)],
            None => vec![self.lineage(spot.region).last().map_or(PLAIN, nth)],
        }
    }

    /// Dots are drawn in this order: hollow ones, grey ones, and then by their value on a scale.
    pub(crate) fn height(&self, spot: &Spot, colors: &[&str]) -> (bool, bool, u32) {
        let value = self.coloring.as_ref().map_or(0, |it| it.height(spot.item));
        (!spot.is_overflow, colors != [PLAIN], value)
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
