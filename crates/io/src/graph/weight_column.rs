//! Which column of an edge list holds the weights.

use super::kinds;
use super::other_ends::starts_with_times;
use super::times::{holds_unix_times, is_time_name};
use crate::error::{Error, Result, quoted};
use crate::notes::Notes;
use crate::table::Table;
use crate::table::names::{self, WEIGHTS};
use crate::table::number::is_number;
use crate::{Format, Meaning, ReadOptions, dictionary, settings};

#[derive(Clone, Copy)]
pub(super) enum Weights {
    None,
    Column(usize),
    /// In networkx dictionaries, in the third column.
    Dictionaries,
}

pub(super) fn find(table: &Table, ends: (usize, usize), options: &ReadOptions) -> Result<Weights> {
    if table.header.is_none()
        && table
            .cells(2)
            .any(|cell| dictionary::entries(cell).is_some())
    {
        return Ok(Weights::Dictionaries);
    }
    if options.ignore_weights {
        return Ok(Weights::None);
    }
    if let Some(column) = table.chosen(settings::WEIGHT_COLUMN, options.weight.as_deref())? {
        return Ok(Weights::Column(column));
    }
    let others = table.other_columns(ends);
    let Some(&(next, _)) = others.first() else {
        return Ok(Weights::None);
    };
    if table.header.is_some() {
        return named_weights(table, &others);
    }
    if next == 0
        && ends.0.max(ends.1) == 2
        && (holds_unix_times(table, 0) || starts_with_times(table))
    {
        // Two more columns are the classes of the two items.
        return Ok(match others[1..] {
            [(only, _)] if table.is_numeric(only) && !holds_unix_times(table, only) => {
                Weights::Column(only)
            }
            _ => Weights::None,
        });
    }
    if !table.is_numeric(next) {
        if options.source.is_some() || options.target.is_some() {
            return Ok(Weights::None);
        }
        let row = table
            .sample
            .iter()
            .find(|row| !is_number(row.cell(next)))
            .unwrap_or(&table.sample[0]);
        let cause = format!(
            "{} in column {} is not a number",
            quoted(row.cell(next)),
            next + 1
        );
        return Err(Error::at(row.line, cause).advise("pass {} to use the first two columns alone, or {} for rows of a head, a relation and a tail; or see {}, {} and {}", &[settings::IGNORE_WEIGHTS, settings::column(settings::TARGET, 2), settings::SOURCE, settings::SEPARATOR, settings::format(Format::AdjacencyList)]));
    }
    let line = table.sample[0].line;
    let use_next = || settings::column(settings::WEIGHT_COLUMN, next);
    if holds_unix_times(table, next) {
        return Err(Error::at(
            line,
            format!("column {} looks like times, not weights", next + 1),
        )
        .advise(
            "pass {} to use it as weights, or {}",
            &[use_next(), settings::IGNORE_WEIGHTS],
        ));
    }
    let holds_amounts =
        |&(column, _): &(usize, &str)| table.is_numeric(column) && !holds_unix_times(table, column);
    if others.len() > 1 && others.iter().all(holds_amounts) && table.is_numeric(ends.1) {
        let cause = "rows of four or more numbers may be edges, an adjacency list or a matrix that is not square";
        return Err(Error::at(line, cause).advise(
            "for edges pass {} or {}; otherwise pass {} or {}",
            &[
                use_next(),
                settings::IGNORE_WEIGHTS,
                settings::format(Format::AdjacencyList),
                settings::format(Format::Matrix),
            ],
        ));
    }
    Ok(Weights::Column(next))
}

fn named_weights(table: &Table, others: &[(usize, &str)]) -> Result<Weights> {
    let mut numeric = others.to_vec();
    numeric.retain(|&(column, _)| table.is_numeric(column));
    // A column called "weight" that holds no numbers is a fault to report, not one to pass over.
    if let Some(column) =
        names::find(&numeric, WEIGHTS).or_else(|| names::find(others, &WEIGHTS[..4]))
    {
        return Ok(Weights::Column(column));
    }
    numeric.retain(|&(column, _)| !is_annotation(table, column));
    match numeric[..] {
        [] => Ok(Weights::None),
        [(only, _)] => Ok(Weights::Column(only)),
        [(_, first), (_, second), ..] => {
            let cause = format!(
                "the weights may be in {} or in {}",
                quoted(first),
                quoted(second)
            );
            let line = table.header.as_ref().map_or(0, |header| header.line).max(1);
            Err(Error::at(line, cause).advise(
                "choose with {}, or pass {}",
                &[settings::WEIGHT_COLUMN, settings::IGNORE_WEIGHTS],
            ))
        }
    }
}

/// Whether `column` holds times, ids, types or the like, which are never weights.
fn is_annotation(table: &Table, column: usize) -> bool {
    let name = table.name(column);
    let holds_times = (column == 0 && is_time_name(name)) || holds_unix_times(table, column);
    (names::is_not_weight(name) && Meaning::of(name).is_none()) || kinds::is_id(name) || holds_times
}

/// Names the columns that are neither `ends` nor `weights`. That is a warning for those that might
/// be weights, unless the user has chosen.
pub(super) fn note_unused(
    table: &Table,
    ends: (usize, usize),
    weights: Weights,
    options: &ReadOptions,
    notes: &mut Notes,
) {
    let is_chosen = options.weight.is_some() || options.ignore_weights;
    let others = table
        .other_columns(ends)
        .into_iter()
        .map(|(column, _)| column);
    let unused = others.filter(|&column| match weights {
        Weights::None => true,
        Weights::Column(used) => column != used,
        Weights::Dictionaries => false,
    });
    let (expected, doubtful): (Vec<_>, Vec<_>) =
        unused.partition(|&column| is_chosen || is_annotation(table, column));
    if let Some(text) = table.describe_unused(&expected) {
        notes.add(text);
    }
    if let Some(text) = table.describe_unused(&doubtful) {
        notes.advise(text, settings::CHOOSE_WEIGHTS);
    }
}
