//! One self-contained HTML page for browsing clouds.
//!
//! The page holds the points and solves transport itself, so any two items can be compared.

mod ascii;
mod colorings;
mod pack;
mod paths;
mod reasons;
mod script;
mod set_members;

use serde::Serialize;
use serde_json::json;

use crate::palette::{COLORS, PLAIN, TEXT_COLORS};
use crate::text::{escape, visible};
use crate::{Coloring, Flow, Kernel, Overview, Point, Projection};
use pack::pack;
pub use paths::Paths;
pub use reasons::Reasons;
pub use set_members::SetMembers;

const PAGE: &str = include_str!("explorer/page.html");
const STYLE: &str = concat!(
    include_str!("explorer/style.css"),
    include_str!("explorer/columns.css")
);
/// Past this many coordinates, those of an unbounded model keep 16 bits of their 24.
const MOST_EXACT: usize = 4_000_000;

/// The distance between two clouds: `scale · <C, P>^(1/p)`, where `P` is the entropic plan.
#[derive(Clone, Debug, Serialize)]
pub struct Metric {
    /// `euclidean`, `manhattan`, `chebyshev` or `hyperbolic`.
    pub ground: String,
    /// The cost is the ground distance to this power.
    pub p: f64,
    /// The weight of the entropy; 0 is exact transport.
    pub reg: f64,
    /// Turns distances into the input's units.
    pub scale: f64,
    /// Whether a ground distance `r` becomes `r / √(1 + r²)`.
    pub bounded: bool,
}

/// The explorer.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    /// The page's heading.
    pub title: &'a str,
    /// Shown below the heading.
    pub summary: &'a str,
    /// Shown below the map.
    pub caption: &'a str,
    /// At least one. Earlier items are the first to be labelled and to be found.
    pub labels: &'a [&'a str],
    /// The items that have no place, each as its label and what it is shown as.
    pub unplaced: &'a [[&'a str; 2]],
    /// The clouds, `[labels, points, dim]`.
    pub points: &'a [f32],
    /// The distance between clouds.
    pub metric: Metric,
    /// `None` if all items have one.
    pub paths: Option<Paths>,
    /// Takes the points to the map.
    pub projection: &'a Projection,
    /// Turns points into regions.
    pub kernel: Kernel,
    /// The first screen, and the user's table.
    pub contents: &'a Contents<'a>,
    /// In a table of moves, points count as one if their gap is below this share of the distance.
    pub coinciding: f64,
    /// In points, the overlap that makes two places one: side by side, and if either holds the other's middle.
    pub least_overlaps: [f64; 2],
    /// Whether two places that are in regions are one just if their coarsest is the same.
    pub meet_by_region: bool,
    /// Items that are this far apart are ranked by the gap between their closest points.
    pub greatest_distance: Option<f64>,
    /// Two items that share no place and no region are unrelated if each has a worse rank than this for the other.
    pub last_related: usize,
    /// Only this many of the first items describe a place.
    pub describers: usize,
    /// This many of the first items are too common to describe anything.
    pub stop_words: usize,
}

/// One of the user's columns.
#[derive(Clone, Debug, Serialize)]
pub struct TextColumn<'a> {
    /// Its heading.
    pub name: &'a str,
    /// One for each item, or `""`.
    pub cells: Vec<&'a str>,
    /// Whether line ends and tabs in those are only space, and are not spelt out.
    pub is_prose: bool,
}

/// Two regions, by their indices, and the items that are in both.
#[derive(Clone, Debug, Serialize)]
pub struct Bridge {
    /// The first region.
    pub a: usize,
    /// The second.
    pub b: usize,
    /// The surest first.
    pub items: Vec<usize>,
}

/// An overview, with what the explorer needs to link it to points and to the user's table.
#[derive(Clone, Debug, Default)]
pub struct Contents<'a> {
    /// Every item at its places.
    pub overview: Overview,
    /// On a map, the place of its item that each point is in, from 0. Empty otherwise.
    pub places: Vec<u16>,
    /// On a map, the evidence of each spot, from 0 to 1.
    pub evidence: Vec<f32>,
    /// Those with the most items first.
    pub bridges: Vec<Bridge>,
    /// Why each spot is where it is.
    pub reasons: Option<Reasons>,
    /// On a map of sets or of documents, what is in each spot.
    pub set_members: Option<SetMembers<'a>>,
    /// What to say of a map that has no regions.
    pub no_regions: Option<&'a str>,
    /// For each item, how many earlier ones have the same cloud.
    pub earlier_copies: Vec<u16>,
    /// The user's table.
    pub columns: Vec<TextColumn<'a>>,
    /// The column whose cells are shown in place of the labels.
    pub label_column: Option<usize>,
    /// What the reader may colour by.
    pub colorings: Vec<Coloring>,
}

