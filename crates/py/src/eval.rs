//! Scores. Each function gives JSON.

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::{Weights, eval};

use crate::input::Related;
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
