//! Vectors that users already have: one file a format, and here the choice between them.

mod binary;
mod builder;
mod columns;
mod list_column;
mod sparse;
mod word_lines;

use std::path::Path;

use crate::error::{Error, Result};
use crate::notes::Notes;
use crate::source::{Damage, Source};
use crate::table::{Opened, Table};
use crate::{Diagnostic, Format, ReadOptions, matrix_market, npy, settings};

/// Labelled vectors of one size.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    /// Distinct labels as written, or else row numbers: from 0, but from 1 in Matrix Market.
    pub labels: Vec<String>,
    /// The numbers in each vector.
    pub dim: usize,
    /// Finite numbers of shape `[labels.len(), dim]`.
    pub values: Values,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

/// The numbers of [`Vectors`], in the form that their file has.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Every number, row by row.
    Dense(Vec<f32>),
    /// `(row, column, value)` for each that is not 0, from 0 and in any order. Repeated ones add up.
    Sparse(Vec<(u32, u32, f32)>),
}

impl Vectors {
    fn new(labels: Vec<String>, dim: usize, values: Values, format: &str, notes: Notes) -> Self {
        Self {
            labels,
            dim,
            values,
            description: notes.describe(format),
            warnings: notes.warnings,
        }
    }
}

/// Reads word2vec text or binary, GloVe, fastText `.vec`, `.npy`, Matrix Market, or a table of any kind.
pub fn read_vectors(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    read(path, options).map_err(|error| error.in_file(path))
}

fn read(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    let source = Source::open(path)?;
    match options.format {
        Some(Format::Npy) => return read_array(source),
        Some(Format::Word2VecBinary) => return binary::read(source),
        None if source.head().starts_with(npy::MAGIC) => return read_array(source),
        None if binary::is_evident(source.head()) => return binary::read(source),
        _ => {}
    }
    let mut text = match Opened::new(source, options, Damage::Count)? {
        Opened::Text(text) => *text,
        Opened::Records(table) => return table.read(options, columns::read),
    };
    let describes_table = options.separator.is_some_and(|separator| separator != ' ')
        || options.source.is_some()
        || options.decimal == Some(',');
    match options.format {
        Some(Format::MatrixMarket) => sparse::read(text),
        None if text.extension() == "mtx" || matrix_market::is_evident(text.sample()?) => {
            sparse::read(text)
        }
        Some(Format::Word2Vec) => word_lines::read(text, options),
        None if !describes_table && word_lines::is_evident(text.sample()?) => {
            word_lines::read(text, options)
        }
        None | Some(Format::Table) => columns::read(Table::open(text, options)?, options),
        Some(other) => {
            let cause = format!("the format {other} does not hold vectors");
            Err(Error::new(cause).remedy(settings::OTHER_FORMAT))
        }
    }
}

fn read_array(mut source: Source) -> Result<Vectors> {
    let array = npy::read(&mut source, |value| value as f32)?;
    if let Some(index) = array.values.iter().position(|value| !value.is_finite()) {
        let (row, value) = (index / array.columns, array.values[index]);
        let cause = format!("row {row} holds {value}, which is not a finite 32-bit number");
        return Err(Error::new(cause).remedy("correct or remove it"));
    }
    let mut notes = source.notes;
    notes.add("rows numbered from 0");
    let labels = (0..array.rows).map(|row| row.to_string()).collect();
    let (dim, values) = (array.columns, Values::Dense(array.values));
    Ok(Vectors::new(labels, dim, values, "NumPy array", notes))
}
