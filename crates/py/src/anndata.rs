//! An AnnData, in memory or in a file, reached through `_anndata.py`.

use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wasserbed::io::{AnnDataReader, Error, ReadOptions, Vectors};

use crate::error::carry;
use crate::numbers::Numbers;
use crate::table::columns;

pub const READER: AnnDataReader = AnnDataReader {
    vectors: |path, options| Python::attach(|py| vectors(py, path, options)),
    columns: |path, names| Python::attach(|py| call(py, "table", (path, names), columns)),
};

/// `holder` is an AnnData or its path.
pub fn vectors<'py>(
    py: Python<'py>,
    holder: impl IntoPyObject<'py>,
    options: &ReadOptions,
) -> Result<Vectors, Error> {
    let asked = (
        holder,
        &options.use_rep,
        &options.group,
        &options.trained_columns,
    );
    let (numbers, key, labels, cells): (Numbers, String, _, _) =
        call(py, "vectors", asked, |found| found.extract())?;
    Vectors::from_anndata(|plain| numbers.read(plain), &key, [labels, cells], options)
}

/// A `ValueError` becomes one of the reader's, which can name the file. Any other is raised as it is.
fn call<'py, T>(
    py: Python<'py>,
    function: &str,
    arguments: impl PyCallArgs<'py>,
    convert: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
) -> Result<T, Error> {
    let found =
        (py.import("wasserbed._anndata")).and_then(|it| it.call_method1(function, arguments));
    found.and_then(|it| convert(&it)).map_err(|error| {
        match error.is_instance_of::<PyValueError>(py) {
            true => Error::new(error.value(py).to_string()),
            false => Error::new(carry(py, error).to_string()),
        }
    })
}
