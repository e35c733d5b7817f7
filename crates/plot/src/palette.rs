//! Colours and marks that readers can tell apart.

/// The first seven are Okabe and Ito's, for any common colour blindness, without their faint yellow.
/// Each later one is the farthest in Oklab from all before it, and from [`PLAIN`].
pub(crate) const COLORS: [&str; 24] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#8700b4",
    "#78e10f", "#96003c", "#2d1ec3", "#8769ff", "#785a00", "#00e1c3", "#ff78ff", "#d20f87",
    "#005a00", "#694b87", "#c3a5ff", "#ff4b69", "#00b40f", "#a5c378", "#ff9687", "#c34be1",
];
/// The same hues, dark enough for text.
pub(crate) const TEXT_COLORS: [&str; 24] = [
    "#005a8d", "#a84a00", "#007052", "#9c4577", "#8f6300", "#1f75a6", "#222222", "#8700b4",
    "#417a08", "#96003c", "#2d1ec3", "#7057d4", "#785a00", "#007a6a", "#9c499c", "#cb0e82",
    "#005a00", "#694b87", "#746297", "#c1394f", "#007c0a", "#5f7045", "#975950", "#a23ebb",
];
/// For what has no colour of its own.
pub(crate) const PLAIN: &str = "#c4c8cf";

pub(crate) const INK: &str = "#1f2328";
pub(crate) const FAINT_INK: &str = "#59636e";
pub(crate) const FRAME: &str = "#b7bec6";
pub(crate) const GRID: &str = "#eceff2";

/// The look of the nth thing in a picture. Shape varies with colour, so grey print stays readable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style<'a> {
    pub index: usize,
    pub color: &'a str,
    pub text_color: &'static str,
}

impl Style<'_> {
    pub fn nth(index: usize) -> Self {
        let at = index % COLORS.len();
        Self {
            index,
            color: COLORS[at],
            text_color: TEXT_COLORS[at],
        }
    }

    /// The mark as a regular polygon: corners, turn in degrees, and the radius that evens out the areas.
    pub fn polygon(self) -> Option<(usize, f64, f64)> {
        [
            None,
            Some((3, -90.0, 1.45)),
            Some((4, 45.0, 1.25)),
            Some((4, 0.0, 1.3)),
            Some((3, 90.0, 1.45)),
        ][self.index % 5]
    }
}
