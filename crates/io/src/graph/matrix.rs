//! A square matrix as text, with or without labels.

use std::collections::{HashMap, HashSet};

use super::layout::Layout;
use super::remarks::Remarks;
use super::square::{self, is_nearly_zero};
use super::{Entries, Relations, pivot};
use crate::error::{Error, Result, quoted};
use crate::notes::count;
use crate::table::number::{Numbers, could_name_column, is_integer, is_number, is_value};
use crate::table::{Row, Table};
use crate::{Format, ReadOptions, Sides, settings};

const CELL_REMEDY: &str = "correct it, or leave the cell empty if the pair is unknown";

/// The layouts whose shape the sample allows, those with more labels first.
fn layouts(table: &Table, options: &ReadOptions) -> impl Iterator<Item = Layout> {
    let width = table.sample.iter().map(Row::width).max().unwrap_or(0);
    let filled = [(true, 1), (true, 0), (false, 1), (false, 0)].map(|labels| (labels, width));
    let wider = first_column_before_an_empty_one(table, width);
    (filled.into_iter())
        .chain(wider.map(|first_column| ((false, first_column), width + 1)))
        .map(|((has_header, first_column), width)| Layout {
            has_header,
            first_column,
            width,
        })
        .filter(|layout| {
            let rows = layout.rows(table).count();
            let fits = rows == layout.size() || (rows < layout.size() && !table.is_whole);
            fits && rows > 0 && options.header != Some(!layout.has_header)
        })
}

/// The share of the cells that are neither numbers nor left out.
fn share_of_words(layout: Layout, table: &Table) -> f64 {
    let words = layout.cells(table).filter(|cell| !is_value(cell));
    words.count() as f64 / layout.cells(table).count().max(1) as f64
}

/// Whether what `layout` takes for labels can be labels. The first row and column of a matrix
/// without any also agree with each other.
fn allows_labels(layout: Layout, table: &Table) -> bool {
    let (first, size) = (&table.sample[0], layout.size());
    let (has_corner, corner) = (layout.has_header && first.width() > size, first.cell(0));
    let has_fractions = first
        .cells()
        .any(|cell| is_number(cell) && !is_integer(cell));
    let starts = || layout.rows(table).map(|row| row.cell(0));
    (!has_corner || corner.is_empty() || (could_name_column(corner) && !has_fractions))
        && (!layout.has_header || distinct(layout.column_labels(first)) == size)
        && (layout.first_column == 0 || distinct(starts()) * 10 >= starts().count() * 9)
}

/// Whether the sample is a matrix by its labels, its diagonal or its symmetry. Three rows of three
/// numbers are more often three edges, so a small matrix must show more.
fn is_matrix(layout: Layout, table: &Table, entries: Entries) -> bool {
    let rows: Vec<_> = layout.rows(table).collect();
    if layout.size() < 2 || !allows_labels(layout, table) || share_of_words(layout, table) > 0.25 {
        return false;
    }
    if layout.has_header && layout.first_column == 1 {
        let columns: HashSet<_> = layout.column_labels(&table.sample[0]).collect();
        if rows.iter().all(|row| columns.contains(row.cell(0))) {
            return true;
        }
    }
    let cell = |row: usize, column: usize| rows[row].cell(layout.first_column + column);
    let blank = |cell: &str| is_zero(cell) || cell.is_empty() || cell == "-";
    let hollow = (0..rows.len()).all(|row| blank(cell(row, row)));
    let upper =
        || (0..rows.len()).flat_map(|row| (row + 1..rows.len()).map(move |column| (row, column)));
    let symmetric = upper().all(|(row, column)| is_same(cell(row, column), cell(column, row)));
    let triangular = upper().all(|(row, column)| blank(cell(row, column)))
        || upper().all(|(row, column)| blank(cell(column, row)));
    match layout.width {
        ..=2 => hollow && symmetric && entries == Entries::Distances,
        3 => hollow && (symmetric || (triangular && entries == Entries::Distances)),
        _ => hollow || symmetric,
    }
}

