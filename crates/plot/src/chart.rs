//! Line charts: a grid of panels that share one legend.

use crate::axis::{Axes, Scale, numbers_width};
use crate::palette::{INK, Style};
use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;
use crate::{Picture, Point, legend};

const PANEL_WIDTH: f64 = 250.0;
const PANEL_HEIGHT: f64 = 210.0;
const TITLE_HEIGHT: f64 = 26.0;
const ROW_HEIGHT: f64 = TITLE_HEIGHT + PANEL_HEIGHT + 48.0;

/// A mean at `x`, with the range around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measurement {
    /// The position on the horizontal axis.
    pub x: f64,
    /// The value that the line goes through.
    pub mean: f64,
    /// The bottom of the band.
    pub low: f64,
    /// The top of the band.
    pub high: f64,
}

/// One line. Series of the same name look the same in every panel.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// The entry in the legend.
    pub name: String,
    /// In any order. Those with a value that is not finite are left out.
    pub measurements: Vec<Measurement>,
    /// Sets a family of series apart, such as the baselines.
    pub dashed: bool,
}

/// One set of axes, fitted to its own series.
#[derive(Clone, Debug, Default)]
pub struct ChartPanel {
    /// Shown above the panel.
    pub title: String,
    /// Later series are drawn over earlier ones.
    pub series: Vec<Series>,
}

/// Panels of lines with bands, in a grid.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Shown at the top, unless empty.
    pub title: String,
    /// Shown at the bottom in small print, unless empty.
    pub caption: String,
    /// The name of the horizontal axis.
    pub x_label: String,
    /// The name of the vertical axis.
    pub y_label: String,
    /// Whether the horizontal axis is logarithmic.
    pub log_x: bool,
    /// Whether the vertical axis is logarithmic. Zero is then drawn at the bottom edge.
    pub log_y: bool,
    /// Panels in a row; by default up to four.
    pub columns: Option<usize>,
    /// In reading order.
    pub panels: Vec<ChartPanel>,
}

impl Chart {
    /// Draws the chart.
    pub fn draw(&self) -> Picture {
        let count = self.panels.len().max(1);
        let columns = self
            .columns
            .unwrap_or(count.div_ceil(count.div_ceil(4)))
            .clamp(1, count);
        let zoom = if count == 1 { 1.7 } else { 1.0 };
        let scales: Vec<[Scale; 2]> = self.panels.iter().map(|panel| self.scales(panel)).collect();
        let gutter = scales
            .iter()
            .map(|[_, y]| numbers_width(&y.ticks()))
            .fold(0.0, f64::max)
            + 14.0;
        let column_width = gutter + PANEL_WIDTH * zoom;
        let row_height = ROW_HEIGHT + PANEL_HEIGHT * (zoom - 1.0);
        let width = 2.0 * MARGIN + 8.0 + columns as f64 * column_width;

        let mut kinds: Vec<&Series> = Vec::new();
        for series in self.panels.iter().flat_map(|panel| &panel.series) {
            if kinds.iter().all(|kind| kind.name != series.name) {
                kinds.push(series);
            }
        }
        let entries: Vec<_> = kinds
            .iter()
            .enumerate()
            .map(|(i, kind)| (&*kind.name, Style(i)))
            .collect();
        let mut svg = Svg::default();
        let top = svg.heading(&self.title, width);
        let top = legend::draw(&mut svg, &entries, width, top, |svg, index, [x, y]| {
            stroke(
                svg,
                &[[x - 13.0, y], [x + 13.0, y]],
                Style(index),
                kinds[index].dashed,
            );
        });

        for (index, (panel, &[x, y])) in self.panels.iter().zip(&scales).enumerate() {
            let rect = Rect {
                left: MARGIN + 8.0 + gutter + (index % columns) as f64 * column_width,
                top: top + TITLE_HEIGHT + (index / columns) as f64 * row_height,
                width: PANEL_WIDTH * zoom,
                height: PANEL_HEIGHT * zoom,
            };
            let axes = Axes { rect, x, y };
            axes.draw(&mut svg, &x_ticks(panel, &axes), &y.ticks(), [true, true]);
            let [middle_x, middle_y] = rect.center();
            let title = Font::NAME.shorten(&panel.title, rect.width);
            svg.text(
                [middle_x, rect.top - 12.0],
                &title,
                Font::NAME,
                INK,
                Align::Middle,
            );
            svg.text(
                [middle_x, rect.bottom() + 29.0],
                &self.x_label,
                Font::BODY,
                INK,
                Align::Middle,
            );
            if index % columns == 0 {
                svg.upright_text([MARGIN + 5.0, middle_y], &self.y_label, Font::BODY, INK);
            }
            for series in &panel.series {
                let style = kinds
                    .iter()
                    .position(|kind| kind.name == series.name)
                    .unwrap_or(0);
                series.draw(&mut svg, &axes, Style(style));
            }
        }
        svg.finish(
            &self.title,
            &self.caption,
            width,
            top + count.div_ceil(columns) as f64 * row_height,
        )
    }

    fn scales(&self, panel: &ChartPanel) -> [Scale; 2] {
        let all = || panel.series.iter().flat_map(Series::finite);
        [
            Scale::covering(all().map(|m| m.x), self.log_x),
            Scale::covering(all().flat_map(|m| [m.low, m.mean, m.high]), self.log_y),
        ]
    }
}

/// The measured positions themselves if they are whole numbers with room between them, else round values.
fn x_ticks(panel: &ChartPanel, axes: &Axes) -> Vec<f64> {
    let mut measured: Vec<f64> = panel
        .series
        .iter()
        .flat_map(Series::finite)
        .map(|m| m.x)
        .collect();
    measured.sort_by(f64::total_cmp);
    measured.dedup();
    let gap =
        |pair: &[f64]| (axes.x.fraction(pair[1]) - axes.x.fraction(pair[0])) * axes.rect.width;
    let roomy = measured
        .windows(2)
        .all(|pair| gap(pair) > numbers_width(pair));
    if roomy && measured.iter().all(|x| x.fract() == 0.0) {
        measured
    } else {
        axes.x.ticks()
    }
}

impl Series {
    fn finite(&self) -> impl Iterator<Item = &Measurement> {
        self.measurements
            .iter()
            .filter(|m| [m.x, m.mean, m.low, m.high].iter().all(|v| v.is_finite()))
    }

    fn draw(&self, svg: &mut Svg, axes: &Axes, style: Style) {
        let mut sorted: Vec<&Measurement> = self.finite().collect();
        sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
        let trace = |value: fn(&Measurement) -> f64| -> Vec<Point> {
            sorted.iter().map(|m| axes.pixel([m.x, value(m)])).collect()
        };
        let (means, lows, highs) = (trace(|m| m.mean), trace(|m| m.low), trace(|m| m.high));
        match means.len() {
            0 => {}
            1 => svg.line(&[lows[0], highs[0]], style.color(), 1.2, ""),
            _ => {
                let band = lows.into_iter().chain(highs.into_iter().rev()).collect();
                svg.shape(
                    &[band],
                    &format!(r#"fill="{}" fill-opacity="0.16""#, style.color()),
                );
                stroke(svg, &means, style, self.dashed);
            }
        }
        for mean in means {
            svg.mark(mean, 3.4, style);
        }
    }
}

fn stroke(svg: &mut Svg, points: &[Point], style: Style, dashed: bool) {
    let (width, dashes) = if dashed {
        (1.5, r#"stroke-dasharray="5 3""#)
    } else {
        (2.0, "")
    };
    svg.line(points, style.color(), width, dashes);
}
