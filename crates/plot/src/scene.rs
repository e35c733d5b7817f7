//! What a picture shows, in the model's coordinates, for a library that has axes and fonts of its own.

use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::figure::{self, FAINT};
use crate::overview::{OPACITY, SHADE};
use crate::palette::PLAIN;
use crate::text::visible;
use crate::{Figure, Flow, Overview, Point, Tag};

/// Marks and arrows are merged as on a panel of this many pixels.
const PIXELS: f64 = 500.0;
/// The size of a dot of the backdrop, as a share of an item.
const BACKDROP: f64 = 0.3;

/// `python/wasserbed/_matplotlib.py` draws it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// From the back to the front: x, y, the share of an item, and the index of one of the `looks`.
    pub dots: Vec<[f64; 4]>,
    /// `title`, `frame`, `looks`, `opacity`, `key`, `shading`, `names`, `layers` and `flows`.
    pub rest: Value,
}

impl Overview {
    /// All that [`Self::draw`] shows, but for the caption.
    pub fn scene(&self, title: &str) -> Scene {
        let mut scene = self.dots(OPACITY);
        let (color, opacity) = SHADE;
        scene.rest["title"] = visible(title).into();
        scene.rest["shading"] =
            json!({ "color": color, "opacity": opacity, "levels": self.shading() });
        scene.rest["names"] = json!(self.names());
        scene
    }

    fn dots(&self, opacity: f64) -> Scene {
        let mut looks = IndexSet::new();
        let mut dots = Vec::from_iter(self.spots.iter().map(|spot| {
            let colors = self.colors_of(spot);
            let height = self.height(spot, &colors);
            let look = looks.insert_full((colors, spot.is_overflow)).0;
            (height, [spot.at[0], spot.at[1], spot.share, look as f64])
        }));
        dots.sort_by_key(|dot| dot.0);
        let key = self.coloring.as_ref().map(|it| match &it.scale {
            None => json!({ "title": it.name, "entries": it.key() }),
            Some(scale) => json!({
                "title": it.name, "shades": it.colors, "range": scale.range,
                "ends": scale.ends, "are_dates": scale.are_dates,
            }),
        });
        let looks = Vec::from_iter(looks);
        Scene {
            dots: dots.into_iter().map(|dot| dot.1).collect(),
            rest: json!({ "frame": self.frame, "looks": looks, "opacity": opacity, "key": key }),
        }
    }
}

impl Figure {
    /// All that [`Self::draw`] shows on one panel, but for the caption.
    pub fn scene(&self) -> Scene {
        let backdrop = || Scene {
            dots: self
                .backdrop
                .iter()
                .map(|&[x, y]| [x, y, BACKDROP, 0.0])
                .collect(),
            rest: json!({ "looks": [[[PLAIN], false]], "opacity": 1.0 }),
        };
        let mut scene = self
            .colored
            .as_ref()
            .map_or_else(backdrop, |it| it.dots(FAINT));
        let contours = Vec::from_iter(self.layers.iter().map(|it| it.contours(self.kernel)));
        let frame @ [low, high] = self.frame(&contours);
        let pixel = (high[0] - low[0])
            .max(high[1] - low[1])
            .max(self.kernel.bandwidth)
            / PIXELS;
        let scaled = |at: Point, by: f64| at.map(|x| x * by);
        let layers = (self.layers.iter().zip(&contours).enumerate()).map(|(at, (layer, levels))| {
            let marks = [false, true].map(|is_hollow| {
                let points = layer.select(is_hollow).into_iter().filter(|_| layer.has_marks());
                let merged = figure::marks(&Vec::from_iter(points.map(|it| scaled(it, 1.0 / pixel))));
                Vec::from_iter(merged.iter().map(|&([x, y], count)| [x * pixel, y * pixel, count]))
            });
            let tags = layer.tags.iter().map(|Tag { at, heading, lines }| {
                let lines = [heading].into_iter().chain(lines).filter(|it| !it.is_empty());
                json!({ "at": at, "lines": Vec::from_iter(lines.map(|it| visible(it))) })
            });
            let style = layer.style(at);
            json!({
                "name": visible(&layer.name), "color": style.color, "text_color": style.text_color,
                "levels": levels, "solid": marks[0], "hollow": marks[1], "tags": Vec::from_iter(tags),
            })
        });
        let flow = |it: Flow, by| Flow {
            from: scaled(it.from, by),
            to: scaled(it.to, by),
            ..it
        };
        let flows = figure::flows(self.flows.iter().map(|&it| flow(it, 1.0 / pixel)));
        scene.rest["title"] = visible(&self.title).into();
        scene.rest["frame"] = json!(frame);
        scene.rest["layers"] = layers.collect();
        scene.rest["flows"] = flows.into_iter().map(|it| json!(flow(it, pixel))).collect();
        scene
    }
}
