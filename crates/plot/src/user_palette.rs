//! Colours that the user chooses, and ramps.

use std::fmt;
use std::str::FromStr;

use crate::palette::PLAIN;
use crate::text::visible;

/// Close to viridis, without the end that is too faint on white.
pub(crate) const VIRIDIS: [Rgb; 5] = [
    Rgb([68, 1, 84]),
    Rgb([60, 79, 138]),
    Rgb([35, 138, 141]),
    Rgb([74, 193, 109]),
    Rgb([223, 217, 24]),
];

/// A colour. It is parsed from any form of CSS, such as `teal` or `#1b9e77`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgb(pub [u8; 3]);

impl FromStr for Rgb {
    type Err = svgtypes::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let color: svgtypes::Color = text.parse()?;
        Ok(Self([color.red, color.green, color.blue]))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// `count` colours at even steps through the `stops`.
pub(crate) fn ramp(stops: &[Rgb], count: usize) -> impl Iterator<Item = Rgb> {
    let last = stops.len().checked_sub(1);
    (0..count).filter_map(move |step| {
        let along = (step * last?) as f64 / (count - 1).max(1) as f64;
        let [from, to] =
            [along.floor(), along.ceil()].map(|at| stops[at as usize].0.map(f64::from));
        let mix = |channel: usize| from[channel] + (to[channel] - from[channel]) * along.fract();
        Some(Rgb([0, 1, 2].map(|channel| mix(channel) as u8)))
    })
}

/// The user's own colours.
#[derive(Clone, Debug, PartialEq)]
pub enum Palette {
    /// One for each category, region or item, in order. For numbers they are the stops of a ramp.
    List(Vec<Rgb>),
    /// The stops of a ramp, along which categories are spaced evenly.
    Ramp(Vec<Rgb>),
    /// For the categories, regions or items of these names.
    Named(Vec<(String, Rgb)>),
}

impl Palette {
    /// The colour of each of `names` that gets one.
    pub fn colors(&self, names: &[impl AsRef<str>]) -> Vec<Option<Rgb>> {
        let named = |pairs: &[(String, Rgb)], name: &str| {
            Some(
                pairs
                    .iter()
                    .find(|pair| visible(&pair.0) == visible(name))?
                    .1,
            )
        };
        let mut colors = match self {
            Self::List(colors) => Vec::from_iter(colors.iter().copied().map(Some)),
            Self::Ramp(stops) => ramp(stops, names.len()).map(Some).collect(),
            Self::Named(pairs) => names.iter().map(|it| named(pairs, it.as_ref())).collect(),
        };
        colors.resize(names.len(), None);
        colors
    }
}

/// `color`, or else the grey of what has none.
pub(crate) fn or_plain(color: Option<Rgb>) -> String {
    color.map_or(PLAIN.into(), |it| it.to_string())
}