/// Whether two cells are equal as text or as numbers, as `2` and `2.0` are.
fn is_same(a: &str, b: &str) -> bool {
    a == b || a.parse::<f64>().is_ok_and(|number| b.parse() == Ok(number))
}

/// Where the numbers start, if the rows are a matrix with no header whose last column is all empty.
/// Rows that merely end in a separator look the same, so each pair's two cells must agree.
fn first_column_before_an_empty_one(table: &Table, width: usize) -> Option<usize> {
    let rows = &table.sample;
    let first_column = usize::from(rows.iter().all(|row| !is_value(row.cell(0))));
    let cell = |row: usize, column: usize| rows[row].cell(first_column + column);
    let is_mirrored = |row: usize| {
        (cell(row, row).is_empty() || is_zero(cell(row, row)))
            && (0..row).all(|above| ["", cell(row, above)].contains(&cell(above, row)))
    };
    (rows.iter().all(|row| row.len() > width) && (0..rows.len()).all(is_mirrored))
        .then_some(first_column)
}

fn is_zero(cell: &str) -> bool {
    Numbers::default().parse(cell).is_ok_and(is_nearly_zero)
}

fn distinct<'a>(labels: impl Iterator<Item = &'a str>) -> usize {
    HashSet::<_>::from_iter(labels.filter(|label| !label.is_empty())).len()
}

/// Whether the rows start with the labels of the columns, even if they make no square.
fn starts_like_a_matrix(table: &Table) -> bool {
    let first = &table.sample[0];
    first.cell(0).is_empty()
        && table.sample.len() > 2
        && (1..3).all(|index| {
            !is_value(first.cell(index)) && first.cell(index) == table.sample[index].cell(0)
        })
}

/// Refuses a triangle of bare numbers that stops short of its diagonal. Its first row is blank and
/// has been dropped, so its first column would pass for labels.
pub(super) fn check_diagonal(table: &Table) -> Result<()> {
    let header = Some(&table.sample[0]).filter(|row| row.width() > 1);
    let rows = || table.sample.iter().skip(usize::from(header.is_some()));
    let is_label = |cell| header.is_some_and(|header| header.cells().any(|name| name == cell));
    if rows().count() > 1
        && header.is_none_or(|header| !header.cell(0).is_empty())
        && (rows().zip(1..)).all(|(row, width)| row.width() == width && is_number(row.cell(0)))
        && !rows().all(|row| is_label(row.cell(0)))
        && !rows().all(|row| is_zero(row.cell(row.width() - 1)))
    {
        let cause = "the rows are a triangle with no diagonal, whose first column may be labels or distances";
        return Err(Error::at(table.sample[0].line, cause).remedy("write 0 on the diagonal"));
    }
    Ok(())
}

/// Whether the table is a matrix. If so, its title rows are dropped.
pub(super) fn is_evident(table: &mut Table, entries: Entries, options: &ReadOptions) -> bool {
    if evident_layout(table, entries, options).is_some() {
        return true;
    }
    if options.skip_rows.is_none() {
        table.drop_titles();
    }
    evident_layout(table, entries, options).is_some() || starts_like_a_matrix(table)
}

fn evident_layout(table: &Table, entries: Entries, options: &ReadOptions) -> Option<Layout> {
    layouts(table, options).find(|&layout| is_matrix(layout, table, entries))
}

/// Takes out the columns of words without which the table is a matrix.
pub(super) fn take_remarks(table: &mut Table, entries: Entries, options: &ReadOptions) -> Remarks {
    let is_matrix = |table: &Table| evident_layout(table, entries, options).is_some();
    Remarks::take(table, is_matrix)
}

