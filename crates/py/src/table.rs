//! The columns of a `_tables.Table`.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use wasserbed::io::Column;

/// What errors call a DataFrame. They count its lines as in a CSV file.
pub const FRAME: &str = "the DataFrame, as CSV";

pub fn columns(table: &Bound<PyAny>) -> PyResult<Vec<(String, Column)>> {
    let column = |(name, cells): (String, Bound<PyAny>)| {
        let column = if let Ok(numbers) = cells.extract::<PyReadonlyArray1<i64>>() {
            Column::Integers(numbers.as_slice()?.to_vec())
        } else if let Ok(numbers) = cells.extract::<PyReadonlyArray1<f64>>() {
            Column::Floats(numbers.as_slice()?.to_vec())
        } else {
            Column::Text(cells.extract()?)
        };
        Ok((name, column))
    };
    let columns: Vec<_> = table.getattr("columns")?.extract()?;
    columns.into_iter().map(column).collect()
}
