//! The colours that one column of a table gives to items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use crate::palette::{COLORS, PLAIN};
use crate::text::visible;
use crate::user_palette::{VIRIDIS, ramp};
use crate::{Palette, number, quantile};

const SHADES: usize = 48;
/// This share of the numbers may lie beyond each end of a scale, so that outliers do not set its range.
const CLIPPED: f64 = 0.01;

/// The colours of each item, and the key to them.
#[derive(Clone, Debug)]
pub struct Coloring {
    /// The name of its column.
    pub name: String,
    /// Of the first categories, or the shades of a scale.
    pub(crate) colors: Vec<String>,
    /// Empty for a scale.
    pub categories: Vec<String>,
    /// Those in their own order, with any that no item has. A palette follows this.
    order: Vec<String>,
    pub(crate) scale: Option<Scale>,
    /// Item `i` has the categories or the shade `codes[offsets[i]..offsets[i + 1]]`.
    pub(crate) offsets: Vec<usize>,
    pub(crate) codes: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Scale {
    /// What the first and the last shade stand for.
    pub ends: [String; 2],
    /// The numbers there.
    pub range: [f64; 2],
    /// Each item's.
    pub numbers: Vec<f64>,
    /// Whether those are seconds since 1970.
    pub are_dates: bool,
}

impl Coloring {
    /// A column with one value a cell, and more distinct ones, is no set of categories.
    pub const MOST_CATEGORIES: usize = 1000;

    /// From each item's category, or `""`. If there are more than colours, the smallest are grey.
    /// `None` past [`Self::MOST_CATEGORIES`].
    pub fn of_categories(name: &str, cells: &[&str]) -> Option<Self> {
        let mut seen = HashSet::new();
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        let has_many = filled.any(|cell| seen.insert(cell) && seen.len() > Self::MOST_CATEGORIES);
        (!has_many).then(|| Self::of_lists(name, &Vec::from_iter(cells.chunks(1))))
    }

    /// The same from any number of categories an item, the main one first.
    pub fn of_lists(name: &str, lists: &[&[impl AsRef<str>]]) -> Self {
        let mut counts = BTreeMap::<&str, usize>::new();
        let all = lists.iter().copied().flatten().map(AsRef::as_ref);
        for value in all.filter(|value| !value.is_empty()) {
            *counts.entry(value).or_default() += 1;
        }
        let mut names: Vec<&str> = counts.keys().copied().collect();
        names.sort_by_cached_key(|name| (name.parse().unwrap_or(i64::MAX), name.to_lowercase()));
        let order = names.iter().map(|name| visible(name)).collect();
        if names.len() > COLORS.len() {
            names.sort_by_cached_key(|name| Reverse(counts[name]));
        }
        let numbers: HashMap<&str, u32> = names.iter().copied().zip(0..).collect();
        let (mut offsets, mut codes, mut last_holder) = (vec![0], vec![], vec![None; names.len()]);
        for (item, list) in lists.iter().enumerate() {
            let own = list.iter().filter_map(|value| numbers.get(value.as_ref()));
            codes.extend(own.filter(|&&it| last_holder[it as usize].replace(item) != Some(item)));
            offsets.push(codes.len());
        }
        Self {
            name: visible(name),
            colors: (COLORS.iter().take(names.len()))
                .map(|&it| it.into())
                .collect(),
            categories: names.iter().map(|name| visible(name)).collect(),
            order,
            scale: None,
            offsets,
            codes,
        }
    }

    /// From each item's number. One that is not finite counts as missing.
    pub fn of_numbers(name: &str, numbers: &[f64]) -> Self {
        Self::of_quantities(name, numbers, false, |_| None)
    }

    /// [`Self::of_numbers`], where `spell` may give the text of an item's value. Dates are seconds
    /// since 1970.
    pub fn of_quantities(
        name: &str,
        numbers: &[f64],
        are_dates: bool,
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
        // Halves, since the range itself may overflow.
        let shade = |x: f64| (x / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) * SHADES as f64;
        let (mut offsets, mut codes) = (vec![0], Vec::new());
        for &x in numbers {
            codes.extend((x.is_finite()).then(|| (shade(x) as u32).min(SHADES as u32 - 1)));
            offsets.push(codes.len());
        }
        Self {
            name: visible(name),
            colors: ramp(&VIRIDIS, SHADES).map(|it| it.to_string()).collect(),
            categories: Vec::new(),
            order: Vec::new(),
            scale: Some(Scale {
                ends: [end(low, whole[0], "≤ "), end(high, whole[1], "≥ ")],
                range: [low, high],
                numbers: numbers.into(),
                are_dates,
            }),
            offsets,
            codes,
        }
    }

    /// How many categories have no colour of their own.
    pub fn grey_categories(&self) -> usize {
        self.categories.len().saturating_sub(self.colors.len())
    }

