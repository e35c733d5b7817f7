//! One self-contained HTML page for browsing clouds.
//!
//! The page holds the points and solves transport itself, so any two items can be compared.

use base64::Engine;
use serde_json::json;

use crate::palette::{COLORS, TEXT_COLORS};
use crate::text::visible;
use crate::{Flow, Kernel, Projection};

const PAGE: &str = include_str!("explorer/page.html");
const STYLE: &str = include_str!("explorer/style.css");
const SCRIPT: &str = concat!(
    include_str!("explorer/transport.js"),
    include_str!("explorer/density.js"),
    include_str!("explorer/map.js"),
    include_str!("explorer/app.js"),
);

/// The distance between two clouds: `scale · <C, P>^(1/p)`, where `P` is the entropic plan.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Metric {
    /// `euclidean`, `manhattan`, `chebyshev` or `hyperbolic`.
    pub ground: String,
    /// The cost is the ground distance to this power.
    pub p: f64,
    /// The weight of the entropy; 0 is exact transport.
    pub reg: f64,
    /// Turns distances into the input's units.
    pub scale: f64,
}

/// What the page shows.
#[derive(Clone, Debug)]
pub struct Explorer<'a> {
    /// The page's heading.
    pub title: &'a str,
    /// Shown below the heading.
    pub summary: &'a str,
    /// Shown below the map.
    pub caption: &'a str,
    /// At least one. Earlier items are the first to be labelled and to be found.
    pub labels: &'a [&'a str],
    /// The clouds, `[labels, points, dim]`.
    pub points: &'a [f32],
    /// The distance between clouds.
    pub metric: Metric,
    /// Takes the points to the map.
    pub projection: &'a Projection,
    /// Turns points into regions.
    pub kernel: Kernel,
}

impl Explorer<'_> {
    /// The page, which loads nothing else.
    pub fn html(&self) -> String {
        let axes = self.projection.axes();
        let bytes: Vec<u8> = self.points.iter().flat_map(|x| x.to_le_bytes()).collect();
        let data = json!({
            "title": visible(self.title),
            "summary": self.summary,
            "caption": self.caption,
            "labels": self.labels,
            "names": self.labels.iter().map(|label| visible(label)).collect::<Vec<_>>(),
            "points": base64::engine::general_purpose::STANDARD.encode(bytes),
            "size": self.points.len() / (self.labels.len() * axes[0].len()).max(1),
            "dim": axes[0].len(),
            "metric": self.metric,
            "axes": axes,
            "bandwidth": self.kernel.bandwidth,
            "levels": self.kernel.levels(),
            "least_flow": Flow::LEAST,
            "colors": COLORS.iter().zip(TEXT_COLORS).collect::<Vec<_>>(),
        });
        // Without a `<`, no label can end the script element or open a comment in it. The data goes
        // in last, so that a label cannot pose as a placeholder either.
        let data = data.to_string().replace('<', "\\u003c");
        PAGE.replace("{{style}}", STYLE)
            .replace("{{script}}", SCRIPT)
            .replacen("{{data}}", &data, 1)
    }
}