pub(super) fn read(
    mut table: Table,
    entries: Entries,
    options: &ReadOptions,
    remarks: Option<Remarks>,
) -> Result<Relations> {
    is_evident(&mut table, entries, options);
    let remarks = remarks.unwrap_or_else(|| take_remarks(&mut table, entries, options));
    if options.sides == Sides::Two {
        return pivot::read(table, entries, options, &remarks);
    }
    check_diagonal(&table)?;
    let is_possible =
        |&layout: &Layout| allows_labels(layout, &table) && share_of_words(layout, &table) < 0.05;
    let possible = || layouts(&table, options).filter(is_possible).last();
    let Some(layout) = evident_layout(&table, entries, options).or_else(possible) else {
        let cause = "the rows do not make a square of numbers";
        return Err(Error::at(table.sample[0].line, cause).advise(
            "complete the matrix, pass {} if its rows and columns are different kinds of item, or see {}, {} and {}",
            &[settings::BIPARTITE, settings::HEADER, settings::SKIP_ROWS, settings::SEPARATOR],
        ));
    };
    let (first_column, size) = (layout.first_column, layout.size());
    let header = match layout.has_header {
        true => table.sample.pop_front(),
        false => None,
    };
    let mut weights = layout.weights(&table, options)?;
    let columns = layout.columns(header.as_ref());
    let positions: HashMap<_, _> = columns.iter().map(String::as_str).zip(0..).collect();
    // In PHYLIP's files, each row stops at the diagonal.
    let is_triangle =
        (table.sample.iter().zip(1..)).all(|(row, cells)| row.len() == first_column + cells);

    let mut rows: Vec<(usize, String, Vec<f64>)> = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        remarks.strip(&mut row);
        let cells = row.len().saturating_sub(first_column);
        let is_short = cells < size && !(is_triangle && cells >= rows.len());
        if is_short || row.width() > layout.width || rows.len() == size {
            let (number, cells) = (rows.len() + 1, count(cells, "number"));
            let cause = format!("row {number} has {cells}, in a matrix of {size} × {size}");
            return Err(Error::at(row.line, cause).advise(
                "make the matrix square, or pass {} for rows of pairs",
                &[settings::format(Format::Table)],
            ));
        }
        let label = match first_column {
            0 => columns.get(rows.len()).map_or("", String::as_str),
            _ => table.label(&row, 0)?,
        };
        let place = match positions.get(label) {
            Some(&column) if header.is_some() => column,
            _ => rows.len(),
        };
        let value = |column: usize| match row.cell(first_column + column) {
            "" | "-" => Ok(f64::NAN),
            cell if column == place && weights.numbers.parse(cell).is_ok_and(is_nearly_zero) => {
                Ok(0.0)
            }
            cell => weights
                .parse(cell, row.line)
                .map_err(|error| error.remedy(CELL_REMEDY)),
        };
        let values = (0..cells.min(size)).map(value).collect::<Result<_>>()?;
        rows.push((place, label.into(), values));
    }
    if rows.len() < size {
        let rows = count(rows.len(), "row");
        let cause = format!("the matrix has {size} columns and {rows}");
        return Err(Error::new(cause).advise(
            "check that the file is whole, or pass {} for rows of pairs, or {} if its rows and columns are different kinds of item",
            &[settings::format(Format::Table), settings::BIPARTITE],
        ));
    }
    let mut notes = table.notes(weights.numbers);
    weights
        .finish(rows.iter().flat_map(|row| &row.2).copied(), &mut notes)
        .map_err(|error| error.remedy(CELL_REMEDY))?;
    // Rows may come in another order than columns.
    rows.sort_by_key(|row| row.0);
    if let Some((_, (_, label, _))) = rows.iter().enumerate().find(|(index, row)| row.0 != *index) {
        let label = quoted(label);
        let cause =
            format!("the labels of the rows do not match those of the columns, near {label}");
        return Err(Error::new(cause).remedy("give each item one row and one column"));
    }

    remarks.note(&mut notes);
    notes.add(match (header, first_column) {
        (None, 0) => "rows numbered from 0",
        _ => "with labels",
    });
    let (mut labels, mut values) = (Vec::new(), Vec::new());
    for (_, label, mut row) in rows {
        row.resize(size, f64::NAN);
        labels.push(label);
        values.append(&mut row);
    }
    square::relations(labels, values, entries, options, notes)
}
