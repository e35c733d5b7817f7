//! Cells that hold several values, such as tags or authors.

use std::borrow::Cow;

use wasserbed_io::{ItemColumn, lists_in_cells};

/// The values of each cell, in their order. `None` if the column has one value a cell.
pub fn values(column: &ItemColumn) -> Option<Vec<Vec<Cow<'_, str>>>> {
    lists_in_cells(&column.cells, column.numbers.is_some())
}
