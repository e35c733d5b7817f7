//! A text matrix with two sides, such as a pivot table of users by films.

use std::collections::HashSet;

use super::layout::Layout;
use super::remarks::Remarks;
use super::{Entries, Relations, rectangle};
use crate::error::{Error, Result};
use crate::notes::count;
use crate::roles::pairs::kinds;
use crate::table::names::{self, WEIGHTS};
use crate::table::number::{could_name_column, is_integer, is_number, is_value};
use crate::table::{Row, Table};
use crate::{Format, ReadOptions, settings};

fn guess_layout(table: &Table, options: &ReadOptions) -> Layout {
    let first = &table.sample[0];
    let corner = first.cell(0);
    let below = || table.cells(0).skip(1);
    let width = table.sample.iter().map(Row::width).max().unwrap_or(0);
    let names_rows = names::is_identifier(corner) || kinds::is_plain(corner);
    let has_words = first.cells().skip(1).any(|cell| !is_value(cell));
    let has_header = options.header.unwrap_or_else(|| {
        has_words
            || names_rows
            || (corner.is_empty() && below().all(|cell| !cell.is_empty()))
            || (could_name_column(corner) && below().all(is_number))
            || (width > 3 && table.first_row_numbers_columns())
    });
    let starts = || table.cells(0).skip(usize::from(has_header));
    let ids: Option<Vec<u64>> = starts().map(|cell| cell.parse().ok()).collect();
    let is_rising = ids.is_some_and(|ids| ids.len() > 3 && ids.is_sorted_by(|a, b| a < b));
    // R writes no cell above the rows' labels.
    let is_headed = corner.is_empty()
        || names_rows
        || first.len() < width
        || (!is_value(corner) && (!has_words || is_rising));
    let has_labels = starts().any(|cell| !is_value(cell)) || (has_header && is_headed);
    let first_length = if has_header { 0 } else { first.len() };
    Layout {
        has_header,
        first_column: usize::from(has_labels),
        width: width.max(first_length),
    }
}

/// Whether the rows cannot well be edges. Rows of a user, a film, a rating and a time are all
/// numbers too, so a matrix must show itself by its header, its gaps or its zeros.
pub(super) fn is_evident(table: &Table, options: &ReadOptions) -> bool {
    let layout = guess_layout(table, options);
    let first = &table.sample[0];
    let (rows, cells) = (|| layout.rows(table), || layout.cells(table));
    let labels: HashSet<_> = rows().map(|row| row.cell(0)).collect();
    if layout.width < 3
        || rows().count() < 2
        || !cells().all(is_value)
        || (layout.first_column == 1 && labels.len() < rows().count())
        || (layout.has_header && names_edges(first))
    {
        return false;
    }
    let has_gaps = rows().any(|row| (layout.first_column..2).any(|end| !is_number(row.cell(end))));
    let zeros = cells().filter(|cell| cell.parse() == Ok(0.0)).count();
    let is_sparse = layout.width > 3 && zeros * 4 >= cells().count();
    if !layout.has_header {
        return rows().all(|row| row.len() == first.len()) && is_sparse;
    }
    // pandas heads an edge list's row numbers with nothing too, and may number its columns.
    let has_index = first.cell(0).is_empty() && rows().all(|row| is_integer(row.cell(0)));
    let has_fractions = rows().any(|row| !is_integer(row.cell(1)) || !is_integer(row.cell(2)));
    has_gaps
        || is_sparse
        || layout.width > 8
        || (first.cell(0).is_empty() && (!has_index || has_fractions))
        || (could_name_column(first.cell(0)) && first.cells().skip(1).all(is_number))
}

/// Whether a header is that of an edge list.
fn names_edges(header: &Row) -> bool {
    let names_item = |name: &str| names::is_identifier(name) || kinds::is_plain(name);
    let is_weight =
        |name: &str| (WEIGHTS.iter()).any(|usual| usual.len() > 1 && names::same(usual, name));
    // Among many columns, a film or a word may be called anything.
    let start = || header.cells().take(4);
    let is_narrow = header.len() <= 8;
    names::usual_ends(start()).is_some()
        || (is_narrow && start().any(is_weight))
        || start().filter(|name| names_item(name)).count() > 1
}

pub(super) fn read(
    mut table: Table,
    entries: Entries,
    options: &ReadOptions,
    remarks: &Remarks,
) -> Result<Relations> {
    let layout = guess_layout(&table, options);
    let (first_column, width, size) = (layout.first_column, layout.width, layout.size());
    if layout.has_header {
        table.header = table.sample.pop_front();
    }
    let columns = layout.columns(table.header.as_ref());
    if let Some(header) = &table.header
        && (columns.len() < size || columns.iter().any(String::is_empty))
    {
        return Err(Error::at(header.line, "a column has no label").advise(
            "give each one, or see {} and {}",
            &[settings::HEADER, settings::SKIP_ROWS],
        ));
    }
    let mut weights = layout.weights(&table, options)?;
    let (mut rows, mut edges, mut row) = (Vec::new(), Vec::new(), Row::default());
    while table.next_row(&mut row)? {
        remarks.strip(&mut row);
        if row.width() > width || (row.len() < width && table.dialect.is_spaces()) {
            let cells = count(row.width().saturating_sub(first_column), "number");
            let columns = count(size, "column");
            let cause = format!("the row has {cells}, in a matrix of {columns}");
            return Err(Error::at(row.line, cause).advise(
                "correct the row, or pass {} for rows of pairs",
                &[settings::format(Format::Table)],
            ));
        }
        let place = rows.len();
        rows.push(match first_column {
            0 => place.to_string(),
            _ => table.label(&row, 0)?.into(),
        });
        for (column, cell) in row.cells().skip(first_column).enumerate() {
            if cell.is_empty() || (is_value(cell) && !cell.contains(|c: char| c.is_ascii_digit())) {
                continue;
            }
            let weight = weights
                .parse(cell, row.line)
                .map_err(|error| error.remedy("correct it, or leave the cell empty"))?;
            edges.extend(rectangle::cell(place, column, weight, entries));
        }
    }
    let mut notes = table.notes(weights.numbers);
    weights.finish_edges(&edges, &mut notes)?;
    remarks.note(&mut notes);
    rectangle::relations([rows, columns], edges, entries, options, notes)
}
