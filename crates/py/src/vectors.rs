//! Vectors from a file or from memory, and the calls that take them.

use std::iter::{repeat, zip};

use numpy::PyArray1;
use pyo3::prelude::*;
use serde_json::json;
use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::io::{Column, Fill, ReadOptions, Values, Vectors, read_vectors};
use wasserbed::task::{self, VectorsOptions};
use wasserbed::{Error, Observer, VectorTable};

use crate::error::raise;
use crate::model::Model;
use crate::numbers::Numbers;
use crate::options::Keywords;
use crate::table::{FRAME, columns};
use crate::train::{train_options, trained};
use crate::watch::watched;

/// What `_vectors.labelled_vectors` gives: the holder of the numbers, any labels, the name of their
/// column, and whether the holder is gensim's.
type Labelled<'py> = (Bound<'py, PyAny>, Option<Vec<String>>, String, bool);

/// What `_vectors.as_groups` gives.
#[derive(FromPyObject)]
enum Groups {
    Column(String),
    Names(Vec<String>),
    Lists(Vec<Vec<String>>),
}

/// Reads `input` for a `model`, if there is one, by the options among `keywords`.
fn read(
    input: Labelled,
    model: Option<&wasserbed::Model>,
    keywords: &mut Keywords,
) -> PyResult<VectorTable> {
    let ((data, labels, label_column, is_words), py) = (input, keywords.py());
    let groups = keywords.take::<Groups>("groups")?;
    let numbers = data.extract::<Numbers>().ok();
    let trained = model
        .and_then(wasserbed::Model::group_column)
        .filter(|_| numbers.is_none());
    let options = ReadOptions {
        group: match &groups {
            Some(Groups::Column(name)) => Some(name.clone()),
            Some(_) => None,
            None => trained.map(Into::into),
        },
        columns: keywords.names("columns")?,
        trained_columns: model.map_or(&[][..], wasserbed::Model::columns).into(),
        use_rep: keywords.take("use_rep")?,
        transpose: keywords.take("transpose")?.unwrap_or_default(),
        fill: keywords.choice("fill")?,
        ..keywords.read_options()?
    };
    let mut name = "the vectors".to_owned();
    let mut read = if let Ok(path) = data.extract::<String>() {
        name = path;
        watched(py, |_| Ok(read_vectors(name.as_ref(), &options)?))?
    } else if data.hasattr("obsm")? {
        name = "the AnnData".into();
        crate::anndata::vectors(py, data, &options).map_err(raise)?
    } else if let Err(error) = options.refuse_use_rep() {
        return Err(raise(error));
    } else if let Some(numbers) = numbers {
        numbers.read(&options).map_err(raise)?
    } else {
        name = "the DataFrame".into();
        let columns = columns(&data)?;
        watched(py, |_| Ok(Vectors::from_columns(FRAME, columns, &options)?))?
    };
    read.is_words |= is_words;
    let given = match groups {
        Some(Groups::Names(cells)) => {
            let own = |name: String| Vec::from_iter((!name.is_empty()).then_some(name));
            Some(cells.into_iter().map(own).collect())
        }
        Some(Groups::Lists(lists)) => Some(lists),
        _ => None,
    };
    // With groups, a repeated label is no fault.
    read.groups = given.clone().unwrap_or(read.groups);
    if let Some(labels) = labels {
        let (rows, given) = (read.labels.len(), labels.len());
        if rows != given {
            let problem = format!("must name each of the {rows} rows, but has {given} items");
            return Err(raise(Error::option("labels", problem)));
        }
        read.set_labels(labels);
        read.label_column = label_column;
    }
    let table = watched(py, |watch| VectorTable::from_read(name, read, watch))?;
    given
        .into_iter()
        .try_fold(table, VectorTable::with_groups)
        .map_err(raise)
}

