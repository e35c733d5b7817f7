//! Pictures of a model's clouds.

mod blobs;
mod class;
mod explain;
mod explore;
mod paper;
mod plot;
mod view;

use std::path::Path;

pub use class::Class;
pub use explain::{Explanation, Move};
pub use explore::{ExploreOptions, Explorer};
pub use paper::PaperWords;
pub use plot::PlotOptions;

use crate::export::extension;
use crate::{Error, Result, output};

/// A finished drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(pub(crate) wasserbed_plot::Picture);

impl Picture {
    /// The SVG document, in which labels are text.
    pub fn svg(&self) -> &str {
        self.0.svg()
    }

    /// The same drawing as a PNG file, at twice the SVG's size.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.0
            .png()
            .map_err(|cause| Error::Resources(cause.to_string()))
    }

    /// Writes the picture, as `path` ends in `.svg` or `.png`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match extension(path, &["svg", "png"])? {
            "svg" => output::write_bytes(path, self.svg()),
            _ => output::write_bytes(path, self.png()?),
        }
    }
}
