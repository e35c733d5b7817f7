//! A table that is already in memory, as a DataFrame is.

use super::Row;
use super::records::Records;
use crate::error::Result;

/// The cells of one column of a table in memory.
#[derive(Debug, Clone, PartialEq)]
pub enum Column {
    /// Text, kept as it is. An empty string is a missing cell.
    Text(Vec<String>),
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Other numbers. NaN is a missing cell.
    Floats(Vec<f64>),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Text(cells) => cells.len(),
            Self::Integers(cells) => cells.len(),
            Self::Floats(cells) => cells.len(),
        }
    }

    fn push_cell(&self, index: usize, row: &mut Row) {
        match self {
            _ if index >= self.len() => row.push(""),
            Self::Text(cells) => row.push(&cells[index]),
            Self::Integers(cells) => row.push(cells[index]),
            Self::Floats(cells) if cells[index].is_nan() => row.push(""),
            Self::Floats(cells) => row.push(format_args!("{:?}", cells[index])),
        }
    }
}

/// Gives named columns row by row, numbered like the lines of a CSV file: the names are line 1.
pub(super) struct Frame {
    columns: Vec<(String, Column)>,
    height: usize,
    lines_read: usize,
}

impl Frame {
    pub fn new(columns: Vec<(String, Column)>) -> Self {
        let height = columns.iter().map(|(_, column)| column.len()).max();
        Self {
            height: height.unwrap_or(0),
            columns,
            lines_read: 0,
        }
    }
}

impl Records for Frame {
    fn next_row(&mut self, row: &mut Row) -> Result<bool> {
        if self.lines_read > self.height {
            return Ok(false);
        }
        row.clear();
        for (name, column) in &self.columns {
            match self.lines_read.checked_sub(1) {
                Some(index) => column.push_cell(index, row),
                None => row.push(name),
            }
        }
        self.lines_read += 1;
        row.line = self.lines_read as u64;
        Ok(true)
    }

    fn has_names(&self) -> bool {
        true
    }
}
