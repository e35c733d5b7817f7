//! A finished drawing, as SVG text or PNG bytes.

use resvg::{tiny_skia, usvg};

use crate::text::{FONT_FAMILY, font_files, is_covered};

/// PNG pixels to one SVG pixel: sharp on dense screens and in print.
const SCALE: f32 = 2.0;
/// Larger pictures are rendered at a lower scale, to bound memory.
const MAX_PIXELS: f32 = 32e6;

/// A drawing could not be turned into pixels.
#[derive(Debug, thiserror::Error)]
#[error("cannot render the picture as PNG ({0}); write it as SVG instead")]
pub struct RenderError(String);

/// A finished drawing. The PNG is a rendering of the SVG.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    svg: String,
}

impl Picture {
    pub(crate) fn new(svg: String) -> Picture {
        Picture { svg }
    }

    /// The SVG document. Labels in it are text, which can be searched and edited.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The PNG file, at twice the SVG's size.
    ///
    /// Latin, Greek and Cyrillic text is set in an embedded font; other scripts need a system font.
    pub fn png(&self) -> Result<Vec<u8>, RenderError> {
        let mut options = usvg::Options {
            font_family: FONT_FAMILY.to_owned(),
            ..Default::default()
        };
        for file in font_files() {
            options.fontdb_mut().load_font_data(file.to_vec());
        }
        if !is_covered(&self.svg) {
            options.fontdb_mut().load_system_fonts();
        }
        let tree =
            usvg::Tree::from_str(&self.svg, &options).map_err(|e| RenderError(e.to_string()))?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = SCALE.min((MAX_PIXELS / (width * height)).sqrt());
        let mut pixels = tiny_skia::Pixmap::new((width * scale) as u32, (height * scale) as u32)
            .ok_or_else(|| RenderError(format!("it is {width} by {height} pixels")))?;
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale, scale),
            &mut pixels.as_mut(),
        );
        pixels.encode_png().map_err(|e| RenderError(e.to_string()))
    }
}
