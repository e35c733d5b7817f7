//! The columns of a `_tables.Table`.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::builder::{LargeListBuilder, PrimitiveBuilder};
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::types::{Float32Type, Float64Type, Int64Type, UInt64Type};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, LargeStringArray, PrimitiveArray, RecordBatchReader,
};
use numpy::{Element, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyCapsule, PyList};
use wasserbed::io::{Column, Declared};

/// What errors call a DataFrame. They count its lines as in a CSV file.
pub const FRAME: &str = "the DataFrame, as CSV";

pub fn columns(table: &Bound<PyAny>) -> PyResult<Vec<(String, Column)>> {
    if let Some(stream) = table.getattr_opt("stream")?.filter(|it| !it.is_none()) {
        return from_stream(&stream);
    }
    let levels = table.getattr_opt("levels")?;
    let levels: usize = levels.map_or(Ok(0), |it| it.extract())?;
    let declared = table.getattr_opt("declared")?;
    let declared: HashMap<usize, Bound<PyAny>> =
        declared.map_or(Ok(HashMap::new()), |it| it.extract())?;
    let column = |(at, (name, cells)): (usize, (String, Bound<PyAny>))| {
        let chunks = vec![array(&cells)?];
        let column = match declared.get(&at) {
            Some(it) if it.eq("labels")? => Column::Declared(chunks, Declared::Labels),
            Some(it) if it.eq("quantities")? => Column::Declared(chunks, Declared::Quantities),
            Some(classes) => Column::Declared(chunks, Declared::Classes(classes.extract()?)),
            None if at < levels => Column::Index(chunks),
            None => Column::Arrow(chunks),
        };
        Ok((name, column))
    };
    let columns: Vec<_> = table.getattr("columns")?.extract()?;
    columns.into_iter().enumerate().map(column).collect()
}

fn from_stream(holder: &Bound<PyAny>) -> PyResult<Vec<(String, Column)>> {
    let capsule = holder.call_method0("__arrow_c_stream__")?;
    let stream = (capsule.cast::<PyCapsule>()?).pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: by Arrow's PyCapsule interface, a capsule of this name holds a valid stream, which a
    // consumer may move out of it. The capsule lives until that is done.
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.cast().as_ptr()) };
    // The producer may have threads of its own that need the interpreter.
    let columns = holder.py().detach(|| {
        let reader = reader?;
        let schema = reader.schema();
        let batches: Result<Vec<_>, _> = reader.collect();
        batches.map(|batches| Column::from_batches(&schema, &batches))
    });
    columns.map_err(|error| {
        PyValueError::new_err(format!(
            "the table cannot be read ({error}); select the columns that are needed"
        ))
    })
}

fn array(cells: &Bound<PyAny>) -> PyResult<ArrayRef> {
    if cells.is_instance_of::<PyList>() {
        if let Some(lists) = lists::<Float32Type>(cells).or_else(|| lists::<Float64Type>(cells)) {
            return Ok(lists);
        }
        let cells: Vec<PyBackedStr> = cells.extract()?;
        return Ok(Arc::new(LargeStringArray::from_iter_values(cells)));
    }
    if let Ok(cells) = cells.extract::<PyReadonlyArray1<bool>>() {
        return Ok(Arc::new(BooleanArray::from(cells.as_array().to_vec())));
    }
    let readers = [
        numbers::<Float32Type>,
        numbers::<Float64Type>,
        numbers::<Int64Type>,
        numbers::<UInt64Type>,
    ];
    match readers.iter().find_map(|read| read(cells)) {
        Some(numbers) => Ok(numbers),
        // Every narrower type fits.
        None => array(&cells.call_method1("astype", ("float64",))?),
    }
}

fn numbers<T: ArrowPrimitiveType<Native: Element>>(cells: &Bound<PyAny>) -> Option<ArrayRef> {
    let cells: PyReadonlyArray1<T::Native> = cells.extract().ok()?;
    let values = cells.as_array().to_vec();
    Some(Arc::new(PrimitiveArray::<T>::new(values.into(), None)))
}

/// Cells that are each an array or `None`.
fn lists<T: ArrowPrimitiveType<Native: Element>>(cells: &Bound<PyAny>) -> Option<ArrayRef> {
    let mut lists = LargeListBuilder::new(PrimitiveBuilder::<T>::new());
    for cell in cells.try_iter().ok()? {
        let cell: Option<PyReadonlyArray1<T::Native>> = cell.ok()?.extract().ok()?;
        if let Some(cell) = &cell {
            lists.values().append_slice(cell.as_slice().ok()?);
        }
        lists.append(cell.is_some());
    }
    Some(Arc::new(lists.finish()))
}