/// If a column of the table holds vectors, the numbers of all its columns, row after row, and their
/// count in a row. An index is left out, and so is text, with a warning.
#[pyfunction]
pub fn cell_vectors<'py>(
    table: Bound<'py, PyAny>,
) -> PyResult<Option<(Bound<'py, PyArray1<f64>>, usize)>> {
    let (py, mut columns) = (table.py(), columns(&table)?);
    columns.retain(|column| !matches!(column.1, Column::Index(_)));
    let options = ReadOptions {
        columns: vec!["*".into()],
        source: Some("none".into()),
        // This leaves NaN, which scikit-learn refuses in its own words.
        fill: Some(Fill::Mean),
        ..ReadOptions::default()
    };
    let found = watched(py, |watch| {
        let read = Vectors::from_columns(FRAME, columns, &options)?;
        let (Values::Dense(values), []) = (read.values, &read.columns[..]) else {
            return Ok(None);
        };
        if !values.iter().any(|value| value.is_nan()) {
            read.warnings.into_iter().for_each(|it| watch.report(it));
        }
        let exact = zip(values, read.remainders.into_iter().chain(repeat(0.0)));
        let exact = exact.map(|(value, rest)| f64::from(value) + f64::from(rest));
        Ok(Some((exact.collect(), read.dim)))
    })?;
    Ok(found.map(|(values, dim)| (PyArray1::from_vec(py, values), dim)))
}

#[pyfunction]
pub fn fit_vectors(
    base: Option<&Model>,
    input: Labelled,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<(Model, String)> {
    let options = train_options(&mut keywords)?;
    let mut task = VectorsOptions::default();
    if base.is_none() {
        task.metric = keywords.choice("metric")?;
        task.standardize = keywords.take("standardize")?;
    }
    let start = base.map(|base| &base.0).or(options.init.as_ref());
    let table = read(input, start, &mut keywords)?;
    keywords.finish()?;
    trained(py, |watch| match base {
        Some(base) => task::add_vectors(&base.0, table, &options, watch),
        None => task::train_vectors(table, &task, &options, watch),
    })
}

#[pyfunction]
pub fn place<'py>(
    model: &Model,
    input: Labelled,
    mut keywords: Keywords,
    py: Python<'py>,
) -> PyResult<[Bound<'py, PyArray1<f32>>; 2]> {
    let options = train_options(&mut keywords)?;
    let table = read(input, Some(&model.0), &mut keywords)?;
    keywords.finish()?;
    let (points, novelty) = watched(py, |watch| {
        task::place_with_novelty(&model.0, table, &options, watch)
    })?;
    Ok([points, novelty].map(|numbers| PyArray1::from_vec(py, numbers)))
}

#[pyfunction]
pub fn with_placed(model: &Model, input: Labelled, mut keywords: Keywords) -> PyResult<Model> {
    let (py, options) = (keywords.py(), train_options(&mut keywords)?);
    let table = read(input, Some(&model.0), &mut keywords)?;
    keywords.finish()?;
    watched(py, |watch| {
        task::with_placed(&model.0, table, &options, watch)
    })
    .map(Model)
}

#[pyfunction]
pub fn member_map(model: &Model) -> PyResult<Model> {
    model.0.member_map().cloned().map(Model).map_err(raise)
}

#[pyfunction]
pub fn member_rows(model: &Model) -> PyResult<Vec<u64>> {
    model.0.member_rows().map(Vec::from).map_err(raise)
}

#[pyfunction]
pub fn dot_map(model: &Model, mut keywords: Keywords, py: Python) -> PyResult<(Model, String)> {
    let options = train_options(&mut keywords)?;
    keywords.finish()?;
    trained(py, |watch| task::dot_map(&model.0, &options, watch))
}

#[pyfunction]
pub fn recall(
    model: &Model,
    input: Labelled,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<String> {
    let mut options = NeighborsOptions::default();
    let table = read(input, Some(&model.0), &mut keywords)?;
    keywords.set("n", &mut options.n)?;
    keywords.set("queries", &mut options.queries)?;
    keywords.set("seed", &mut options.seed)?;
    (options.metric, options.threads) = (keywords.choice("metric")?, keywords.take("threads")?);
    keywords.finish()?;
    let score = watched(py, |watch| {
        eval::neighbors(&model.0, &table, &options, watch)
    })?;
    Ok(json!(score).to_string())
}
