//! Pairs of words with a human score for each.

use std::path::Path;

use crate::error::{Error, Result};
use crate::table::{Column, Row, Table};
use crate::{Diagnostic, ReadOptions, normal_form};

/// A word-similarity set.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WordPairs {
    /// Two words in normal form C and their finite score, in the file's order.
    pub pairs: Vec<(String, String, f64)>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl WordPairs {
    /// A table in memory, whose named `columns` are read as a file's are. Errors call it `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
    ) -> Result<Self> {
        Table::read_columns(name, columns, options, read)
    }
}

/// Reads rows of two words and a score, with any separator and with or without a header.
pub fn read_word_pairs(path: &Path, options: &ReadOptions) -> Result<WordPairs> {
    Table::read_file(path, options, read)
}

fn read(mut table: Table, options: &ReadOptions) -> Result<WordPairs> {
    let (ends, column) = table.word_pair_columns(options)?;
    let mut numbers = table.numbers(&[column], options)?;
    table.select(&[ends.0, ends.1], &[column]);

    let mut pairs = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        let (first, second) = (table.label(&row, ends.0)?, table.label(&row, ends.1)?);
        let remedy = "correct or remove the row";
        let score = (numbers.read(&row, column)).map_err(|error| error.or_at(row.line, remedy))?;
        if !score.is_finite() {
            let cause = format!("the score {score} is not a finite number");
            return Err(Error::at(row.line, cause).remedy(remedy));
        }
        pairs.push((normal_form(first).into(), normal_form(second).into(), score));
    }
    let mut notes = table.notes(numbers);
    notes.add(table.describe_ends(ends));
    notes.add(format!("scores from {}", table.column_name(column)));
    Ok(WordPairs {
        pairs,
        description: notes.describe("word pairs"),
        warnings: notes.warnings,
    })
}
