//! Scores. A model's score is given as JSON.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use wasserbed::eval::{self, Correlation};
use wasserbed::task::Fit;
use wasserbed::{Observer, Result, Weighting, io};

use crate::input::Related;
use crate::model::Model;
use crate::options::Keywords;
use crate::table::{FRAME, columns};
use crate::watch::watched;

#[pyfunction]
pub fn distortion(
    model: &Model,
    input: Related,
    is_graph: bool,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<String> {
    let (options, read) = (keywords.eval_options()?, keywords.read_options()?);
    let weights = Weighting::for_model(keywords.choice("weights")?, &model.0);
    let ends = keywords.ends()?.for_model(&model.0);
    keywords.finish()?;
    let score = watched(py, |watch| {
        let input = input.either(is_graph, &read, weights, ends)?;
        eval::distortion(&model.0, &input, &options, watch)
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
    py: Python,
) -> PyResult<String> {
    let (options, read) = (keywords.eval_options()?, keywords.read_options()?);
    let weights = Weighting::for_fit(keywords.choice("weights")?, Fit::Links);
    let ends = keywords.ends()?.for_model(&model.0);
    keywords.finish()?;
    let inputs = inputs.into_iter();
    let score = watched(py, |watch| {
        let inputs = inputs.map(|input| input.either(is_graph, &read, weights, ends));
        let inputs: Vec<_> = inputs.collect::<Result<_>>()?;
        eval::links(&model.0, &inputs[0], &inputs[1..], &options, watch)
    })?;
    Ok(json!(score).to_string())
}

#[pyfunction]
pub fn read_word_pairs(
    py: Python,
    pairs: Bound<PyAny>,
    mut keywords: Keywords,
) -> PyResult<Vec<(String, String, f64)>> {
    let read = keywords.read_options()?;
    keywords.finish()?;
    let source = match pairs.extract::<PathBuf>() {
        Ok(path) => Ok(path),
        Err(_) => Err(columns(&pairs)?),
    };
    watched(py, |watch| {
        let set = match source {
            Ok(path) => io::read_word_pairs(&path, &read)?,
            Err(table) => io::WordPairs::from_columns(FRAME, table, &read)?,
        };
        set.warnings.into_iter().for_each(|it| watch.report(it));
        Ok(set.pairs)
    })
}

#[pyfunction]
pub fn similarity(
    py: Python,
    model: &Model,
    pairs: Vec<(String, String, f64)>,
) -> PyResult<String> {
    watched(py, |watch| {
        let score = eval::similarity(&model.0, &pairs)?;
        score.warning().into_iter().for_each(|it| watch.report(it));
        Ok(json!(score).to_string())
    })
}

/// Pearson's and Spearman's, each with its p-value.
#[pyfunction]
pub fn correlations(a: Vec<f64>, b: Vec<f64>) -> Option<[(f64, f64); 2]> {
    let (pearson, spearman) = (Correlation::pearson(&a, &b), Correlation::spearman(&a, &b));
    Some([pearson?, spearman?].map(|found| (found.statistic, found.p_value)))
}
