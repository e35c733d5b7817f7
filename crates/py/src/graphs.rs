//! Random graphs, parts of graphs, and the comparison of spaces.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;
use wasserbed::eval::{self, SplitOptions};
use wasserbed::task::Fit;
use wasserbed::{Graph, Observer, Result, Weighting};
use wasserbed_studies::generate::{self as random, GenerateOptions};
use wasserbed_studies::{self as study, CompareOptions};

use crate::error::raise;
use crate::input::Related;
use crate::options::Keywords;
use crate::picture::Picture;
use crate::watch::watched;

/// [`Graph::edge_list`] and [`Graph::weight_name`].
type Edges = (Vec<(String, String, Option<f64>)>, Option<&'static str>);

fn edges(graph: &Graph) -> Edges {
    let rows = (graph.edge_list()).map(|(from, to, weight)| (from.into(), to.into(), weight));
    (rows.collect(), graph.weight_name())
}

fn generate_options(keywords: &mut Keywords) -> PyResult<GenerateOptions> {
    let mut options = GenerateOptions::default();
    keywords.set("nodes", &mut options.nodes)?;
    keywords.set("seed", &mut options.seed)?;
    Ok(options)
}

#[pyfunction]
pub fn generate(mut keywords: Keywords) -> PyResult<Edges> {
    let mut options = generate_options(&mut keywords)?;
    options.degree = keywords.take("degree")?;
    keywords.set("rewire", &mut options.rewire)?;
    keywords.set("communities", &mut options.communities)?;
    keywords.set("mixing", &mut options.mixing)?;
    let family = keywords.choice("family")?;
    let family = family.ok_or_else(|| PyValueError::new_err("family cannot be None"))?;
    let graph = watched(keywords.py(), |_| random::random_graph(family, &options))?;
    Ok(edges(&graph))
}

#[pyfunction]
pub fn fragment(py: Python, input: Related, mut keywords: Keywords) -> PyResult<Edges> {
    let (mut options, read) = (generate_options(&mut keywords)?, keywords.read_options()?);
    options.start = keywords.take("start")?;
    let weights = Weighting::for_fit(keywords.choice("weights")?, Fit::Distances);
    let ends = keywords.ends()?;
    keywords.finish()?;
    let part = watched(py, |watch| {
        let whole = input.graph(&read, weights, ends)?;
        (whole.diagnostics().iter()).for_each(|each| watch.report(each.clone()));
        random::fragment(&whole, &options)
    })?;
    Ok(edges(&part))
}

#[pyfunction]
pub fn split(input: Related, mut keywords: Keywords, py: Python) -> PyResult<(Edges, Edges)> {
    let (mut options, read) = (SplitOptions::default(), keywords.read_options()?);
    keywords.set("share", &mut options.share)?;
    keywords.set("seed", &mut options.seed)?;
    let weights = Weighting::for_fit(keywords.choice("weights")?, Fit::Links);
    let ends = keywords.ends()?;
    keywords.finish()?;
    let split = watched(py, |watch| {
        eval::split_edges(&input.graph(&read, weights, ends)?, &options, watch)
    })?;
    Ok((edges(&split.train), edges(&split.test)))
}

#[pyfunction]
pub fn compare(
    graphs: Vec<(String, Related)>,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<Comparison> {
    let (mut options, read) = (CompareOptions::default(), keywords.read_options()?);
    if let Some(names) = keywords.take::<Vec<String>>("methods")? {
        let methods = names.iter().map(|name| name.parse());
        options.methods = methods.collect::<Result<_>>().map_err(raise)?;
    }
    keywords.set("sizes", &mut options.sizes)?;
    keywords.set("seeds", &mut options.seeds)?;
    keywords.set("seed", &mut options.seed)?;
    (options.epochs, options.threads) = (keywords.take("epochs")?, keywords.take("threads")?);
    options.checkpoint = keywords.take("checkpoint")?;
    let weights = Weighting::for_fit(keywords.choice("weights")?, Fit::Distances);
    let ends = keywords.ends()?;
    keywords.finish()?;
    watched(py, |watch| {
        options.validate()?;
        let graphs = (graphs.into_iter())
            .map(|(name, input)| Ok((name, input.graph(&read, weights, ends)?)));
        study::compare(&graphs.collect::<Result<Vec<_>>>()?, &options, watch).map(Comparison)
    })
}

#[pyclass(frozen, module = "wasserbed._native")]
pub struct Comparison(study::Comparison);

#[pymethods]
impl Comparison {
    fn trials(&self) -> String {
        json!(self.0.trials).to_string()
    }

    fn table(&self) -> String {
        self.0.table()
    }

    fn chart(&self) -> Picture {
        Picture(self.0.chart())
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(folder)).map_err(raise)
    }
}
