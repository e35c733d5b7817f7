//! Figures of clouds: panels on shared axes, a legend and a caption.

mod layer;
mod merge;
mod panel;

pub use layer::{Flow, Layer, Tag};
pub(crate) use merge::{flows, marks};

use crate::axis::{Axes, Scale, number, numbers_width};
use crate::palette::PLAIN;
use crate::raster::Rings;
use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;
use crate::user_palette::or_plain;
use crate::{Kernel, Overview, Palette, Point, bounds, legend};

const GUTTER: f64 = 14.0;
/// The opacity of coloured dots behind the layers.
pub(crate) const FAINT: f64 = 0.4;

/// Clouds in the plane, drawn with one kernel and at one scale.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Shown at the top, unless empty.
    pub title: String,
    /// Follows the sentence that explains the shading.
    pub caption: String,
    /// Turns points into regions.
    pub kernel: Kernel,
    /// False if the vertical position means nothing, so that it gets no numbers.
    pub vertical_axis: bool,
    /// The nth layer has the nth colour, unless it has its own.
    pub layers: Vec<Layer>,
    /// One for each layer gives it a panel of its own. With none, the layers share one.
    pub panel_titles: Vec<String>,
    /// Arrows over the layers.
    pub flows: Vec<Flow>,
    /// Faint dots behind the layers, which are all in the frame.
    pub backdrop: Vec<Point>,
    /// An overview with a coloring, whose dots are drawn in place of the backdrop's.
    pub colored: Option<Overview>,
}

impl Figure {
    /// Colours the dots behind the layers, if they have a coloring, and otherwise the layers.
    pub fn paint(&mut self, palette: &Palette) {
        if let Some(overview) = &mut self.colored {
            return overview.paint(palette);
        }
        let colors = palette.colors(&Vec::from_iter(self.layers.iter().map(|it| &it.name)));
        (self.layers.iter_mut().zip(colors))
            .for_each(|(it, color)| it.color = Some(or_plain(color)));
    }

    /// The lowest and the highest corner of what is shown.
    pub(crate) fn frame(&self, contours: &[Vec<Rings>]) -> [Point; 2] {
        let outlines = contours.iter().filter_map(|levels| levels.first());
        let marked = self.layers.iter().filter(|layer| layer.has_marks());
        let marks = marked.flat_map(|layer| &layer.points);
        let shown = outlines.flatten().flatten().chain(marks);
        bounds(shown.chain(&self.backdrop).copied())
    }

    /// The SVG document.
    pub fn draw(&self) -> String {
        let (layers, titles) = (&self.layers, &self.panel_titles);
        let count = titles.len().max(1);
        let columns = match count {
            4 => 2,
            _ => count.div_ceil(count.div_ceil(4)),
        };
        let panel_width = [640.0, 460.0, 350.0, 280.0][columns - 1];
        let contours = Vec::from_iter(layers.iter().map(|it| it.contours(self.kernel)));
        let ([x, y], aspect) = self.scales(self.frame(&contours));
        let panel_height = (panel_width * aspect).round();
        let y_ticks = if self.vertical_axis {
            y.ticks()
        } else {
            vec![]
        };
        let left = MARGIN + numbers_width(&y_ticks);
        let width = left + columns as f64 * (panel_width + GUTTER) - GUTTER + MARGIN;
        let is_titled = titles.iter().any(|title| !title.is_empty());
        let title_height = if is_titled { 24.0 } else { 0.0 };
        let row_height = title_height + panel_height + GUTTER;

        let mut svg = Svg::new(&self.title, width);
        let names: Vec<&str> = layers.iter().map(|layer| &*layer.name).collect();
        legend::draw(&mut svg, &names, |svg, index, center| {
            let color = layers[index].style(index).color;
            let paint = format!(
                r#"rx="7" fill="{color}" fill-opacity="0.22" stroke="{color}" stroke-width="1.4""#
            );
            svg.rect(Rect::around(center, 24.0, 14.0), &paint);
            svg.mark(center, 3.4, layers[index].style(index), false);
        });
        if let Some(coloring) = self.colored.as_ref().and_then(|it| it.coloring.as_ref()) {
            legend::draw_coloring(&mut svg, coloring, FAINT);
        }
        for index in 0..count {
            let rect = Rect {
                left: left + (index % columns) as f64 * (panel_width + GUTTER),
                top: svg.top + title_height + (index / columns) as f64 * row_height,
                width: panel_width,
                height: panel_height,
            };
            let axes = Axes { rect, x, y };
            let numbered = [index + columns >= count, index % columns == 0];
            axes.draw(&mut svg, &x.ticks(), &y_ticks, numbered);
            if let Some(title) = titles.get(index).filter(|title| !title.is_empty()) {
                let title = Font::NAME.shorten(title, panel_width);
                let above = [rect.center()[0], rect.top - 11.0];
                svg.text(above, &title, Font::NAME, Align::Middle);
            }
            match &self.colored {
                Some(overview) => overview.draw_dots(&mut svg, rect, |at| axes.pixel(at), FAINT),
                None => svg.dots(&axes.pixels(&self.backdrop), PLAIN, 1.7, 1.0),
            }
            let own = index..if count == 1 { layers.len() } else { index + 1 };
            panel::draw(&mut svg, &axes, layers, &contours, own, &self.flows);
        }
        let description = match &*self.title {
            "" => &names.join(", "),
            title => title,
        };
        let key = if layers.iter().any(Layer::has_marks) {
            "Marks are a cloud's points, larger where several coincide, and shading is their density"
        } else {
            "Shading is the density of points"
        };
        let caption = format!(
            "{key} (bandwidth {}, outlined at {}). {}",
            number(self.kernel.bandwidth, 4),
            number(self.kernel.threshold, 4),
            self.caption
        );
        let bottom = svg.top + count.div_ceil(columns) as f64 * row_height + 14.0;
        svg.finish(description, &caption, bottom)
    }

    /// Scales that show a frame with equal units on both axes, and their height over their width.
    fn scales(&self, [low, high]: [Point; 2]) -> ([Scale; 2], f64) {
        let mut tags = self.layers.iter().flat_map(|layer| &layer.tags);
        let has_lists = tags.any(|tag| tag.lines.len() > 1);
        let size = (high[0] - low[0]).max(high[1] - low[1]);
        let room = (size * if has_lists { 0.3 } else { 0.14 }).max(2.0 * self.kernel.bandwidth);
        let [width, height] = [0, 1].map(|axis| high[axis] - low[axis] + room);
        let aspect = (height / width).clamp(0.5, 1.0);
        let width = width.max(height / aspect);
        let scale = |axis: usize, span: f64| {
            let middle = (low[axis] + high[axis]) / 2.0;
            Scale::Linear(middle - span / 2.0, middle + span / 2.0)
        };
        ([scale(0, width), scale(1, width * aspect)], aspect)
    }
}
