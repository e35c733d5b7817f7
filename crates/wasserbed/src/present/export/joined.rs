//! The user's own columns, beside those of an exported table.

use std::collections::HashSet;
use std::rc::Rc;

use wasserbed_io::ItemColumn;

use super::column::CellIter;
use crate::present::data::ItemData;

/// The cells of a joined column, as a program takes them. A gap is `None`, NaN or empty.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnValues<'a> {
    /// Whole numbers.
    Integers(Vec<Option<i64>>),
    /// Other numbers.
    Floats(&'a [f64]),
    /// Anything else, with codes such as `007` and numbers that are too long for 64 bits.
    Text(&'a [String]),
}

impl<'a> ColumnValues<'a> {
    /// A value for each row of the table.
    pub fn of(column: &'a ItemColumn) -> Self {
        let Some(Ok(numbers)) = &column.numbers else {
            return Self::Text(&column.cells);
        };
        let cells = || column.cells.iter().zip(numbers);
        let is_code = |cell: &str| {
            let digits = cell.strip_prefix('+').unwrap_or(cell);
            digits.bytes().all(|byte| byte.is_ascii_digit())
                && !cell.is_empty()
                && !cell
                    .parse()
                    .is_ok_and(|whole: i64| whole.to_string() == cell)
        };
        if cells().any(|(cell, _)| is_code(cell)) {
            Self::Text(&column.cells)
        } else if cells().all(|(cell, value)| value.is_nan() || cell.parse::<i64>().is_ok()) {
            Self::Integers(cells().map(|(cell, _)| cell.parse().ok()).collect())
        } else {
            Self::Floats(numbers)
        }
    }
}

impl ItemData {
    /// The names of [`Self::columns`] beside columns called `own`. One that is taken gains `_data`.
    pub fn names_beside<'a>(&self, own: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut taken = HashSet::<_>::from_iter(own.into_iter().map(String::from));
        let name = |column: &ItemColumn| {
            let mut name = column.name.clone();
            while !taken.insert(name.clone()) {
                name += "_data";
            }
            name
        };
        self.columns().iter().map(name).collect()
    }
}

/// The cells of `column` in these `rows` of its table. Unless `is_typed`, they stay as written.
pub(super) fn cells(
    column: &ItemColumn,
    rows: Rc<[Option<usize>]>,
    is_typed: bool,
) -> CellIter<'_> {
    let rows = (0..rows.len()).map(move |at| rows[at]);
    let values = match is_typed {
        true => ColumnValues::of(column),
        false => ColumnValues::Text(&column.cells),
    };
    match values {
        ColumnValues::Integers(all) => CellIter::I64(Box::new(rows.map(move |row| all[row?]))),
        ColumnValues::Floats(all) => CellIter::F64(Box::new(
            rows.map(|row| row.map_or(f64::NAN, |row| all[row])),
        )),
        ColumnValues::Text(all) => {
            CellIter::Text(Box::new(rows.map(|row| row.map_or("", |row| &all[row]))))
        }
    }
}
