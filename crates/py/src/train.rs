//! Training, or adding items to a `base`. Each function gives a model, and its report as JSON.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyIterator, PyList, PyString};
use serde_json::json;
use wasserbed::GraphOrPairs::{Graph, Pairs};
use wasserbed::io::ReadOptions;
use wasserbed::task::{self, GraphOptions, Text, WordsOptions};
use wasserbed::{Error, TrainOptions, Trained, Weighting};

use crate::error::raise;
use crate::input::Related;
use crate::model::Model;
use crate::options::Keywords;
use crate::team::Team;
use crate::watch::{Watch, watched};

pub fn train_options(keywords: &mut Keywords) -> PyResult<TrainOptions> {
    let seconds = |every: f64| {
        let problem = format!("must be at least 0 seconds, not {every}");
        Duration::try_from_secs_f64(every)
            .map_err(|_| raise(Error::option("checkpoint_every", problem)))
    };
    let init: Option<Py<Model>> = keywords.take("init")?;
    let team: Option<Py<Team>> = keywords.take("comm")?;
    let every = keywords.take("checkpoint_every")?;
    let options = TrainOptions {
        points: keywords.take("points")?,
        dim: keywords.take("dim")?,
        ground: keywords.choice("ground")?,
        bounded: keywords.take("bounded")?,
        spread: keywords.take("spread")?,
        n_neighbors: keywords.take("n_neighbors")?,
        p: keywords.take("p")?,
        reg: keywords.take("reg")?,
        iterations: keywords.take("iterations")?,
        gradient: keywords.choice("gradient")?,
        epochs: keywords.take("epochs")?,
        rate: keywords.take("rate")?,
        seed: keywords.take("seed")?.unwrap_or_default(),
        threads: keywords.take("threads")?,
        device: keywords.choice("device")?.unwrap_or_default(),
        init: init.map(|init| init.get().0.clone()),
        checkpoint: keywords.take("checkpoint")?,
        checkpoint_every: every.map(seconds).transpose()?,
        resume: keywords.take("resume")?.unwrap_or_default(),
        team: team.map(|team| team.get().0.clone()).unwrap_or_default(),
        shards: keywords.take("shards")?,
    };
    options.validate().map(|()| options).map_err(raise)
}

/// [`watched`], where Ctrl-C does not cost a model that is finished.
pub fn trained(
    py: Python,
    train: impl FnOnce(&mut Watch) -> wasserbed::Result<Trained> + Send,
) -> PyResult<(Model, String)> {
    let trained = watched(py, |watch| train(watch).inspect(|_| watch.keep_model()))?;
    Ok((Model(trained.model), json!(trained.report).to_string()))
}

#[pyfunction]
pub fn fit_relations(
    base: Option<&Model>,
    input: Related,
    is_graph: bool,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<(Model, String)> {
    let (options, read) = (train_options(&mut keywords)?, keywords.read_options()?);
    let mut task = GraphOptions::default();
    if base.is_none() {
        task.fit = keywords.choice("fit")?;
        task.budget = keywords.take("budget")?;
    }
    let chosen = match is_graph {
        true => keywords.choice("weights")?,
        false => None,
    };
    let weights = match base {
        Some(base) => Weighting::for_model(chosen, &base.0),
        None => task.weighting(chosen, &options),
    };
    let start = base.map(|base| &base.0).or(options.init.as_ref());
    let ends = keywords.ends()?.for_start(start);
    keywords.finish()?;
    trained(py, |watch| {
        match (input.either(is_graph, &read, weights, ends)?, base) {
            (Graph(graph), None) => task::train_graph(&graph, &task, &options, watch),
            (Pairs(table), None) => task::train_pairs(&table, &task, &options, watch),
            (Graph(graph), Some(base)) => task::add_graph(&base.0, &graph, &options, watch),
            (Pairs(table), Some(base)) => task::add_pairs(&base.0, &table, &options, watch),
        }
    })
}

/// Each passage is a list of tokens, a string of text, or a path.
#[pyfunction]
pub fn fit_words(
    base: Option<&Model>,
    passages: Bound<PyIterator>,
    mut keywords: Keywords,
    py: Python,
) -> PyResult<(Model, String)> {
    let (options, words) = (train_options(&mut keywords)?, words_options(&mut keywords)?);
    let read = ReadOptions {
        encoding: keywords.take("encoding")?,
        ..ReadOptions::default()
    };
    let text = match base {
        Some(base) => Text::for_model(&base.0),
        None => {
            let lowercase = keywords.take("lowercase")?;
            Text::for_run(lowercase, &options)
        }
    };
    let mut text = (text.map_err(raise)?)
        .with_tokens(keywords.choice("tokens")?)
        .with_text_column(keywords.take("text_column")?);
    keywords.finish()?;

    for passage in passages {
        let passage = passage?;
        if passage.is_instance_of::<PyList>() {
            let tokens: Vec<PyBackedStr> = passage.extract()?;
            text.add_sentence(tokens).map_err(raise)?;
        } else if passage.is_instance_of::<PyString>() {
            text.add_text(passage.extract()?).map_err(raise)?;
        } else {
            let path: PathBuf = passage.extract()?;
            watched(py, |watch| text.add_file(path, &read, watch))?;
        }
    }
    trained(py, |watch| match base {
        Some(base) => task::add_words(&base.0, text, &words, &options, watch),
        None => task::train_words(text, &words, &options, watch),
    })
}

fn words_options(keywords: &mut Keywords) -> PyResult<WordsOptions> {
    let mut words = WordsOptions::default();
    keywords.set("min_count", &mut words.min_count)?;
    words.recipe = keywords.choice("recipe")?;
    words.max_vocab = keywords.take("max_vocab")?;
    (words.window, words.sample) = (keywords.take("window")?, keywords.take("sample")?);
    keywords.set("spelling", &mut words.spelling)?;
    keywords.set("max_cooccurrences", &mut words.max_cooccurrences)?;
    words.validate().map(|()| words).map_err(raise)
}
