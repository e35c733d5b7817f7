//! A model's numbers in formats that other programs read.

mod npz;
mod tsv;

use std::path::Path;

pub use tsv::tsv_cell;

use crate::{Error, Model, Observer, Result, output};

/// What [`Model::export`] writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Writes this many of [`Model::features`] for each item. In a TSV they replace the points.
    pub features: Option<usize>,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}

impl Model {
    /// Writes a NumPy archive or a table, as `path` ends in `.npz` or `.tsv`.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        options: &ExportOptions,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let path = path.as_ref();
        let format = extension(path, &["npz", "tsv"])?;
        output::check(path)?;
        let features = options
            .features
            .map(|n| self.features(n, options.threads, observer))
            .transpose()?;
        output::write(path, |writer| match format {
            "npz" => npz::write(writer, self, features.as_deref()),
            _ => tsv::write(writer, self, features.as_deref()),
        })
    }
}

/// Which of the `known` extensions `path` has, in any letter case.
pub(crate) fn extension(path: &Path, known: &[&'static str]) -> Result<&'static str> {
    let given = path.extension().unwrap_or_default();
    known
        .iter()
        .copied()
        .find(|known| given.eq_ignore_ascii_case(known))
        .ok_or_else(|| {
            Error::option(
                "output",
                format!(
                    "must end in .{}, not {}",
                    known.join(" or ."),
                    path.display()
                ),
            )
        })
}