impl Page<'_> {
    /// Whether the coordinates are rounded to keep the page small.
    pub fn is_rounded(&self) -> bool {
        !self.metric.bounded && self.points.len() > MOST_EXACT
    }

    /// The page, which is ASCII and loads nothing else.
    pub fn html(&self) -> String {
        let (contents, axes) = (self.contents, &self.projection.axes);
        let overview = &contents.overview;
        let rounded = |x: &f32| match self.is_rounded() {
            true => (x.to_bits() + 0x80) & !0xff,
            false => x.to_bits(),
        };
        let shorts = |numbers: &[u16]| pack(numbers.iter().map(|x| x.to_le_bytes()));
        let spots = overview.spots.iter().flat_map(|spot| spot.at);
        let data = json!({
            "title": visible(self.title),
            "summary": self.summary,
            "caption": self.caption,
            "labels": self.labels,
            "points": pack(self.points.iter().map(|x| rounded(x).to_le_bytes())),
            "size": self.points.len() / (self.labels.len() * axes[0].len()).max(1),
            "dim": axes[0].len(),
            "metric": self.metric,
            "paths": self.paths.as_ref().map(Paths::packed),
            "axes": axes,
            "bandwidth": self.kernel.bandwidth,
            "levels": self.kernel.levels(),
            "least_flow": Flow::LEAST,
            "colors": COLORS.iter().zip(TEXT_COLORS).collect::<Vec<_>>(),
            "plain": PLAIN,
            "frame": overview.frame,
            "shading": overview.shading().iter().map(|rings| path(rings, overview)).collect::<Vec<_>>(),
            "spots": pack(spots.map(|x| (x as f32).to_le_bytes())),
            "places": (!contents.places.is_empty()).then(|| shorts(&contents.places)),
            "evidence": pack(contents.evidence.iter().map(|x| [(100.0 * x).round() as u8])),
            "overflow": pack(overview.spots.iter().map(|spot| [spot.is_overflow.into()])),
            "earlier_copies": shorts(&contents.earlier_copies),
            "unplaced": self.unplaced,
            "coinciding": self.coinciding,
            "least_overlaps": self.least_overlaps,
            "greatest_distance": self.greatest_distance,
            "last_related": self.last_related,
            "describers": self.describers,
            "commonplace": self.stop_words,
            "regions": overview.regions,
            "spot_regions": pack(overview.spots.iter().map(|spot| spot.region.unwrap_or(u16::MAX).to_le_bytes())),
            "no_regions": contents.no_regions,
            "bridges": contents.bridges,
            "reasons": contents.reasons.as_ref().map(Reasons::json),
            "set_members": contents.set_members.as_ref().map(SetMembers::json),
            "meet_by_region": self.meet_by_region,
            "columns": contents.columns,
            "label_column": contents.label_column,
            "colorings": contents.colorings.iter().map(colorings::packed).collect::<Vec<_>>(),
            "color": overview.coloring.as_ref().map(|key| &key.name),
        });
        // Without a `<`, no label can end the script element or open a comment in it.
        let data = ascii::json(&data.to_string()).replace('<', "\\u003c");
        let modules = ascii::json(&script::import_map());
        let title = ascii::html(&escape(self.title));
        // The page is cut first, so that no text can pose as a placeholder.
        let fillings = [&*title, STYLE, &data, &modules, ""];
        PAGE.split("{{}}")
            .zip(fillings)
            .flat_map(<[&str; 2]>::from)
            .collect()
    }
}

/// As an SVG path, in thousandths of the overview's width from its lowest corner.
fn path(rings: &[Vec<Point>], overview: &Overview) -> String {
    let ([left, low], scale) = (overview.frame[0], 1e3 / overview.width());
    let pair = |[x, y]: &Point| format!("{:.1},{:.1} ", (x - left) * scale, (y - low) * scale);
    let ring = |ring: &Vec<Point>| format!("M{}Z", ring.iter().map(pair).collect::<String>());
    rings.iter().map(ring).collect()
}
