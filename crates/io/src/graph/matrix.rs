//! A matrix in a table: a square one, or one with two sides, as a pivot table of users by films is.

use std::collections::HashMap;

use super::weight::WeightReader;
use super::{Entries, Relations, rectangle, square};
use crate::error::{Error, Result, quoted};
use crate::notes::count;
use crate::roles::matrix::{Layout, axes, is_nearly_zero, word_value};
use crate::table::{Row, Table};
use crate::{Format, ReadOptions, normal_form, settings};

const CELL_REMEDY: &str = "correct it, or leave the cell empty if the pair is unknown";

pub(super) fn read(
    mut table: Table,
    layout: &Layout,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let (columns, size) = (layout.column_labels(&table), layout.columns.len());
    let sides = axes(&table).map(|names| names.map(|name| name.replace(':', "_")));
    let top = table.sample[0].line;
    if let Some(header) = table.sample.pop_front_if(|_| layout.has_header)
        && columns.iter().any(String::is_empty)
    {
        let settings = [settings::HEADER, settings::SKIP_ROWS];
        let error = Error::at(header.line, "a column has no label");
        return Err(error.advise("give each one, or see {} and {}", &settings));
    }
    let mut weights = WeightReader::new(table.numbers(&layout.columns, options)?);
    let positions: HashMap<_, _> = columns.iter().map(String::as_str).zip(0..).collect();
    let first = usize::from(layout.has_labels);
    // In PHYLIP's files, each row stops at the diagonal.
    let is_triangle = (table.sample.iter().zip(1..)).all(|(row, cells)| row.len() == first + cells);
    let (is_square, is_numbered) = (!layout.is_two_sided, layout.is_two_sided && first == 0);

    // A square is held whole, and of two sides only the cells that are pairs.
    let (mut rows, mut values, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let mut row = Row::default();
    table.select(&[0][..first], &layout.columns);
    loop {
        let has_row = table.next_row(&mut row)?;
        // An empty row keeps its number, or later ones would shift. Text may just end in some.
        let is_before = |blank: &mut (u64, bool)| blank.0 < row.line || !has_row;
        while let Some((line, has_cells)) = table.blank_rows.pop_front_if(is_before) {
            if is_numbered && has_cells && line > top && (has_row || table.has_names()) {
                rows.push((0, rows.len().to_string()));
            }
        }
        if !has_row {
            break;
        }
        let may_be_short = (is_triangle && row.len() >= first + rows.len())
            || !(is_square || table.dialect.is_spaces());
        let is_short = layout.columns.last() >= Some(&row.len()) && !may_be_short;
        let is_long = row.len() > layout.width && row.width() > layout.width;
        if is_short || is_long || (is_square && rows.len() == size) {
            let (cells, columns) = (count(row.len() - first, "number"), count(size, "column"));
            let cause = format!(
                "row {} has {cells}, in a matrix of {columns}",
                rows.len() + 1
            );
            return Err(Error::at(row.line, cause).advise(
                "correct or remove the row, or pass {} for rows of pairs",
                &[settings::format(Format::Table)],
            ));
        }
        let label: String = match layout.has_labels {
            true => normal_form(table.label(&row, 0)?).into(),
            false if is_square => columns[rows.len()].clone(),
            false => rows.len().to_string(),
        };
        // Rows may come in another order than columns.
        let place = positions.get(&*label).filter(|_| layout.has_header);
        let place = place.copied().unwrap_or(rows.len());
        for (at, &column) in layout.columns.iter().enumerate() {
            let is_diagonal = is_square && at == place;
            let value = value(&mut weights, &row, column, is_diagonal, entries)
                .map_err(|error| error.remedy(CELL_REMEDY))?;
            match is_square {
                true => values.push(value),
                false => cells.extend(rectangle::cell(rows.len(), at, value, entries)),
            }
        }
        rows.push((place, label));
    }
    let mut notes = table.notes(weights.numbers);
    let read = (cells.iter().map(|cell| cell.weight)).chain(values.iter().copied());
    (weights.finish(read, &mut notes)).map_err(|error| error.remedy(CELL_REMEDY))?;
    let remarks = (layout.width - first - size) as u64;
    notes.warn_of(remarks, "column", "taken for remarks, and not used");
    if !is_square {
        let labels = [rows.into_iter().map(|row| row.1).collect(), columns];
        return rectangle::relations(labels, sides, cells, entries, options, notes);
    }
    notes.add(match layout.has_header || layout.has_labels {
        true => "with labels",
        false => "rows numbered from 0",
    });
    sort_rows(&mut rows, &mut values, size)?;
    let labels = rows.into_iter().map(|row| row.1).collect();
    square::relations(labels, &values, entries, options, notes)
}

/// A cell's number, or NaN if it is left out.
#[inline]
fn value(
    weights: &mut WeightReader,
    row: &Row,
    column: usize,
    is_diagonal: bool,
    entries: Entries,
) -> Result<f64> {
    let cell = match row.number(column) {
        Some(value @ 0.0..f64::INFINITY) if !is_diagonal => return Ok(value.abs()),
        None if row.cell(column).is_empty() => return Ok(f64::NAN),
        _ => row.cell(column),
    };
    match weights.numbers.read(row, column) {
        Ok(value) if is_diagonal && is_nearly_zero(value) => Ok(0.0),
        Ok(value) if (0.0..f64::INFINITY).contains(&value) || value.is_nan() => Ok(value.abs()),
        Ok(f64::INFINITY) if entries == Entries::Distances => Ok(f64::NAN),
        Ok(value) if cell.is_empty() => weights.parse(&value.to_string(), row.line),
        Ok(_) => weights.parse(cell, row.line),
        Err(error) => word_value(cell).ok_or_else(|| error.on_line(row.line)),
    }
}

/// Moves each of a square's `rows` to its place among the columns.
fn sort_rows(rows: &mut [(usize, String)], values: &mut [f64], size: usize) -> Result<()> {
    if rows.len() < size {
        let rows = count(rows.len(), "row");
        return Err(Error::new(format!("the matrix has {size} columns and {rows}")).advise(
            "check that the file is whole, or pass {} for rows of pairs, or {} if its rows and columns are different kinds of item",
            &[settings::format(Format::Table), settings::BIPARTITE],
        ));
    }
    for at in 0..size {
        while rows[at].0 != at {
            let (place, label) = (rows[at].0, quoted(&rows[at].1));
            if rows[place].0 == place {
                let cause = format!("the labels of rows and columns do not match, near {label}");
                return Err(Error::new(cause).remedy("give each item one row and one column"));
            }
            rows.swap(at, place);
            (0..size).for_each(|column| values.swap(at * size + column, place * size + column));
        }
    }
    Ok(())
}
