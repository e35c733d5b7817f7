//! Meanings, texts and averages.

use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use wasserbed::{Meaning, Member, TextCloud};

use crate::model::Model;
use crate::options::Keywords;
use crate::watch::watched;

/// The rows, the labels and any passages of members.
pub type Members<'m> = (Vec<u64>, Vec<&'m str>, Vec<&'m str>);
/// The share, the points, the neighbours, the evidence and the members.
type Found<'m> = (f64, Vec<usize>, Vec<&'m str>, f32, Members<'m>);

pub fn members<'m>(all: &[Member<'m>]) -> Members<'m> {
    let (rows, labels) = all.iter().map(|it| (it.row, it.label)).unzip();
    (
        rows,
        labels,
        all.iter().filter_map(|it| it.passage).collect(),
    )
}

#[pyfunction]
pub fn meanings<'m>(
    model: &'m Model,
    items: Vec<PyBackedStr>,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<Vec<Vec<Found<'m>>>> {
    let (n, threads) = (keywords.require("n")?, keywords.take("threads")?);
    let table = watched(py, |watch| model.0.meaning_table(&items, n, threads, watch))?;
    let tuple = |it: Meaning<'m>| {
        (
            it.share,
            it.points,
            it.neighbors,
            it.evidence,
            members(&it.members),
        )
    };
    let tuples = |meanings: Vec<_>| meanings.into_iter().map(tuple).collect();
    Ok(table.into_iter().map(tuples).collect())
}

#[pyfunction]
pub fn meaning_index(py: Python, model: &Model, item: &str, context: &str) -> PyResult<usize> {
    Ok(watched(py, |watch| model.0.meaning_indices(&[item], context, watch))?[0])
}

#[pyfunction]
pub fn most_divided<'m>(py: Python, model: &'m Model) -> PyResult<Vec<(&'m str, f64)>> {
    watched(py, |_| model.0.most_divided())
}

#[pyfunction]
pub fn embed<'py>(
    py: Python<'py>,
    model: &Model,
    text: &str,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let mut clouds = watched(py, |watch| TextCloud::of_each(&model.0, &[text], watch))?;
    Ok(PyArray1::from_vec(py, clouds.remove(0).points))
}

#[pyfunction]
pub fn text_distance(py: Python, model: &Model, a: &str, b: &str) -> PyResult<f64> {
    let clouds = watched(py, |watch| TextCloud::of_each(&model.0, &[a, b], watch))?;
    watched(py, |_| clouds[0].distance(&clouds[1], &model.0))
}

#[pyfunction]
pub fn average<'py>(
    model: &Model,
    items: Vec<PyBackedStr>,
    mut keywords: Keywords<'py>,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let (py, weights) = (keywords.py(), keywords.take::<Vec<f64>>("weights")?);
    let cloud = watched(py, |_| model.0.average(&items, weights.as_deref()));
    Ok(PyArray1::from_vec(py, cloud?))
}

#[pyfunction]
pub fn barycenter<'py>(
    clouds: Vec<PyReadonlyArray2<f64>>,
    mut keywords: Keywords<'py>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (py, weights) = (keywords.py(), keywords.take::<Vec<f64>>("weights")?);
    let dim = clouds.first().map_or(0, |cloud| cloud.shape()[1]);
    let clouds = clouds.iter().map(|cloud| cloud.as_slice());
    let clouds = clouds.collect::<Result<Vec<_>, _>>()?;
    let middle = watched(py, |_| {
        wasserbed::barycenter(&clouds, dim, weights.as_deref())
    });
    Ok(PyArray1::from_vec(py, middle?))
}
