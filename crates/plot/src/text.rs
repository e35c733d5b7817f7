//! Labels as text: made visible, measured, shortened, wrapped and escaped.

use std::sync::LazyLock;

use ttf_parser::Face;

use crate::palette::{FAINT_INK, INK};

pub(crate) const FONT_FAMILY: &str = "DejaVu Sans";

static FACES: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
    font_files().map(|file| Face::parse(file, 0).expect("the embedded font is valid"))
});

/// The embedded font: regular, then bold.
pub(crate) fn font_files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// Whether the embedded font can draw `letter`.
#[cfg(feature = "png")]
pub(crate) fn is_embedded(letter: char) -> bool {
    letter.is_ascii() || FACES.iter().all(|face| face.glyph_index(letter).is_some())
}

/// A size in pixels, a weight and a colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub size: f64,
    pub bold: bool,
    pub color: &'static str,
}

impl Font {
    pub const TITLE: Font = Font::new(18.0, true, INK);
    pub const NAME: Font = Font::new(14.0, true, INK);
    pub const BODY: Font = Font::new(13.0, false, INK);
    pub const SMALL: Font = Font::new(11.0, false, FAINT_INK);

    pub const fn new(size: f64, bold: bool, color: &'static str) -> Font {
        Font { size, bold, color }
    }

    pub fn line_height(self) -> f64 {
        self.size * 1.3
    }

    pub fn width(self, text: &str) -> f64 {
        visible(text).chars().map(|c| self.advance(c)).sum()
    }

    fn advance(self, c: char) -> f64 {
        let face = &FACES[usize::from(self.bold)];
        let glyph = face.glyph_index(c);
        match glyph.and_then(|glyph| face.glyph_hor_advance(glyph)) {
            Some(units) => self.size * (f64::from(units) / f64::from(face.units_per_em())),
            // What the font lacks is mostly East Asian, and one em wide.
            None => self.size,
        }
    }

    /// `text`, cut with an ellipsis if it is wider than `width`.
    pub fn shorten(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.to_owned();
        }
        let mut room = width - self.advance('…');
        let fits = |c: &char| {
            room -= self.advance(*c);
            room >= 0.0
        };
        String::from_iter(visible(text).chars().take_while(fits)) + "…"
    }

    /// `text` broken at spaces into lines no wider than `width`.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ').filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.advance(' ') + self.width(word) <= width => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(self.shorten(word, width)),
            }
        }
        lines
    }
}

/// Spells out the characters that XML forbids or that would reorder the text around them.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `text` as the content of an XML element.
pub(crate) fn escape(text: &str) -> String {
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_fit_and_keep_every_word() {
        let text = "the quick brown fox jumps over the lazy dog";
        let lines = Font::BODY.wrap(text, 100.0);
        assert!(lines.len() > 2 && lines.iter().all(|line| Font::BODY.width(line) <= 100.0));
        assert_eq!(lines.join(" "), text);
    }

    #[test]
    fn a_long_label_is_cut_to_fit() {
        let short = Font::NAME.shorten(&"é".repeat(500), 80.0);
        assert!(short.ends_with('…') && Font::NAME.width(&short) <= 80.0);
    }
}
