//! The colours that one column of a table gives to items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::palette::{COLORS, PLAIN, ramp};
use crate::text::visible;
use crate::{number, quantile};

const SHADES: usize = 48;
/// This share of the numbers may lie beyond each end of a scale, so that outliers do not set its range.
const CLIPPED: f64 = 0.01;

/// A colour for each item, and the key to them.
#[derive(Clone, Debug, Serialize)]
pub struct Coloring {
    /// The name of its column.
    pub name: String,
    pub(crate) colors: Vec<String>,
    /// What each colour stands for. Empty for a scale.
    pub categories: Vec<String>,
    /// What the first and the last colour of a scale stand for.
    pub(crate) ends: Option<[String; 2]>,
    /// For each item an index into `colors`, or one past them if it has no value.
    #[serde(skip)]
    pub(crate) codes: Vec<u16>,
}

impl Coloring {
    /// A column with more distinct values is no set of categories.
    pub const MOST_CATEGORIES: usize = 1000;

    /// From each item's category, or `""`. If there are more than colours, the smallest are grey.
    /// `None` past [`Self::MOST_CATEGORIES`].
    pub fn of_categories(name: &str, cells: &[&str]) -> Option<Self> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for cell in cells.iter().filter(|cell| !cell.is_empty()) {
            *counts.entry(cell).or_default() += 1;
            if counts.len() > Self::MOST_CATEGORIES {
                return None;
            }
        }
        let mut names: Vec<&str> = counts.keys().copied().collect();
        names.sort_by_key(|name| (name.parse().unwrap_or(i64::MAX), name.to_lowercase()));
        if names.len() > COLORS.len() {
            names.sort_by_key(|name| Reverse(counts[name]));
        }
        let codes: HashMap<&str, u16> = names.iter().copied().zip(0..).collect();
        let code = |cell| codes.get(cell).copied().unwrap_or(names.len() as u16);
        let color = |at| COLORS.get(at).copied().unwrap_or(PLAIN).into();
        Some(Self {
            name: visible(name),
            colors: (0..names.len()).map(color).collect(),
            categories: names.iter().map(|name| visible(name)).collect(),
            ends: None,
            codes: cells.iter().map(code).collect(),
        })
    }

    /// From each item's number. One that is not finite counts as missing.
    pub fn of_numbers(name: &str, numbers: &[f64]) -> Self {
        Self::of_quantities(name, numbers, |_| None)
    }

    /// [`Self::of_numbers`], where `spell` may give the text of an item's value, such as a date.
    pub fn of_quantities(
        name: &str,
        numbers: &[f64],
        spell: impl Fn(usize) -> Option<String>,
    ) -> Self {
        let known = || numbers.iter().copied().filter(|x| x.is_finite());
        let range = |cut: f64| [cut, 1.0 - cut].map(|at| quantile(known(), at).unwrap_or(0.0));
        let (whole, clipped) = (range(0.0), range(CLIPPED));
        let [low, high] = if clipped[0] < clipped[1] {
            clipped
        } else {
            whole
        };
        // The ends share their first log₁₀(magnitude / range) digits, so three more are shown.
        let shared = (low.abs().max(high.abs()) / (high - low)).log10();
        let digits = if low < high { 3.0 + shared } else { 0.0 };
        let end = |value: f64, extreme: f64, sign: &str| {
            let sign = if value == extreme { "" } else { sign };
            let spelt = numbers.iter().position(|&x| x == value).and_then(&spell);
            let plain = || number(value, digits.clamp(4.0, 15.0).round() as usize);
            sign.to_owned() + &visible(&spelt.unwrap_or_else(plain))
        };
        let code = |&x: &f64| match x.is_finite() {
            // Halves, since the range itself may overflow.
            true => (((x / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) * SHADES as f64) as u16)
                .min(SHADES as u16 - 1),
            false => SHADES as u16,
        };
        Self {
            name: visible(name),
            colors: (0..SHADES)
                .map(|at| ramp(at as f64 / (SHADES - 1) as f64))
                .collect(),
            categories: Vec::new(),
            ends: Some([end(low, whole[0], "≤ "), end(high, whole[1], "≥ ")]),
            codes: numbers.iter().map(code).collect(),
        }
    }

    /// How many categories have no colour of their own.
    pub fn grey_categories(&self) -> usize {
        self.categories.len().saturating_sub(COLORS.len())
    }

    /// An item's category, if it has one.
    pub fn category(&self, item: usize) -> Option<&str> {
        Some(self.categories.get(usize::from(self.codes[item]))?)
    }

    pub(crate) fn color(&self, item: usize) -> &str {
        (self.colors.get(usize::from(self.codes[item]))).map_or(PLAIN, String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn categories_are_in_natural_order_and_gaps_are_plain() {
        let coloring = Coloring::of_categories("class", &["10", "b", "", "2", "A"]).unwrap();
        assert_eq!(coloring.categories, ["2", "10", "A", "b"]);
        assert_eq!([coloring.color(3), coloring.color(2)], [COLORS[0], PLAIN]);
    }

    #[test]
    fn an_outlier_does_not_set_the_range_of_a_scale() {
        let numbers: Vec<f64> = (0..200).map(f64::from).chain([1e300, f64::NAN]).collect();
        let coloring = Coloring::of_numbers("size", &numbers);
        assert_eq!(coloring.ends.as_ref().unwrap(), &["≤ 2", "≥ 198"]);
        let codes = [0, 100, 200, 201].map(|item| coloring.codes[item]);
        assert_eq!(codes, [0, 24, 47, 48]);
    }

    #[test]
    fn the_ends_of_a_narrow_scale_keep_their_digits() {
        let ends = Coloring::of_numbers("id", &[100_003.0, 100_119.0]).ends;
        assert_eq!(ends.unwrap(), ["100003", "100119"]);
    }
}
