//! Named, typed columns to a file. Cells are drawn as they are written, so no table is copied.

use std::path::Path;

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

pub(super) struct Column<'a> {
    pub name: String,
    pub cells: Cells<'a>,
}

pub(super) enum Cells<'a> {
    Text(Box<dyn Iterator<Item = &'a str> + 'a>),
    Singles(Box<dyn Iterator<Item = f32> + 'a>),
    Doubles(Box<dyn Iterator<Item = f64> + 'a>),
}

impl<'a> Column<'a> {
    pub fn text(name: impl Into<String>, cells: impl Iterator<Item = &'a str> + 'a) -> Self {
        let (name, cells) = (name.into(), Cells::Text(Box::new(cells)));
        Self { name, cells }
    }

    pub fn singles(name: impl Into<String>, cells: impl Iterator<Item = f32> + 'a) -> Self {
        let (name, cells) = (name.into(), Cells::Singles(Box::new(cells)));
        Self { name, cells }
    }

    pub fn doubles(name: impl Into<String>, cells: impl Iterator<Item = f64> + 'a) -> Self {
        let (name, cells) = (name.into(), Cells::Doubles(Box::new(cells)));
        Self { name, cells }
    }
}

/// Each of `columns` has `rows` cells.
pub(super) fn write(path: &Path, rows: usize, mut columns: Vec<Column>) -> Result<()> {
    let format = TableFormat::of(path)?;
    output::write(path, |file| match format {
        TableFormat::Parquet => parquet::write(file, rows, &mut columns),
        _ => separated::write(file, format, rows, &mut columns),
    })
}