    /// Takes the colours of `palette`. Categories that get none go last, and are grey.
    pub(crate) fn paint(&mut self, palette: &Palette) {
        if self.scale.is_some() {
            if let Palette::List(stops) | Palette::Ramp(stops) = palette {
                self.colors = ramp(stops, SHADES).map(|it| it.to_string()).collect();
            }
            return;
        }
        let colors = palette.colors(&self.order);
        let color = |rank: usize| *colors.get(rank)?;
        let ranks = self.sort_by_rank(|rank| (color(rank).is_none(), rank));
        self.colors = ranks
            .into_iter()
            .filter_map(color)
            .map(|it| it.to_string())
            .collect();
    }

    /// With the categories in this `order`, unless the largest must come first to have colours.
    #[must_use]
    pub fn in_order(mut self, order: &[String]) -> Self {
        self.order = order.iter().map(|name| visible(name)).collect();
        if self.grey_categories() == 0 {
            self.sort_by_rank(|rank| rank);
        }
        self
    }

    /// Sorts the categories by a `key` of their ranks in their own order, and gives those.
    fn sort_by_rank<K: Ord>(&mut self, key: impl Fn(usize) -> K) -> Vec<usize> {
        let ranks = HashMap::<_, _>::from_iter(self.order.iter().zip(0..));
        let rank = |name| ranks.get(name).copied().unwrap_or(usize::MAX);
        let mut sorted = Vec::from_iter(self.categories.iter().map(rank).zip(0..));
        sorted.sort_by_key(|it| key(it.0));
        let mut moved = vec![0; sorted.len()];
        (sorted.iter().zip(0..)).for_each(|(&(_, old), new)| moved[old] = new);
        (self.codes.iter_mut()).for_each(|code| *code = moved[*code as usize]);
        self.categories = sorted
            .iter()
            .map(|it| self.categories[it.1].clone())
            .collect();
        sorted.into_iter().map(|it| it.0).collect()
    }

    /// Each category that has a colour, and then what grey stands for, if any dot is grey.
    pub(crate) fn key(&self) -> Vec<(String, &str)> {
        let colors = self.colors.iter().map(String::as_str);
        let mut key = Vec::from_iter(self.categories.iter().cloned().zip(colors));
        let rest = match self.grey_categories() {
            0 => "no value".into(),
            others => format!("{others} others, or no value"),
        };
        let has_grey = self.items().any(|item| self.colors_of(item) == [PLAIN]);
        key.extend(has_grey.then_some((rest, PLAIN)));
        key
    }

    /// Dots of a higher one are drawn on top, so that a rare high value is not hidden by many zeros.
    pub(crate) fn height(&self, item: usize) -> u32 {
        let shade = self.scale.as_ref().and(self.codes_of(item).first());
        shade.map_or(0, |shade| shade + 1)
    }

    /// Those of an item's values that have one, or else grey.
    pub(crate) fn colors_of(&self, item: usize) -> Vec<&str> {
        let mut codes = self.codes_of(item).to_vec();
        codes.sort_unstable();
        let colors = codes
            .iter()
            .filter_map(|&code| self.colors.get(code as usize));
        let mut colors = Vec::from_iter(colors.map(String::as_str));
        colors.extend(colors.is_empty().then_some(PLAIN));
        colors
    }

    pub(crate) fn items(&self) -> Range<usize> {
        0..self.offsets.len() - 1
    }

    fn codes_of(&self, item: usize) -> &[u32] {
        &self.codes[self.offsets[item]..self.offsets[item + 1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn categories_are_in_natural_order_and_gaps_are_plain() {
        let coloring = Coloring::of_categories("class", &["10", "b", "", "2", "A"]).unwrap();
        assert_eq!(coloring.categories, ["2", "10", "A", "b"]);
        assert_eq!(
            [3, 2].map(|it| coloring.colors_of(it)),
            [[COLORS[0]], [PLAIN]]
        );
    }

    #[test]
    fn an_item_has_the_colour_of_each_of_its_values_once() {
        let coloring = Coloring::of_lists("tags", &[&["c", "a", "c"], &[], &["b"]]);
        assert_eq!(coloring.colors_of(0), [COLORS[0], COLORS[2]]);
        assert_eq!(
            [0, 1, 2].map(|it| coloring
                .codes_of(it)
                .first()
                .map(|&code| &*coloring.categories[code as usize])),
            [Some("c"), None, Some("b")]
        );
    }

    #[test]
    fn an_outlier_does_not_set_the_range_of_a_scale() {
        let numbers: Vec<f64> = (0..200).map(f64::from).chain([1e300, f64::NAN]).collect();
        let coloring = Coloring::of_numbers("size", &numbers);
        assert_eq!(coloring.scale.as_ref().unwrap().ends, ["≤ 2", "≥ 198"]);
        let codes = [0, 100, 200, 201].map(|item| coloring.codes_of(item));
        assert_eq!(codes, [&[0][..], &[24], &[47], &[]]);
    }

    #[test]
    fn the_ends_of_a_narrow_scale_keep_their_digits() {
        let scale = Coloring::of_numbers("id", &[100_003.0, 100_119.0]).scale;
        assert_eq!(scale.unwrap().ends, ["100003", "100119"]);
    }
}
