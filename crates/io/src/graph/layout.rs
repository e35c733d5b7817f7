//! Where the labels and the numbers of a text matrix are.

use super::weight::WeightReader;
use crate::ReadOptions;
use crate::error::Result;
use crate::table::{Row, Table};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub has_header: bool,
    /// 1 if rows start with a label.
    pub first_column: usize,
    /// The number of cells in a row, with its label.
    pub width: usize,
}

impl Layout {
    /// The number of columns of numbers.
    pub fn size(self) -> usize {
        self.width.saturating_sub(self.first_column)
    }

    /// The sampled rows below the header.
    pub fn rows(self, table: &Table) -> impl Iterator<Item = &Row> {
        table.sample.iter().skip(usize::from(self.has_header))
    }

    /// The sampled cells that are not labels.
    pub fn cells(self, table: &Table) -> impl Iterator<Item = &str> {
        (self.rows(table)).flat_map(move |row| row.cells().skip(self.first_column))
    }

    /// The header's labels. R writes no cell above the rows' labels.
    pub fn column_labels(self, header: &Row) -> impl Iterator<Item = &str> {
        let corner = header.width().saturating_sub(self.size());
        header.cells().skip(corner).take(self.size())
    }

    /// The labels of the columns: those of `header`, or else numbers from 0.
    pub fn columns(self, header: Option<&Row>) -> Vec<String> {
        match header {
            Some(header) => self.column_labels(header).map(str::to_owned).collect(),
            None => (0..self.size()).map(|index| index.to_string()).collect(),
        }
    }

    /// The reader for the numbers, once the header is out of the sample.
    pub fn weights(self, table: &Table, options: &ReadOptions) -> Result<WeightReader> {
        let columns = Vec::from_iter(self.first_column..self.width);
        table.numbers(&columns, options).map(WeightReader::new)
    }
}
