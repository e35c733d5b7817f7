//! A vector a row, in a column for each number or in one cell, with or without a column of labels.

use std::collections::HashSet;

use super::builder::Builder;
use super::{Vectors, list_column};
use crate::error::{Error, Result};
use crate::table::number::{Numbers, is_integer, is_number, is_value};
use crate::table::{Row, Table, commonest, is_total, list, names};
use crate::{ReadOptions, Setting, settings};

pub(super) fn read(mut table: Table, options: &ReadOptions) -> Result<Vectors> {
    table.settle_header(options, has_header)?;
    let mut unused = table.filled_columns();
    let list = list_column::find(&table, options)?;
    let label = label_column(&table, list, options)?;
    let (columns, mut numbers) = match list {
        Some(column) => (vec![column], Numbers::default()),
        None => {
            let columns = vector_columns(&table, label);
            let numbers = table.numbers(&columns, options)?;
            (columns, numbers)
        }
    };
    let is_row_numbers = |column| column == 0 && table.counts_rows(column);
    unused.retain(|&column| {
        Some(column) != label && columns.binary_search(&column).is_err() && !is_row_numbers(column)
    });
    let dim = list.map_or(columns.len(), |column| usual_length(&table, column));
    let mut vectors = Builder::new(dim)?;

    let (mut row, mut vector, mut totals) = (Row::default(), Vec::new(), 0);
    let mut awaits_total = true;
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        vector.clear();
        let parsed = match list {
            Some(column) => list::parse(row.cell(column), &mut vector),
            None => columns.iter().try_for_each(|&column| {
                vector.push(numbers.parse(row.cell(column))? as f32);
                Ok(())
            }),
        };
        parsed.map_err(|error| error.or_at(row.line, "correct or remove the row"))?;
        let label = label.map(|column| table.label(&row, column)).transpose()?;
        if label.is_some_and(is_total)
            && std::mem::take(&mut awaits_total)
            && vectors.sums_to(&vector)
        {
            totals += 1;
            continue;
        }
        vectors.push(label, &vector, Some(row.line))?;
    }
    let mut notes = table.notes(numbers);
    notes.warn_of(totals, "total row", "skipped");
    notes.add(if table.header.is_some() {
        "with a header"
    } else {
        "no header"
    });
    notes.add(match label {
        Some(column) => format!("labels from {}", table.column_name(column)),
        None => "rows numbered from 0".into(),
    });
    if let Some(column) = list {
        notes.add(format!("vectors from {}", table.column_name(column)));
    }
    if let Some(unused) = table.describe_unused(&unused) {
        notes.warn(unused);
    }
    vectors.finish("table of vectors", notes)
}

/// The columns that hold a number of the vector each.
fn vector_columns(table: &Table, label: Option<usize>) -> Vec<usize> {
    let mut columns = table.filled_columns();
    columns.retain(|&column| Some(column) != label);
    if table.header.is_some() {
        columns.retain(|&column| table.measures(column));
    } else if label.is_some_and(|label| label > 0) && table.counts_rows(0) {
        columns.retain(|&column| column > 0);
    }
    columns
}

/// The length of most lists at the top of `column`. Faulty ones are reported at their rows.
fn usual_length(table: &Table, column: usize) -> usize {
    let length = |cell| {
        let mut vector = Vec::new();
        list::parse(cell, &mut vector).ok().map(|()| vector.len())
    };
    let (usual, _) = commonest(table.cells(column).take(100).filter_map(length));
    usual.max(1)
}

fn has_header(table: &Table) -> bool {
    let first = &table.sample[0];
    let Some(second) = table.sample.get(1) else {
        return false;
    };
    let has_fraction =
        |row: &Row| (row.cells()).any(|cell| is_number(cell) && cell.contains(['.', ',']));
    if let Some(column) = second.cells().position(list::is_list)
        && !first.cell(column).is_empty()
    {
        return !list::is_list(first.cell(column)) && !has_fraction(first);
    }
    let numbered: Vec<_> = first.cells().filter(|cell| is_number(cell)).collect();
    let counts_from = |start: usize| {
        numbered
            .iter()
            .zip(start..)
            .all(|(cell, number)| cell.parse() == Ok(number))
    };
    if numbered.is_empty() {
        return table.heads_numbers(0);
    }
    // pandas names columns 0, 1, 2…, which could be a vector if others had whole numbers too.
    let named = first.cells().any(names::is_item)
        || (first.cell(0).is_empty() && !second.cell(0).is_empty());
    let fractions = table.sample.iter().skip(1).all(has_fraction);
    (named && (counts_from(0) || counts_from(1)))
        || (fractions && numbered.len() > 1 && counts_from(0))
}

fn label_column(
    table: &Table,
    list: Option<usize>,
    options: &ReadOptions,
) -> Result<Option<usize>> {
    match options.source.as_deref() {
        Some("none") => return Ok(None),
        Some(name) => return table.chosen(settings::SOURCE, Some(name)),
        None => {}
    }
    let mut columns = table.filled_columns();
    if list.is_some() {
        // Whole documents often stand beside their vectors.
        let is_prose =
            |cell: &str| cell.contains('\n') && cell.contains([',', table.dialect.separator]);
        let is_document = |column| table.cells(column).any(is_prose);
        columns.retain(|&column| Some(column) != list && !is_document(column));
    }
    let is_distinct =
        |column| table.cells(column).collect::<HashSet<_>>().len() == table.sample.len();
    let mut words = columns
        .iter()
        .copied()
        .filter(|&column| !table.is_numeric(column))
        .filter(|&column| list.is_none() || !table.holds_lists(column));
    let Some(&first) = columns.first() else {
        return Ok(None);
    };
    if let Some(column) = words.clone().find(|&column| is_distinct(column)) {
        return Ok(Some(column));
    }
    // Beside a list, a number is no part of the vector.
    let beside_list = Some(first).filter(|&first| {
        list.is_some() && table.cells(first).all(is_integer) && is_distinct(first)
    });
    if table.header.is_some() {
        let is_label = |&column: &usize| table.identifies(column) && is_distinct(column);
        let index = Some(first).filter(|&first| names::is_index(table.name(first)));
        let repeated = words.next().filter(|&column| column == first);
        return Ok(columns
            .iter()
            .copied()
            .find(is_label)
            .or(index)
            .or(repeated)
            .or(beside_list));
    }
    if list.is_some() {
        return Ok(beside_list.or(words.next()));
    }
    let fractional = table
        .cells(first)
        .filter(|cell| is_number(cell) && !is_integer(cell))
        .count();
    if fractional == 0 && !table.cells(first).all(is_value) {
        return Ok(Some(first));
    }
    if let Some(column) = words.next() {
        return Ok(Some(column));
    }
    if !table.cells(first).all(is_integer) || !is_distinct(first) {
        return Ok(None);
    }
    let fractions = columns[1..]
        .iter()
        .all(|&column| !table.cells(column).all(is_integer));
    if columns.len() > 1 && (fractions || (table.sample.len() > 3 && table.counts_rows(first))) {
        return Ok(Some(first));
    }
    Err(Error::at(
        table.sample[0].line,
        "the first column may hold labels or values",
    )
    .advise(
        "pass {} if it holds labels, or {}",
        &[
            settings::column(settings::SOURCE, 0),
            Setting::word("source", "none"),
        ],
    ))
}
