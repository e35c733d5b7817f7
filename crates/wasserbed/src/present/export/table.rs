//! Writes a table in the format that its file's name asks for.

use std::path::Path;

use super::column::NamedCells;
use super::{parquet, separated};
use crate::Result;
use crate::base::output;

/// The formats in which a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// Comma-separated text.
    Csv,
    /// Tab-separated text.
    Tsv,
    /// Apache Parquet.
    Parquet,
}

impl TableFormat {
    /// The format that the ending of `path` names, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        Ok(match output::extension(path, &["csv", "tsv", "parquet"])? {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            _ => Self::Parquet,
        })
    }
}

/// Each of `columns` has `rows` cells.
pub(super) fn write(path: &Path, rows: usize, columns: &mut [NamedCells]) -> Result<()> {
    let format = TableFormat::of(path)?;
    output::write(path, |file| match format {
        TableFormat::Csv => separated::write(file, b',', rows, columns),
        TableFormat::Tsv => separated::write(file, b'\t', rows, columns),
        TableFormat::Parquet => parquet::write(file, rows, columns),
    })
}
