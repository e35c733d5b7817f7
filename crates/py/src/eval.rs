//! Scores. Each function gives JSON.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::eval::{self, NeighborsOptions};
use wasserbed::task::Fit;
use wasserbed::{Result, Weights, io};

use crate::error::raise;
use crate::input::{Related, Vectors};
use crate::model::Model;
use crate::options::Keywords;
use crate::watch::watched;

#[pyfunction]
pub fn distortion(
    model: &Model,
    input: Related,
    is_graph: bool,
    mut keywords: Keywords,
    watcher: &Bound<PyAny>,
) -> PyResult<String> {
    let (options, read) = (keywords.eval_options()?, keywords.read_options()?);
    let weights = keywords.choice("weights")?.unwrap_or(Weights::of(&model.0));
    keywords.finish()?;
    let score = watched(watcher, |watch| match is_graph {
        true => eval::graph_distortion(&model.0, &input.graph(&read, weights)?, &options, watch),
        false => eval::pair_distortion(&model.0, &input.table(&read)?, &options, watch),
    })?;
    Ok(json!(score).to_string())
}

/// The first input is held out, and the rest are known.
#[pyfunction]
pub fn links(
    model: &Model,
    inputs: Vec<Related>,
    is_graph: bool,
    mut keywords: Keywords,
    watcher: &Bound<PyAny>,
) -> PyResult<String> {
    let (options, read) = (keywords.eval_options()?, keywords.read_options()?);
    let weights = keywords
        .choice("weights")?
        .unwrap_or(Fit::Links.default_weights());
    keywords.finish()?;
    let inputs = inputs.into_iter();
    let score = watched(watcher, |watch| {
        if is_graph {
            let graphs: Vec<_> = inputs
                .map(|input| input.graph(&read, weights))
                .collect::<Result<_>>()?;
            eval::graph_links(&model.0, &graphs[0], &graphs[1..], &options, watch)
        } else {
            let tables: Vec<_> = inputs
                .map(|input| input.table(&read))
                .collect::<Result<_>>()?;
            eval::pair_links(&model.0, &tables[0], &tables[1..], &options, watch)
        }
    })?;
    Ok(json!(score).to_string())
}

#[pyfunction]
pub fn read_word_pairs(
    path: PathBuf,
    mut keywords: Keywords,
) -> PyResult<Vec<(String, String, f64)>> {
    let read = keywords.read_options()?;
    keywords.finish()?;
    Ok(io::read_word_pairs(&path, &read).map_err(raise)?.pairs)
}

#[pyfunction]
pub fn similarity(
    py: Python,
    model: &Model,
    pairs: Vec<(String, String, f64)>,
) -> PyResult<String> {
    let score = py.detach(|| eval::similarity(&model.0, &pairs));
    Ok(json!(score.map_err(raise)?).to_string())
}

#[pyfunction]
pub fn recall(
    model: &Model,
    input: Vectors,
    mut keywords: Keywords,
    watcher: &Bound<PyAny>,
) -> PyResult<String> {
    let (mut options, read) = (NeighborsOptions::default(), keywords.read_options()?);
    keywords.set("n", &mut options.n)?;
    keywords.set("queries", &mut options.queries)?;
    keywords.set("seed", &mut options.seed)?;
    (options.metric, options.threads) = (keywords.choice("metric")?, keywords.take("threads")?);
    keywords.finish()?;
    let score = watched(watcher, |watch| {
        let (labels, values) = input.rows(&read, watch)?;
        eval::neighbors(&model.0, &labels, &values, &options, watch)
    })?;
    Ok(json!(score).to_string())
}
