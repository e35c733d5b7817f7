//! A dense matrix of numbers alone, as in a NumPy array.

use super::{Entries, Relations, rectangle, square, weight};
use crate::error::{Error, Result};
use crate::notes::Notes;
use crate::roles::matrix::is_nearly_zero;
use crate::source::Source;
use crate::{ReadOptions, Sides, npy, settings};

impl Relations {
    /// The pairs of a matrix in memory, given row by row, with the `labels` of its rows and of its
    /// columns. It is read as a file is, but its values are checked as in [`Self::from_dense`].
    pub fn from_matrix(
        labels: [Vec<String>; 2],
        values: &[f64],
        entries: Entries,
        options: &ReadOptions,
    ) -> Result<Self> {
        let found = relations(labels, values, entries, options, Notes::default())?;
        Ok(found.with_roles_if(options.sides))
    }
}

pub(super) fn read(
    mut source: Source,
    entries: Entries,
    options: &ReadOptions,
) -> Result<Relations> {
    let header = npy::Header::read(&mut source)?;
    let ((rows, columns), mut values) = (header.matrix()?, header.values(&mut source)?);
    if header.by_columns {
        values = npy::transposed(&values, columns);
    }
    let is_square = options.sides != Sides::Two && rows == columns;
    let (largest, mut rounded) = (weight::largest(values.iter().copied()), 0);
    for (index, value) in values.iter_mut().enumerate() {
        if is_square && is_nearly_zero(*value) && index % (columns + 1) == 0 {
            *value = 0.0;
        } else if weight::is_rounded_zero(*value, largest) {
            (*value, rounded) = (0.0, rounded + 1);
        } else if let Some(fault) = weight::fault(*value).filter(|_| is_square || !value.is_nan()) {
            let (row, column) = (index / columns, index % columns);
            let cause = format!("the value at [{row}, {column}] is {fault}");
            let remedy = "correct it, or save the known pairs as rows of text";
            return Err(Error::new(cause).remedy(remedy));
        }
    }
    source.notes.add("NumPy array, rows numbered from 0");
    weight::warn_of_rounding(rounded, &mut source.notes);
    let labels = [rows, columns].map(|size| numbered(0, size));
    relations(labels, &values, entries, options, source.notes)
}

pub(super) fn numbered(first: usize, size: usize) -> Vec<String> {
    Vec::from_iter((first..first + size).map(|at| at.to_string()))
}

pub(super) fn relations(
    [rows, columns]: [Vec<String>; 2],
    values: &[f64],
    entries: Entries,
    options: &ReadOptions,
    notes: Notes,
) -> Result<Relations> {
    let (height, width) = (rows.len(), columns.len());
    if options.sides == Sides::Two && height.checked_mul(width) == Some(values.len()) {
        let cells = rectangle::cells(values, width, entries).collect();
        return rectangle::relations([rows, columns], None, cells, entries, options, notes);
    } else if height != width {
        let cause = format!("the array is {height} × {width}, and must be square");
        return Err(Error::new(cause).advise("pass {} if its rows and columns are different kinds of item, or save rows of pairs as text, with numpy.savetxt", &[settings::BIPARTITE]));
    }
    square::relations(rows, values, entries, options, notes)
}
