//! A map's places, regions and bridges.

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wasserbed::Regions;

use crate::model::Model;
use crate::picture::Data;
use crate::watch::watched;

/// `id`, `level`, `parent`, `name`, `items`, and the columns that are `higher` and `lower`.
type RegionRow = (
    usize,
    usize,
    Option<usize>,
    String,
    usize,
    Vec<String>,
    Vec<String>,
);

/// Those of the model's items, or of the ones that `grown` has after them.
#[pyfunction]
pub fn positions<'py>(
    model: &Model,
    grown: Option<&Model>,
    py: Python<'py>,
) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
    let positions = watched(py, |_| match grown {
        Some(grown) => model.0.positions_of_added(&grown.0),
        None => model.0.positions(),
    })?;
    Ok(positions.map(|all| PyArray2::from_owned_array(py, all.into())))
}

#[pyfunction]
pub fn places<'py>(
    model: &Model,
    data: Option<&Data>,
    py: Python<'py>,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    let Some(places) = watched(py, |_| model.0.place_table_with(data.map(|it| &it.0)))? else {
        return Ok(None);
    };
    let columns = PyDict::new(py);
    columns.set_item("item", &places.item)?;
    for (name, numbers) in [("x", &places.x), ("y", &places.y), ("share", &places.share)] {
        columns.set_item(name, PyArray1::from_slice(py, numbers))?;
    }
    columns.set_item("region", Vec::from_iter(places.region()))?;
    columns.set_item("evidence", PyArray1::from_vec(py, places.evidence))?;
    columns.set_item("novelty", PyArray1::from_vec(py, places.novelty))?;
    columns.set_item("overflow", PyArray1::from_vec(py, places.overflow))?;
    columns.set_item("region_id", places.region_id)?;
    columns.set_item("finest_region_id", places.finest_region_id)?;
    Ok(Some(columns))
}

fn with_regions<T: Send>(
    model: &Model,
    data: Option<&Data>,
    py: Python,
    work: impl FnOnce(&Regions) -> wasserbed::Result<T> + Send,
) -> PyResult<T> {
    watched(py, |_| work(&model.0.regions(data.map(|it| &it.0))?))
}

#[pyfunction]
pub fn regions(model: &Model, data: Option<&Data>, py: Python) -> PyResult<Vec<RegionRow>> {
    with_regions(model, data, py, |regions| {
        let rows = regions.iter().map(|it| {
            let columns = |is_higher| {
                let own = it
                    .columns
                    .iter()
                    .filter(|column| column.is_higher == is_higher);
                own.map(|column| column.name.clone()).collect()
            };
            (
                it.id,
                it.level,
                it.parent,
                it.name.clone(),
                it.items,
                columns(true),
                columns(false),
            )
        });
        Ok(rows.collect())
    })
}

/// `a`, `b`, `items`, `name_a` and `name_b`.
type BridgeRow = (usize, usize, usize, String, String);

#[pyfunction]
pub fn bridges(model: &Model, data: Option<&Data>, py: Python) -> PyResult<Vec<BridgeRow>> {
    with_regions(model, data, py, |regions| {
        let rows = regions.bridges()?.into_iter();
        Ok(rows
            .map(|it| {
                (
                    it.a.id,
                    it.b.id,
                    it.items.len(),
                    it.a.name.clone(),
                    it.b.name.clone(),
                )
            })
            .collect())
    })
}

/// The items of region `a`, or those that are in `b` too.
#[pyfunction]
pub fn region_items(
    model: &Model,
    data: Option<&Data>,
    a: &str,
    b: Option<&str>,
    py: Python,
) -> PyResult<Vec<String>> {
    with_regions(model, data, py, |regions| {
        let a = regions.find(a)?;
        Ok(match b {
            None => regions.items(a).into_iter().map(String::from).collect(),
            Some(b) => regions
                .bridge(a, regions.find(b)?)?
                .iter()
                .map(|it| it.item.into())
                .collect(),
        })
    })
}

#[pyfunction]
pub fn rename_regions(
    model: &Model,
    data: Option<&Data>,
    names: Vec<(String, String)>,
    py: Python,
) -> PyResult<Model> {
    with_regions(model, data, py, |regions| {
        regions.renamed(&names).map(Model)
    })
}
