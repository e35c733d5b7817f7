//! What is inside one panel of a figure: regions, arrows, marks and tags, from back to front.

use super::{Flow, Layer, Panel, Tag, merge};
use crate::axis::Axes;
use crate::labels::Placer;
use crate::palette::{INK, Style};
use crate::svg::{Align, Rect, Svg};
use crate::text::Font;
use crate::{Point, squared_distance};

/// More marks than this would hide the shading of their layer.
pub(super) const MOST_MARKS: usize = 400;

/// The closed curves of one level of shading.
type Level = Vec<Vec<Point>>;

impl Panel {
    /// `regions` holds the levels of each of `layers`.
    pub(super) fn draw(
        &self,
        svg: &mut Svg,
        axes: &Axes,
        layers: &[Layer],
        regions: &[Vec<Level>],
    ) {
        let pixels =
            |points: &[Point]| -> Vec<Point> { points.iter().map(|&at| axes.pixel(at)).collect() };
        let rings =
            |level: &Level| -> Level { level.iter().map(|ring| thinned(pixels(ring))).collect() };
        let outline = |index: usize| regions[index].first().map(rings).unwrap_or_default();
        let stroke = |index: usize, rest: &str| {
            format!(r#"fill="none" stroke="{}" {rest}"#, Style(index).color())
        };
        let mut placer = Placer::new(axes.rect);

        for &index in &self.outlines {
            svg.shape(
                &outline(index),
                &stroke(index, r#"stroke-opacity="0.55" stroke-dasharray="3 3""#),
            );
        }
        // Interleaving the levels mixes overlapping colours evenly, whichever layer comes last.
        let strength = if self.flows.is_empty() { 1.0 } else { 0.55 };
        for level in 0..regions.iter().map(Vec::len).max().unwrap_or(0) {
            let opacity = strength * if level == 0 { 0.14 } else { 0.085 };
            for &index in &self.layers {
                let paint = format!(
                    r#"fill="{}" fill-opacity="{opacity:.3}""#,
                    Style(index).color()
                );
                svg.shape(
                    &regions[index].get(level).map(rings).unwrap_or_default(),
                    &paint,
                );
            }
        }
        for &index in &self.layers {
            let outline = outline(index);
            svg.shape(&outline, &stroke(index, r#"stroke-width="1.6""#));
            placer.avoid(outline.into_iter().flatten(), 1.5);
            // A name reads best inside its region, but a list would hide too much of it.
            if layers[index].tags.iter().any(|tag| !tag.lines.is_empty()) {
                placer.avoid(regions[index].iter().flat_map(rings).flatten(), 3.0);
            }
        }
        let in_pixels = |flow: &Flow| Flow {
            from: axes.pixel(flow.from),
            to: axes.pixel(flow.to),
            ..*flow
        };
        for flow in merge::flows(self.flows.iter().map(in_pixels)) {
            arrow(svg, flow);
        }
        for &index in &self.layers {
            let marks = pixels(&layers[index].points);
            if marks.len() > MOST_MARKS {
                continue;
            }
            let radius = if marks.len() > 48 { 1.6 } else { 2.6 };
            for (at, count) in merge::marks(&marks) {
                svg.mark(at, radius * count.min(16.0).powf(0.4), Style(index));
            }
            placer.avoid(marks, 10.0 * radius);
        }
        let tags = || {
            self.layers
                .iter()
                .flat_map(|&index| layers[index].tags.iter().map(move |tag| (index, tag)))
        };
        placer.avoid(tags().map(|(_, tag)| axes.pixel(tag.at)), 100.0);
        for (index, tag) in tags() {
            tag.draw(svg, &mut placer, axes, Style(index));
        }
    }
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
        let width = lines
            .iter()
            .map(|(font, line)| font.width(line))
            .fold(0.0, f64::max);
        let height: f64 = lines.iter().map(|(font, _)| font.line_height()).sum();
        let boxed = lines.len() > 1;
        let padding = if boxed { 6.0 } else { 0.0 };
        let anchor = axes.pixel(self.at);
        let rect: Rect = placer.place(anchor, width + 6.0 + padding, height + padding);

        svg.line(&[anchor, rect.nearest(anchor)], style.text_color(), 0.9, "");
        let border = if boxed { style.color() } else { "none" };
        svg.rect(
            rect,
            &format!(
                r#"rx="4" fill="white" fill-opacity="0.85" stroke="{border}" stroke-width="0.8""#
            ),
        );
        let mut top = rect.top + padding / 2.0;
        for (font, line) in &lines {
            let at = [rect.center()[0], top + font.line_height() / 2.0];
            svg.text(at, line, *font, style.text_color(), Align::Middle);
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
    let back = |along: f64, aside: f64| {
        [
            to[0] - along * dx - aside * dy,
            to[1] - along * dy + aside * dx,
        ]
    };
    let (width, opacity) = (
        0.2 + 1.4 * share.min(9.0).sqrt(),
        0.2 + 0.6 * share.min(1.0).sqrt(),
    );
    let head = (4.0 + 2.5 * width).min(length - 6.0);
    svg.line(
        &[from, back(6.0 + head, 0.0)],
        INK,
        width,
        &format!(r#"stroke-opacity="{opacity:.2}""#),
    );
    let corners = vec![
        back(6.0, 0.0),
        back(6.0 + head, 0.4 * head),
        back(6.0 + head, -0.4 * head),
    ];
    svg.shape(
        &[corners],
        &format!(r#"fill="{INK}" fill-opacity="{opacity:.2}""#),
    );
}
