//! What a figure shows: clouds, their labels, and flows between them.

use serde::Serialize;

use crate::palette::{INK, Style};
use crate::raster::Rings;
use crate::{Kernel, Point};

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
    /// For each point, whether it is only an outline, which adds nothing to the shading.
    pub is_hollow: Vec<bool>,
    /// Labels in the layer's colour.
    pub tags: Vec<Tag>,
    /// See [`Figure::paint`](super::Figure::paint).
    pub color: Option<String>,
}

impl Layer {
    /// A layer without tags.
    pub fn new(name: impl Into<String>, points: Vec<Point>) -> Self {
        Self {
            name: name.into(),
            is_hollow: vec![false; points.len()],
            points,
            ..Self::default()
        }
    }

    /// As the layer of this number.
    pub(crate) fn style(&self, index: usize) -> Style<'_> {
        // The user's colour may be too faint for text.
        let own = |color| Style {
            index,
            color,
            text_color: INK,
        };
        self.color.as_deref().map_or(Style::nth(index), own)
    }

    /// The points that are hollow, or the others.
    pub(crate) fn select(&self, is_hollow: bool) -> Vec<Point> {
        let points = self.points.iter().zip(&self.is_hollow);
        points
            .filter(|it| *it.1 == is_hollow)
            .map(|it| *it.0)
            .collect()
    }

    pub(crate) fn contours(&self, kernel: Kernel) -> Vec<Rings> {
        let solid = self.select(false);
        // A density is a mean over the points, and each keeps its mass.
        let threshold = kernel.threshold * (self.points.len() as f64 / solid.len() as f64);
        Kernel {
            threshold,
            ..kernel
        }
        .contours(&solid)
    }

    /// Whether its points are drawn: too many would hide the shading.
    pub(crate) fn has_marks(&self) -> bool {
        self.points.len() <= 400
    }
}

/// Mass that moves from one position to another, drawn as an arrow.
#[derive(Clone, Copy, Debug, Default, Serialize)]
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
