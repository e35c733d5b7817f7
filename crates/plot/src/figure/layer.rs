//! What a figure shows: clouds, their labels, and flows between them.

use crate::Point;

/// Text that points at a position.
#[derive(Clone, Debug)]
pub struct Tag {
    /// What it points at.
    pub at: Point,
    /// A line in bold, unless empty.
    pub heading: String,
    /// Plain lines below the heading.
    pub lines: Vec<String>,
}

impl Tag {
    /// A tag of one line in bold.
    pub fn new(at: Point, heading: impl Into<String>) -> Self {
        let (heading, lines) = (heading.into(), Vec::new());
        Self { at, heading, lines }
    }
}

/// One cloud, or several pooled into one density.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// The entry in the legend.
    pub name: String,
    /// The points, all of equal mass.
    pub points: Vec<Point>,
    /// Labels in the layer's colour.
    pub tags: Vec<Tag>,
}

impl Layer {
    /// A layer without tags.
    pub fn new(name: impl Into<String>, points: Vec<Point>) -> Self {
        let (name, tags) = (name.into(), Vec::new());
        Self { name, points, tags }
    }

    /// Whether its points are drawn: too many would hide the shading.
    pub(super) fn has_marks(&self) -> bool {
        self.points.len() <= 400
    }
}

/// Mass that moves from one position to another, drawn as an arrow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    /// The tail.
    pub from: Point,
    /// The head.
    pub to: Point,
    /// The mass, in units of one point's.
    pub share: f64,
}

impl Flow {
    /// Flows below this fraction of the largest are not worth drawing: an entropic plan moves a little
    /// mass between every two points.
    pub const LEAST: f64 = 0.1;
}
