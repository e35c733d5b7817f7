//! AnnData's `.h5ad` files. This crate has no reader for them, and the Python package brings one.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

use super::Vectors;
use crate::error::{Error, Result};
use crate::notes::count;
use crate::source::{HDF5, read_block};
use crate::{Column, ReadOptions, Setting, sets_of_cells};

type Columns = Vec<(String, Column)>;

/// What reads `.h5ad`.
#[derive(Clone, Copy, Debug)]
pub struct AnnDataReader {
    /// The observations as vectors.
    pub vectors: fn(&Path, &ReadOptions) -> Result<Vectors>,
    /// The columns of `obs`, and then the variables that have one of these names.
    pub columns: fn(&Path, &[&str]) -> Result<Columns>,
}

static READER: OnceLock<AnnDataReader> = OnceLock::new();

impl AnnDataReader {
    /// Makes this the process's reader, unless it has one. The Python package does so on import.
    pub fn register(self) {
        READER.get_or_init(|| self);
    }

    /// The process's reader, if `path` is a file of HDF5.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>> {
        let mut head = Vec::new();
        if path.is_file() {
            read_block(File::open(path)?, HDF5.len(), &mut head)?;
        }
        let lack = || {
            let remedy = "run pip install wasserbed anndata, and use the command that it installs";
            Error::new("it is an HDF5 file, such as AnnData's, and reading that needs Python")
                .remedy(remedy)
        };
        (head == HDF5)
            .then(|| READER.get().copied().ok_or_else(lack))
            .transpose()
    }
}

impl Vectors {
    /// The vectors that `read` makes of an AnnData's `X`, or of another `key`, with their `labels` and
    /// their `cells` in the column [`ReadOptions::group`].
    pub fn from_anndata(
        read: impl FnOnce(&ReadOptions) -> Result<Self>,
        key: &str,
        [labels, cells]: [Vec<String>; 2],
        options: &ReadOptions,
    ) -> Result<Self> {
        let for_tables = [
            ("columns", !options.columns.is_empty()),
            ("transpose", options.transpose),
            (
                "source",
                options.source.as_ref().is_some_and(|it| it != "index"),
            ),
        ];
        if let Some((name, _)) = for_tables.into_iter().find(|it| it.1) {
            let error = Error::about(&[Setting::named(name)], "is not for an AnnData");
            return Err(error.remedy("change the AnnData itself"));
        }
        let mut vectors = read(&ReadOptions {
            fill: options.fill,
            ..ReadOptions::default()
        })?;
        let (rows, dim) = (count(labels.len(), "vector"), count(vectors.dim, "number"));
        vectors.description = format!("{rows} of {dim} from {key}");
        vectors.groups = sets_of_cells(&cells);
        vectors.group_column = options.group.clone().unwrap_or_default();
        vectors.representation = Some(key.into());
        vectors.set_labels(labels);
        Ok(vectors)
    }
}
