//! SVG text to PNG bytes.

use std::collections::BTreeSet;

use resvg::{tiny_skia, usvg};

use crate::text::{FONT_FAMILY, font_files, is_embedded};

/// PNG pixels to one SVG pixel: sharp on dense screens and in print.
const SCALE: f32 = 2.0;
/// Larger pictures are rendered at a lower scale, to bound memory.
const MAX_PIXELS: f32 = 32e6;

/// The PNG file, at twice the SVG's size. Latin, Greek and Cyrillic text is set in an embedded font;
/// other scripts need a system font.
pub fn render(svg: &str) -> Result<Vec<u8>, String> {
    let mut options = usvg::Options {
        font_family: FONT_FAMILY.to_owned(),
        ..Default::default()
    };
    for file in font_files() {
        options.fontdb_mut().load_font_data(file.to_vec());
    }
    if !svg.chars().all(is_embedded) {
        options.fontdb_mut().load_system_fonts();
    }
    let tree = usvg::Tree::from_str(svg, &options).map_err(|e| e.to_string())?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min((MAX_PIXELS / (width * height)).sqrt());
    let mut pixels = tiny_skia::Pixmap::new((width * scale) as u32, (height * scale) as u32)
        .ok_or_else(|| format!("it is {width} by {height} pixels"))?;
    let transform = tiny_skia::Transform::from_scale(scale, scale);
    resvg::render(&tree, transform, &mut pixels.as_mut());
    pixels.encode_png().map_err(|e| e.to_string())
}

/// The characters that no font of this machine has, and that [`render`] draws as empty boxes.
pub fn missing_glyphs(svg: &str) -> BTreeSet<char> {
    let mut missing = BTreeSet::from_iter(svg.chars().filter(|&letter| !is_embedded(letter)));
    let mut fonts = usvg::fontdb::Database::new();
    if !missing.is_empty() {
        fonts.load_system_fonts();
    }
    for face in fonts.faces() {
        fonts.with_face_data(face.id, |bytes, index| {
            if let Ok(face) = ttf_parser::Face::parse(bytes, index) {
                missing.retain(|&letter| face.glyph_index(letter).is_none());
            }
        });
    }
    missing
}
