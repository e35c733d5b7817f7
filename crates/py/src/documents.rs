//! Documents from files or from memory, and the calls that take them.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use wasserbed::io::{Documents, ReadOptions, read_documents};
use wasserbed::task::{self, DocumentsOptions};
use wasserbed::{Error, Hit, Observer};

use crate::encoder;
use crate::error::raise;
use crate::model::Model;
use crate::options::Keywords;
use crate::table::{FRAME, columns};
use crate::train::{train_options, trained};
use crate::watch::watched;

/// What `_documents.labelled_texts` gives.
type Texts<'py> = (
    String,
    Bound<'py, PyAny>,
    Option<Vec<String>>,
    Option<Vec<String>>,
);

fn read(
    (kind, data, labels, titles): Texts,
    base: Option<&Model>,
    keywords: &mut Keywords,
) -> PyResult<Documents> {
    let options = ReadOptions {
        text_column: keywords.take("text_column")?,
        trained_columns: base.map_or(&[][..], |base| base.0.columns()).into(),
        title_column: keywords.take("title_column")?,
        ..keywords.read_options()?
    };
    let (py, mut name) = (data.py(), "the texts".to_owned());
    let mut documents = match &*kind {
        "paths" => {
            let paths: Vec<PathBuf> = data.extract()?;
            if let [only] = &paths[..] {
                name = only.display().to_string();
            }
            watched(py, |_| Ok(read_documents(&paths, &options)?))?
        }
        "table" => {
            let columns = columns(&data)?;
            watched(py, |_| {
                Ok(Documents::from_columns(FRAME, columns, &options)?)
            })?
        }
        _ => Documents::from_texts(data.extract()?),
    };
    let count = documents.texts.len();
    for (name, given) in [("labels", &labels), ("titles", &titles)] {
        if let Some(given) = given.as_ref().map(Vec::len).filter(|&given| given != count) {
            let problem =
                format!("must have one item for each of the {count} texts, but has {given}");
            return Err(raise(Error::option(name, problem)));
        }
    }
    documents.titles = titles.unwrap_or(documents.titles);
    if let Some(labels) = labels {
        documents.set_labels(labels);
        documents.label_column = "labels".into();
    }
    let warnings = std::mem::take(&mut documents.warnings);
    watched(py, |watch| {
        (watch as &mut dyn Observer).read(name, &documents.description, warnings);
        Ok(documents)
    })
}

#[pyfunction]
pub fn fit_documents(
    base: Option<&Model>,
    input: Texts,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<(Model, String)> {
    let options = train_options(&mut keywords)?;
    let encoder = keywords.take("encoder")?.map(encoder::wrap).transpose()?;
    let documents = read(input, base, &mut keywords)?;
    keywords.finish()?;
    trained(py, |watch| match (base, encoder) {
        (None, encoder) => {
            task::train_documents(documents, &DocumentsOptions { encoder }, &options, watch)
        }
        (Some(base), None) => task::add_documents(&base.0, documents, &options, watch),
        (Some(base), Some(encoder)) => {
            task::add_documents(&base.0.with_encoder(encoder)?, documents, &options, watch)
        }
    })
}

#[pyfunction]
pub fn place_documents<'py>(
    model: &Model,
    input: Texts,
    mut keywords: Keywords,
    py: Python<'py>,
) -> PyResult<[Bound<'py, PyArray1<f32>>; 2]> {
    let options = train_options(&mut keywords)?;
    let documents = read(input, Some(model), &mut keywords)?;
    keywords.finish()?;
    let (points, novelty) = watched(py, |watch| {
        task::place_documents(&model.0, documents, &options, watch)
    })?;
    Ok([points, novelty].map(|numbers| PyArray1::from_vec(py, numbers)))
}

#[pyfunction]
pub fn with_encoder(model: &Model, encoder: Bound<PyAny>) -> PyResult<Model> {
    (model.0.with_encoder(encoder::wrap(encoder)?).map(Model)).map_err(raise)
}

#[pyfunction]
pub fn search<'m>(
    model: &'m Model,
    query: &str,
    mut keywords: Keywords,
) -> PyResult<Vec<(&'m str, f32, &'m str, &'m str)>> {
    let n = keywords.require("n")?;
    let hits = watched(keywords.py(), |watch| model.0.search(query, n, watch))?;
    let tuple = |hit: Hit<'m>| (hit.item, hit.score, hit.title, hit.passage);
    Ok(hits.into_iter().map(tuple).collect())
}

#[pyfunction]
pub fn document_text<'m>(model: &'m Model, item: &str) -> PyResult<&'m str> {
    Ok(model.0.document(item).map_err(raise)?.text)
}
