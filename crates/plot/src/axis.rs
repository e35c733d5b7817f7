//! Scales, ticks and the frame of a panel.
//!
//! The ticks are ours. plotters 0.3.7 gives none on a log axis from 0.02 to 0.09, and on 129 of
//! 1,000 linear axes its zero is a rounding error. axis-ticks 0.1 has no log axis, and gives ticks
//! outside the range.

use crate::Point;
use crate::palette::{FRAME, GRID};
use crate::svg::{Align, Rect, Svg};
use crate::text::Font;

/// The two ends of an axis.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scale {
    Linear(f64, f64),
    /// The ends are logarithms to base 10.
    Log(f64, f64),
    /// Logarithmic on both sides of a knee, the middle number. Below it is squeezed into [`STRIP`].
    Bent(f64, f64, f64),
}

/// The share of a bent axis that lies below its knee.
pub(crate) const STRIP: f64 = 0.2;

impl Scale {
    /// A logarithmic scale with a little room around the positive `values`.
    pub fn log_covering(values: impl Iterator<Item = f64>) -> Scale {
        let logs = values.map(f64::log10).filter(|log| log.is_finite());
        let ranges = logs.map(|log| (log, log));
        let Some((low, high)) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Scale::Log(0.0, 1.0);
        };
        let room = match high - low {
            span if span > 1e-9 * high.abs() => 0.06 * span,
            _ => 0.5 * high.abs().max(1.0),
        };
        Scale::Log(low - room, high + room)
    }

    /// This scale, bent just below `least` if what is lower spans a factor of 5 and would take well
    /// over a [`STRIP`].
    pub fn bent_below(self, least: f64) -> Scale {
        let is_crowding = (1.75 * STRIP..0.95).contains(&self.fraction(least));
        match self {
            Scale::Log(low, high) if is_crowding && least > 5.0 * 10f64.powf(low) => {
                let knee = least.log10() - 0.06 * (high - least.log10());
                Scale::Bent(low, knee, high - 0.06 * (knee - low))
            }
            _ => self,
        }
    }

    /// Where `value` lies, from 0 to 1. What a log scale cannot show lies at 0.
    pub fn fraction(self, value: f64) -> f64 {
        match self {
            Scale::Linear(low, high) => ((value - low) / (high - low)).clamp(0.0, 1.0),
            Scale::Log(low, high) => Scale::Linear(low, high).fraction(value.max(0.0).log10()),
            Scale::Bent(low, knee, high) => {
                let (below, above) = (Scale::Log(low, knee), Scale::Log(knee, high));
                STRIP * below.fraction(value) + (1.0 - STRIP) * above.fraction(value)
            }
        }
    }

    /// Round values within the range.
    pub fn ticks(self) -> Vec<f64> {
        match self {
            Scale::Linear(low, high) => linear_ticks(low, high),
            Scale::Log(low, high) => log_ticks(low, high),
            Scale::Bent(low, knee, high) => {
                let mut ticks = [log_ticks(low, knee), log_ticks(knee, high)].concat();
                // From the top down, without those whose numbers would touch.
                ticks.reverse();
                ticks.dedup_by(|lower, kept| self.fraction(*kept) - self.fraction(*lower) < 0.06);
                ticks
            }
        }
    }
}

fn log_ticks(log_low: f64, log_high: f64) -> Vec<f64> {
    let (low, high) = (10f64.powf(log_low), 10f64.powf(log_high));
    let decades = log_high - log_low;
    let multiples: &[f64] = match decades {
        ..0.8 => return linear_ticks(low, high),
        ..2.6 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    (log_low.floor() as i32..=log_high.ceil() as i32)
        .step_by((decades / 7.0).ceil() as usize)
        .flat_map(|power| multiples.iter().map(move |times| times * 10f64.powi(power)))
        .filter(|tick| (low..=high).contains(tick))
        .collect()
}

fn linear_ticks(low: f64, high: f64) -> Vec<f64> {
    let least = (high - low) / 6.5;
    let unit = 10f64.powf(least.log10().floor());
    let mut steps = [unit, 2.0 * unit, 5.0 * unit].into_iter();
    let step = steps.find(|&step| step >= least).unwrap_or(10.0 * unit);
    let ticks = (0..8).map(|i| ((low / step).ceil() + f64::from(i)) * step);
    ticks.filter(|tick| *tick <= high).collect()
}

/// `value` to at most `digits` significant digits, without trailing zeros.
pub fn number(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let text = match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e6 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    };
    text.replace('-', "−")
}

/// A rectangle of the page and the values that it spans.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    pub rect: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Axes {
    pub fn pixel(&self, [x, y]: Point) -> Point {
        let left = self.rect.left + self.rect.width * self.x.fraction(x);
        [
            left,
            self.rect.bottom() - self.rect.height * self.y.fraction(y),
        ]
    }

    pub fn pixels(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&at| self.pixel(at)).collect()
    }

    /// Draws a grid line at each tick, then the frame. `numbered` says which axes show their values.
    pub fn draw(&self, svg: &mut Svg, x_ticks: &[f64], y_ticks: &[f64], numbered: [bool; 2]) {
        let rect = self.rect;
        for &tick in x_ticks {
            let [x, _] = self.pixel([tick, 0.0]);
            svg.line(&[[x, rect.top], [x, rect.bottom()]], GRID, 1.0, "");
            if numbered[0] {
                let at = [x, rect.bottom() + 11.0];
                svg.text(at, &number(tick, 7), Font::SMALL, Align::Middle);
            }
        }
        for &tick in y_ticks {
            let [_, y] = self.pixel([0.0, tick]);
            svg.line(&[[rect.left, y], [rect.right(), y]], GRID, 1.0, "");
            if numbered[1] {
                let at = [rect.left - 5.0, y];
                svg.text(at, &number(tick, 7), Font::SMALL, Align::End);
            }
        }
        svg.rect(rect, &format!(r#"fill="none" stroke="{FRAME}""#));
    }
}

/// The room that the numbers of a vertical axis take.
pub(crate) fn numbers_width(ticks: &[f64]) -> f64 {
    let width = |&tick: &f64| Font::SMALL.width(&number(tick, 7)) + 5.0;
    ticks.iter().map(width).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale) -> Vec<String> {
        scale
            .ticks()
            .into_iter()
            .map(|tick| number(tick, 7))
            .collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(
            labels(Scale::Linear(-0.12, 0.33)),
            ["−0.1", "0", "0.1", "0.2", "0.3"]
        );
        let log = |low, high| labels(Scale::log_covering([low, high].into_iter()));
        assert_eq!(log(0.01, 0.2), ["0.01", "0.02", "0.05", "0.1", "0.2"]);
        assert_eq!(log(0.02, 0.09), ["0.02", "0.04", "0.06", "0.08"]);
        assert_eq!(log(1e-5, 0.1), ["1e−5", "0.0001", "0.001", "0.01", "0.1"]);
    }
}
