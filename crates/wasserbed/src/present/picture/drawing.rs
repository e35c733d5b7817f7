//! A finished drawing, as SVG text or PNG bytes.

use std::path::Path;
use std::sync::Arc;

use wasserbed_plot::{Figure, Overview, Scene};

use crate::base::output;
use crate::{Diagnostic, Error, Observer, Result};

/// What a picture is of, from which its scene is made if that is asked for.
#[derive(Debug)]
pub(super) enum Subject {
    /// With its title and its caption.
    Overview(Overview, [String; 2]),
    Figure(Figure),
}

/// A finished drawing.
#[derive(Clone, Debug)]
pub struct Picture {
    svg: String,
    subject: Option<Arc<Subject>>,
    /// What it leaves out or distorts.
    pub warnings: Vec<Diagnostic>,
}

impl Picture {
    /// From an SVG document.
    pub fn new(svg: String, warnings: Vec<Diagnostic>) -> Self {
        let subject = None;
        Self {
            svg,
            subject,
            warnings,
        }
    }

    pub(super) fn of(subject: Subject, warnings: Vec<Diagnostic>) -> Self {
        let svg = match &subject {
            Subject::Overview(overview, [title, caption]) => overview.draw(title, caption),
            Subject::Figure(figure) => figure.draw(),
        };
        let subject = Some(subject.into());
        Self {
            svg,
            subject,
            warnings,
        }
    }

    /// What it shows, for another library to draw. `None` for a chart, and for several panels.
    pub fn scene(&self) -> Option<Scene> {
        match self.subject.as_deref()? {
            Subject::Overview(overview, [title, _]) => Some(overview.scene(title)),
            Subject::Figure(figure) => (figure.panel_titles.len() < 2).then(|| figure.scene()),
        }
    }

    /// The SVG document, in which labels are text.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The same drawing as a PNG file, at twice the SVG's size. Without the Cargo feature `png`,
    /// this is always an error.
    pub fn png(&self) -> Result<Vec<u8>> {
        #[cfg(feature = "png")]
        let rendered = wasserbed_plot::png::render(&self.svg);
        #[cfg(not(feature = "png"))]
        let rendered = Err("this program was built without the Cargo feature `png`");
        rendered.map_err(|cause| {
            Error::resources(format!("cannot render the picture as PNG ({cause})"))
                .with("write it as SVG instead")
        })
    }

    /// A warning, if the PNG has text that no font of this machine can draw.
    pub fn png_warning(&self) -> Option<String> {
        #[cfg(feature = "png")]
        let missing = wasserbed_plot::png::missing_glyphs(&self.svg);
        #[cfg(not(feature = "png"))]
        let missing = Vec::<char>::new();
        let first = wasserbed_io::quote(&String::from_iter(missing.iter().take(8)));
        (!missing.is_empty()).then(|| format!("no font here has {first}, so the PNG shows empty boxes; write an SVG, or install a font such as Noto"))
    }

    /// Writes the picture, as `path` ends in `.svg` or `.png`, and reports its warnings.
    pub fn save(&self, path: impl AsRef<Path>, observer: &mut dyn Observer) -> Result<()> {
        let path = path.as_ref();
        (self.warnings.iter()).for_each(|warning| observer.report(warning.clone()));
        if output::extension(path, &["svg", "png"])? == "svg" {
            return output::write_bytes(path, &self.svg);
        }
        self.png_warning().inspect(|warning| observer.warn(warning));
        output::write_bytes(path, self.png()?)
    }
}
