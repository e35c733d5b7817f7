//! Log-log line charts: a grid of panels that share one legend.

use crate::axis::{Axes, STRIP, Scale, numbers_width};
use crate::palette::{FRAME, Style};
use crate::svg::{Align, MARGIN, Rect, Svg};
use crate::text::Font;
use crate::{Point, legend};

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

/// Panels of lines with bands, up to four in a row. Both axes are logarithmic, and zero is drawn at
/// the edge. Where one line runs far below all others, that part of the panel is squeezed and shaded.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Shown at the bottom in small print, unless empty.
    pub caption: String,
    /// The name of the horizontal axis.
    pub x_label: String,
    /// The name of the vertical axis.
    pub y_label: String,
    /// In reading order.
    pub panels: Vec<ChartPanel>,
}

impl Chart {
    /// The SVG document.
    pub fn draw(&self) -> String {
        let count = self.panels.len().max(1);
        let columns = count.div_ceil(count.div_ceil(4));
        let zoom = if count == 1 { 1.7 } else { 1.0 };
        let scales: Vec<[Scale; 2]> = self.panels.iter().map(ChartPanel::scales).collect();
        let gutters = scales.iter().map(|[_, y]| numbers_width(&y.ticks()));
        let gutter = gutters.fold(0.0, f64::max) + 14.0;
        let column_width = gutter + PANEL_WIDTH * zoom;
        let row_height = ROW_HEIGHT + PANEL_HEIGHT * (zoom - 1.0);

        let (mut names, mut dashed) = (Vec::<&str>::new(), Vec::new());
        for series in self.panels.iter().flat_map(|panel| &panel.series) {
            if !names.contains(&&*series.name) {
                names.push(&series.name);
                dashed.push(series.dashed);
            }
        }
        let mut svg = Svg::new("", 2.0 * MARGIN + 8.0 + columns as f64 * column_width);
        legend::draw(&mut svg, &names, |svg, index, [x, y]| {
            let ends = [[x - 13.0, y], [x + 13.0, y]];
            stroke(svg, &ends, Style::nth(index), dashed[index]);
            svg.mark([x, y], 3.4, Style::nth(index), false);
        });

        for (index, (panel, &[x, y])) in self.panels.iter().zip(&scales).enumerate() {
            let rect = Rect {
                left: MARGIN + 8.0 + gutter + (index % columns) as f64 * column_width,
                top: svg.top + TITLE_HEIGHT + (index / columns) as f64 * row_height,
                width: PANEL_WIDTH * zoom,
                height: PANEL_HEIGHT * zoom,
            };
            let axes = Axes { rect, x, y };
            if let Scale::Bent(..) = y {
                let height = STRIP * rect.height;
                let strip = Rect {
                    top: rect.bottom() - height,
                    height,
                    ..rect
                };
                svg.rect(strip, &format!(r#"fill="{FRAME}" fill-opacity="0.35""#));
            }
            axes.draw(&mut svg, &x_ticks(panel, &axes), &y.ticks(), [true, true]);
            let [x, y] = rect.center();
            let title = Font::NAME.shorten(&panel.title, rect.width);
            svg.text([x, rect.top - 12.0], &title, Font::NAME, Align::Middle);
            let below = [x, rect.bottom() + 29.0];
            svg.text(below, &self.x_label, Font::BODY, Align::Middle);
            if index % columns == 0 {
                svg.vertical_text([MARGIN + 5.0, y], &self.y_label, Font::BODY);
            }
            for series in &panel.series {
                let entry = names.iter().position(|&name| name == series.name);
                series.draw(&mut svg, &axes, Style::nth(entry.unwrap_or(0)));
            }
        }
        let bottom = svg.top + count.div_ceil(columns) as f64 * row_height;
        let note = match scales.iter().any(|[_, y]| matches!(y, Scale::Bent(..))) {
            true => " In a shaded strip, the scale is squeezed.",
            false => "",
        };
        svg.finish("", (self.caption.clone() + note).trim(), bottom)
    }
}

impl ChartPanel {
    fn measurements(&self) -> impl Iterator<Item = &Measurement> {
        self.series.iter().flat_map(Series::finite)
    }

    fn scales(&self) -> [Scale; 2] {
        let xs = self.measurements().map(|m| m.x);
        let ys = self.measurements().flat_map(|m| [m.low, m.mean, m.high]);
        let lowest = |series: &Series| series.finite().map(|m| m.low).reduce(f64::min);
        let mut lows = Vec::from_iter(self.series.iter().filter_map(lowest));
        lows.sort_by(f64::total_cmp);
        let y = Scale::log_covering(ys);
        // Two lines need no help to be told apart.
        let y = if lows.len() > 2 {
            y.bent_below(lows[1])
        } else {
            y
        };
        [Scale::log_covering(xs), y]
    }
}

/// The measured positions themselves if they are whole numbers with room between them, else round values.
fn x_ticks(panel: &ChartPanel, axes: &Axes) -> Vec<f64> {
    let mut measured: Vec<f64> = panel.measurements().map(|m| m.x).collect();
    measured.sort_by(f64::total_cmp);
    measured.dedup();
    let gap = |a, b| (axes.x.fraction(b) - axes.x.fraction(a)) * axes.rect.width;
    let has_room = |pair: &[f64]| gap(pair[0], pair[1]) > numbers_width(pair);
    if measured.windows(2).all(has_room) && measured.iter().all(|x| x.fract() == 0.0) {
        return measured;
    }
    axes.x.ticks()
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
            1 => svg.line(&[lows[0], highs[0]], style.color, 1.2, ""),
            _ => {
                let band = lows.into_iter().chain(highs.into_iter().rev()).collect();
                let paint = format!(r#"fill="{}" fill-opacity="0.16""#, style.color);
                svg.shape(&[band], &paint);
                stroke(svg, &means, style, self.dashed);
            }
        }
        for mean in means {
            svg.mark(mean, 3.4, style, false);
        }
    }
}

fn stroke(svg: &mut Svg, points: &[Point], style: Style, dashed: bool) {
    match dashed {
        true => svg.line(points, style.color, 1.5, r#"stroke-dasharray="5 3""#),
        false => svg.line(points, style.color, 2.0, ""),
    }
}
