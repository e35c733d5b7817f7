//! What is inside one panel of a figure: regions, arrows, marks and tags, from back to front.

use std::ops::Range;

use super::layer::{Flow, Layer, Tag};
use super::merge;
use crate::axis::Axes;
use crate::labels::Placer;
use crate::palette::{INK, Style};
use crate::raster::Rings;
use crate::svg::{Align, Svg};
use crate::text::Font;
use crate::{Point, squared_distance};

/// In a figure of up to this many layers, a panel outlines those of the others, for comparison.
const MOST_OUTLINED: usize = 4;

/// Draws the `own` layers. `contours` holds the levels of each of `layers`.
pub(super) fn draw(
    svg: &mut Svg,
    axes: &Axes,
    layers: &[Layer],
    contours: &[Vec<Rings>],
    own: Range<usize>,
    flows: &[Flow],
) {
    let rings = |index: usize, level: usize| -> Rings {
        let rings = contours[index].get(level).into_iter().flatten();
        rings.map(|ring| thinned(axes.pixels(ring))).collect()
    };
    let stroke = |index: usize, rest: &str| {
        format!(
            r#"fill="none" stroke="{}" {rest}"#,
            layers[index].style(index).color
        )
    };
    let mut placer = Placer::new(axes.rect);

    for index in (0..layers.len()).filter(|at| layers.len() <= MOST_OUTLINED && !own.contains(at)) {
        let paint = stroke(index, r#"stroke-opacity="0.55" stroke-dasharray="3 3""#);
        svg.shape(&rings(index, 0), &paint);
    }
    // Interleaving the levels mixes overlapping colours evenly, whichever layer comes last.
    let levels = contours.iter().map(Vec::len).max().unwrap_or(0);
    let strength = if flows.is_empty() { 1.0 } else { 0.55 };
    for level in 0..levels {
        let opacity = strength * if level == 0 { 0.14 } else { 0.085 };
        for index in own.clone() {
            let color = layers[index].style(index).color;
            let paint = format!(r#"fill="{color}" fill-opacity="{opacity:.3}""#);
            svg.shape(&rings(index, level), &paint);
        }
    }
    for index in own.clone() {
        let outline = rings(index, 0);
        svg.shape(&outline, &stroke(index, r#"stroke-width="1.6""#));
        placer.avoid(outline.concat(), 1.5);
        // A name reads best inside its region, but a list would hide too much of it.
        if layers[index].tags.iter().any(|tag| !tag.lines.is_empty()) {
            placer.avoid((0..levels).flat_map(|at| rings(index, at).concat()), 3.0);
        }
    }
    let in_pixels = |flow: &Flow| Flow {
        from: axes.pixel(flow.from),
        to: axes.pixel(flow.to),
        ..*flow
    };
    for flow in merge::flows(flows.iter().map(in_pixels)) {
        arrow(svg, flow);
    }
    for index in own.clone().filter(|&index| layers[index].has_marks()) {
        let marks = axes.pixels(&layers[index].points);
        let radius = if marks.len() > 48 { 1.6 } else { 2.6 };
        for is_hollow in [true, false] {
            for (at, count) in merge::marks(&axes.pixels(&layers[index].select(is_hollow))) {
                svg.mark(
                    at,
                    radius * count.min(16.0).powf(0.4),
                    layers[index].style(index),
                    is_hollow,
                );
            }
        }
        placer.avoid(marks, 10.0 * radius);
    }
    let tags = own.flat_map(|index| layers[index].tags.iter().map(move |tag| (index, tag)));
    placer.avoid(tags.clone().map(|(_, tag)| axes.pixel(tag.at)), 100.0);
    tags.for_each(|(index, tag)| tag.draw(svg, &mut placer, axes, layers[index].style(index)));
}

/// A curve without the corners that are too close together to see, which keeps the file small.
fn thinned(mut curve: Vec<Point>) -> Vec<Point> {
    if curve.len() > 24 {
        curve.dedup_by(|next, kept| squared_distance(*next, *kept) < 6.0);
    }
    curve
}

impl Tag {
    fn draw(&self, svg: &mut Svg, placer: &mut Placer, axes: &Axes, style: Style) {
        let heading = (!self.heading.is_empty()).then_some((Font::NAME, &self.heading));
        let lines: Vec<(Font, String)> = (heading.into_iter())
            .chain(self.lines.iter().map(|line| (Font::BODY, line)))
            .map(|(font, line)| (font, font.shorten(line, 0.45 * axes.rect.width)))
            .collect();
        let widths = lines.iter().map(|(font, line)| font.width(line));
        let width = widths.fold(0.0, f64::max);
        let height: f64 = lines.iter().map(|(font, _)| font.line_height()).sum();
        let boxed = lines.len() > 1;
        let padding = if boxed { 6.0 } else { 0.0 };
        let anchor = axes.pixel(self.at);
        let rect = placer.place(anchor, width + 6.0 + padding, height + padding);

        let color = style.text_color;
        svg.line(&[anchor, rect.nearest(anchor)], color, 0.9, "");
        let border = if boxed { style.color } else { "none" };
        let fill = r#"rx="4" fill="white" fill-opacity="0.85""#;
        let paint = format!(r#"{fill} stroke="{border}" stroke-width="0.8""#);
        svg.rect(rect, &paint);
        let mut top = rect.top + padding / 2.0;
        for (font, line) in lines {
            let at = [rect.center()[0], top + font.line_height() / 2.0];
            svg.text(at, &line, Font { color, ..font }, Align::Middle);
            top += font.line_height();
        }
    }
}

/// Draws a flow whose ends are in pixels. It stops short of the mark that it points at.
fn arrow(svg: &mut Svg, Flow { from, to, share }: Flow) {
    let length = squared_distance(from, to).sqrt();
    if length < 9.0 {
        return;
    }
    let [dx, dy] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
    let [x, y] = to;
    let back = |by: f64, aside: f64| [x - by * dx - aside * dy, y - by * dy + aside * dx];
    let width = 0.2 + 1.4 * share.min(9.0).sqrt();
    let opacity = 0.2 + 0.6 * share.min(1.0).sqrt();
    let head = (4.0 + 2.5 * width).min(length - 6.0);
    let paint = format!(r#"stroke-opacity="{opacity:.2}""#);
    svg.line(&[from, back(6.0 + head, 0.0)], INK, width, &paint);
    let [left, right] = [0.4, -0.4].map(|side| back(6.0 + head, side * head));
    let paint = format!(r#"fill="{INK}" fill-opacity="{opacity:.2}""#);
    svg.shape(&[vec![back(6.0, 0.0), left, right]], &paint);
}
