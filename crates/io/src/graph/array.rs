//! A dense matrix whose items have no labels, as in a NumPy array.

use super::square::{self, is_nearly_zero};
use super::{Entries, Relations, rectangle, weight};
use crate::error::{Error, Result};
use crate::notes::Notes;
use crate::source::Source;
use crate::{ReadOptions, Sides, npy, settings};

pub(super) fn read(
    mut source: Source,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let array = npy::read(&mut source, |value| value)?;
    let (rows, columns, mut values) = (array.rows, array.columns, array.values);
    let is_two_sided = options.sides == Sides::Two;
    if rows != columns && !is_two_sided {
        let cause = format!("the array is {rows} × {columns}, and must be square");
        return Err(Error::new(cause).advise("pass {} if its rows and columns are different kinds of item, or save rows of pairs as text, with numpy.savetxt", &[settings::BIPARTITE]));
    }
    let (mut largest, mut rounded) = (None, 0);
    for index in 0..values.len() {
        let (row, column, value) = (index / columns, index % columns, values[index]);
        let mut is_rounded = || {
            let largest = largest.get_or_insert_with(|| weight::largest(values.iter().copied()));
            weight::is_rounded_zero(value, *largest)
        };
        if row == column && !is_two_sided && is_nearly_zero(value) {
            values[index] = 0.0;
        } else if value < 0.0 && is_rounded() {
            (values[index], rounded) = (0.0, rounded + 1);
        } else if let Some(fault) =
            weight::fault(value).filter(|_| !(is_two_sided && value.is_nan()))
        {
            let cause = format!("the value at [{row}, {column}] is {fault}");
            let remedy = "correct it, or save the known pairs as rows of text";
            return Err(Error::new(cause).remedy(remedy));
        }
    }
    source.notes.add("NumPy array, rows numbered from 0");
    weight::warn_of_rounding(rounded, &mut source.notes);
    numbered(values, columns, 0, entries, options, source.notes)
}

/// From `values` given row by row, which are not empty, with rows and columns numbered from `first`.
pub(super) fn numbered(
    values: Vec<f64>,
    columns: usize,
    first: usize,
    entries: Entries,
    options: &ReadOptions,
    notes: Notes,
) -> Result<Relations> {
    let rows = values.len() / columns;
    let numbers = |size: usize| Vec::from_iter((first..first + size).map(|at| at.to_string()));
    if rows == columns && options.sides != Sides::Two {
        return square::relations(numbers(rows), values, entries, options, notes);
    }
    let cell = |(at, &value)| rectangle::cell(at / columns, at % columns, value, entries);
    let cells = values.iter().enumerate().filter_map(cell).collect();
    let labels = [numbers(rows), numbers(columns)];
    rectangle::relations(labels, cells, entries, options, notes)
}
