//! Pairs of words with a human score for each.

use std::path::Path;

use crate::error::{Error, Result, quoted};
use crate::table::{Row, Table, names};
use crate::{Diagnostic, ReadOptions, settings};

/// Names for the column of scores, best first.
const SCORES: &[&str] = &[
    "score",
    "similarity",
    "sim",
    "relatedness",
    "mean",
    "average",
    "rating",
    "gold",
    "simlex",
];

/// A word-similarity set.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WordPairs {
    /// Two words as written and their finite score, in the file's order.
    pub pairs: Vec<(String, String, f64)>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

/// Reads rows of two words and a score, with any separator and with or without a header.
pub fn read_word_pairs(path: &Path, options: &ReadOptions) -> Result<WordPairs> {
    Table::read_file(path, options, read)
}

fn read(mut table: Table, options: &ReadOptions) -> Result<WordPairs> {
    table.settle_header(options, Table::first_row_names_pairs)?;
    let mut ends = table.ends(options)?;
    // Some sets start each row with its score, or with a kind of pair.
    let mut words = table.data_columns();
    words.retain(|&column| !table.is_numeric(column));
    if let (None, None, None, &[.., first, second]) =
        (&options.source, &options.target, &table.header, &words[..])
        && (words.len() == 2 || table.cells(words[0]).all(|cell| cell.chars().count() == 1))
        && table.cells(second).any(|cell| cell.chars().count() > 1)
    {
        ends = (first, second);
    }
    let column = score_column(&table, ends, options)?;
    let mut numbers = table.numbers(&[column], options)?;

    let mut pairs = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        let (first, second) = (table.label(&row, ends.0)?, table.label(&row, ends.1)?);
        let (cell, remedy) = (row.cell(column), "correct or remove the row");
        let score = (numbers.parse(cell)).map_err(|error| error.or_at(row.line, remedy))?;
        if !score.is_finite() {
            let cause = format!("the score {} is not a finite number", quoted(cell));
            return Err(Error::at(row.line, cause).remedy(remedy));
        }
        pairs.push((first.into(), second.into(), score));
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

fn score_column(table: &Table, ends: (usize, usize), options: &ReadOptions) -> Result<usize> {
    if let Some(column) = table.chosen(settings::WEIGHT_COLUMN, options.weight.as_deref())? {
        return Ok(column);
    }
    let mut numeric = table.other_columns(ends);
    numeric.retain(|&(column, _)| table.is_numeric(column));
    let after_words = numeric
        .iter()
        .find(|&&(column, _)| column > ends.1)
        .or(numeric.first());
    names::find(&numeric, SCORES)
        .or(after_words.map(|&(column, _)| column))
        .ok_or_else(|| {
            Error::at(
                table.sample[0].line,
                "a row needs two words and a score, and no column holds numbers",
            )
            .advise(
                "see {} and {}",
                &[settings::SEPARATOR, settings::WEIGHT_COLUMN],
            )
        })
}
