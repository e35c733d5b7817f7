//! Training. Each function gives a model, and its report as JSON.

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::Trained;
use wasserbed::task::{self, GraphOptions};

use crate::input::Related;
use crate::model::Model;
use crate::options::Keywords;
use crate::watch::watched;

fn result(trained: Trained) -> (Model, String) {
    (Model(trained.model), json!(trained.report).to_string())
}

#[pyfunction]
pub fn train_relations(
    input: Related,
    is_graph: bool,
    mut keywords: Keywords,
    watcher: &Bound<PyAny>,
) -> PyResult<(Model, String)> {
    let (options, read) = (keywords.train_options()?, keywords.read_options()?);
    let mut task = GraphOptions::default();
    task.fit = keywords.choice("fit")?.unwrap_or(task.fit);
    let weights = match is_graph {
        true => keywords.choice("weights")?,
        false => None,
    };
    let weights = weights.unwrap_or(task.fit.default_weights());
    keywords.finish()?;
    let trained = watched(watcher, |watch| match is_graph {
        true => task::train_graph(&input.graph(&read, weights)?, &task, &options, watch),
        false => task::train_pairs(&input.table(&read)?, &task, &options, watch),
    });
    trained.map(result)
}
