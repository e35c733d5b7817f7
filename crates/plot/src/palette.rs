//! Colours and marks that readers with any common colour blindness can tell apart.

/// Okabe and Ito's palette without its yellow, which is too faint on white.
pub(crate) const COLORS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333",
];
/// The same hues, dark enough for text.
pub(crate) const TEXT_COLORS: [&str; 7] = [
    "#005a8d", "#a84a00", "#007052", "#9c4577", "#8f6300", "#1f75a6", "#222222",
];

pub(crate) const INK: &str = "#1f2328";
pub(crate) const FAINT_INK: &str = "#59636e";
pub(crate) const FRAME: &str = "#b7bec6";
pub(crate) const GRID: &str = "#eceff2";

/// The look of the nth thing in a picture. Shape varies with colour, so grey print stays readable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style(pub usize);

impl Style {
    pub fn color(self) -> &'static str {
        COLORS[self.0 % COLORS.len()]
    }

    pub fn text_color(self) -> &'static str {
        TEXT_COLORS[self.0 % TEXT_COLORS.len()]
    }

    /// The mark as a regular polygon: corners, turn in degrees, and the radius that evens out the areas.
    pub fn polygon(self) -> Option<(usize, f64, f64)> {
        [
            None,
            Some((3, -90.0, 1.45)),
            Some((4, 45.0, 1.25)),
            Some((4, 0.0, 1.3)),
            Some((3, 90.0, 1.45)),
        ][self.0 % 5]
    }
}
