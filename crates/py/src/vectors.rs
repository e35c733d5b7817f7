//! Vectors from a file or from memory, and the calls that take them.

use std::iter::zip;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;
use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::io::ReadOptions;
use wasserbed::task::{self, VectorsOptions};
use wasserbed::{Observer, Result, VectorTable};

use crate::error::raise;
use crate::model::Model;
use crate::options::Keywords;
use crate::train::{result, train_options};
use crate::watch::watched;

/// A path; labels and an array with a row for each; or labels, a size, and the rows, columns and
/// values of a sparse matrix.
pub enum Vectors {
    File(PathBuf),
    Table(VectorTable),
}

impl FromPyObject<'_, '_> for Vectors {
    type Error = PyErr;

    fn extract(input: Borrowed<PyAny>) -> PyResult<Self> {
        if input.is_instance_of::<PyString>() {
            return Ok(Self::File(input.extract()?));
        }
        let table = if input.len()? == 2 {
            let (labels, values): (_, PyReadonlyArray2<f32>) = input.extract()?;
            VectorTable::dense(labels, values.as_slice()?.to_vec())
        } else {
            let (labels, dim, places, values): (_, _, PyReadonlyArray2<u32>, PyReadonlyArray1<_>) =
                input.extract()?;
            let (places, values) = (places.as_slice()?.as_chunks().0, values.as_slice()?);
            let entries = zip(places, values).map(|(&[row, column], &value)| (row, column, value));
            VectorTable::sparse(labels, dim, entries)
        };
        table.map(Self::Table).map_err(raise)
    }
}

impl Vectors {
    pub fn table(self, read: &ReadOptions, observer: &mut dyn Observer) -> Result<VectorTable> {
        match self {
            Self::Table(table) => Ok(table),
            Self::File(path) => VectorTable::read(path, read, observer),
        }
    }
}

#[pyfunction]
pub fn fit_vectors(
    base: Option<&Model>,
    input: Vectors,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<(Model, String)> {
    let (options, read) = (train_options(&mut keywords)?, keywords.read_options()?);
    let mut task = VectorsOptions::default();
    if base.is_none() {
        task.metric = keywords.choice("metric")?;
    }
    keywords.finish()?;
    let trained = watched(py, |watch| {
        let table = input.table(&read, watch)?;
        match base {
            Some(base) => task::add_vectors(&base.0, table, &options, watch),
            None => task::train_vectors(table, &task, &options, watch),
        }
    });
    trained.map(result)
}

#[pyfunction]
pub fn place<'py>(
    model: &Model,
    input: Vectors,
    mut keywords: Keywords,
    py: Python<'py>,
) -> PyResult<[Bound<'py, PyArray1<f32>>; 2]> {
    let (options, read) = (train_options(&mut keywords)?, keywords.read_options()?);
    keywords.finish()?;
    let (points, novelty) = watched(py, |watch| {
        task::place_with_novelty(&model.0, input.table(&read, watch)?, &options, watch)
    })?;
    Ok([points, novelty].map(|numbers| PyArray1::from_vec(py, numbers)))
}

#[pyfunction]
pub fn recall(
    model: &Model,
    input: Vectors,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<String> {
    let (mut options, read) = (NeighborsOptions::default(), keywords.read_options()?);
    keywords.set("n", &mut options.n)?;
    keywords.set("queries", &mut options.queries)?;
    keywords.set("seed", &mut options.seed)?;
    (options.metric, options.threads) = (keywords.choice("metric")?, keywords.take("threads")?);
    keywords.finish()?;
    let score = watched(py, |watch| {
        eval::neighbors(&model.0, &input.table(&read, watch)?, &options, watch)
    })?;
    Ok(json!(score).to_string())
}
