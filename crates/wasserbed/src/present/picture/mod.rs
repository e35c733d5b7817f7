//! Pictures of a model's clouds.

mod blobs;
mod class;
mod data;
mod explain;
mod explore;
mod layers;
mod names;
mod overview;
mod paper;
mod parts;
mod place_table;
mod plot;
mod view;

use std::path::Path;

pub use class::Class;
pub use data::{DataOptions, ItemData};
pub use explain::{Explanation, Move};
pub use explore::{ExploreOptions, Explorer};
pub use paper::PaperWords;
pub use parts::{Part, Place};
pub use place_table::PlaceTable;
pub use plot::PlotOptions;

use crate::base::output;
use crate::base::output::extension;
use crate::{Error, Observer, Result};

/// A finished drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(pub wasserbed_plot::Picture);

impl Picture {
    /// The SVG document, in which labels are text.
    pub fn svg(&self) -> &str {
        self.0.svg()
    }

    /// The same drawing as a PNG file, at twice the SVG's size. Without the Cargo feature `png`,
    /// this is always an error.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.0
            .png()
            .map_err(|cause| Error::resources(cause.to_string()))
    }

    /// A warning, if the PNG has text that no font of this machine can draw.
    pub fn png_warning(&self) -> Option<String> {
        let missing = String::from_iter(self.0.missing_glyphs().into_iter().take(8));
        (!missing.is_empty()).then(|| {
            format!("no font here has {}, so the PNG shows empty boxes; write an SVG, or install a font such as Noto", wasserbed_io::quote(&missing))
        })
    }

    /// [`Self::save`], with a note for any [`Self::png_warning`].
    pub fn save_noting(&self, path: impl AsRef<Path>, observer: &mut dyn Observer) -> Result<()> {
        self.save(&path)?;
        if extension(path.as_ref(), &["svg", "png"])? == "png" {
            self.png_warning().inspect(|warning| observer.warn(warning));
        }
        Ok(())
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
