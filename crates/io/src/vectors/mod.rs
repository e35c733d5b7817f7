//! Vectors that users already have: one file a format, and here the choice between them.

mod builder;
mod columns;
mod word_lines;

use std::path::Path;

use crate::error::Result;
use crate::source::{Damage, Source, Text};
use crate::table::Table;
use crate::{Format, ReadOptions};

/// Labelled vectors of one size.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vectors {
    /// Distinct labels as written; row numbers from 0 if the file has none.
    pub labels: Vec<String>,
    /// The numbers in each vector.
    pub dim: usize,
    /// Finite numbers of shape `[labels.len(), dim]`, row by row.
    pub values: Vec<f32>,
    /// What was read and guessed.
    pub description: String,
}

/// Reads word2vec text or binary, GloVe, fastText `.vec`, `.npy`, CSV or TSV.
pub fn read_vectors(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    read(path, options).map_err(|error| error.in_file(path))
}

fn read(path: &Path, options: &ReadOptions) -> Result<Vectors> {
    let source = Source::open(path)?;
    // word2vec cuts long words in the middle of a character.
    let mut text = Text::new(source, options, Damage::Count)?;
    let describes_table = options.separator.is_some_and(|separator| separator != ' ')
        || options.source.is_some()
        || options.decimal == Some(',');
    match options.format {
        Some(Format::Word2Vec) => word_lines::read(text, options),
        None if !describes_table && word_lines::is_evident(text.sample()?) => {
            word_lines::read(text, options)
        }
        None | Some(Format::Table) => columns::read(Table::open(text, options)?, options),
        Some(other) => Err(other.cannot_hold("vectors")),
    }
}
