//! The entry points for graphs and tables of pairs.

use super::distances::{self, AddDistances, Distances};
use super::graph_map::GraphMap;
use super::links::{Links, kept_links};
use crate::base::error::{on, option, word};
use crate::input::graph::Source;
use crate::model::Fit;
use crate::train::{Setup, drive_keeping, with_setup};
use crate::{
    Diagnostic, Error, Graph, Model, Observer, PairTable, Remedy, Result, Setting, SettingValue,
    TrainOptions, Trained, Weighting, Weights,
};

/// The options of [`train_graph`] and [`train_pairs`].
#[derive(Clone, Debug, Default)]
pub struct GraphOptions {
    /// What the distances between clouds should express. See [`Self::resolve`].
    pub fit: Option<Fit>,
    /// Tries shapes and grounds of at most this many numbers an item, and trains the one with the
    /// least distortion. The report adds `candidates`.
    pub budget: Option<usize>,
}

impl GraphOptions {
    /// The run's fit, and how it takes edge weights that have no plain name: those of
    /// [`TrainOptions::init`] if no other fit is given, and without either [`Fit::Distances`].
    pub fn resolve(&self, options: &TrainOptions) -> (Fit, Weights) {
        let fit = self.fit.unwrap_or_default();
        match self.inherited(options) {
            Some(init) => (Fit::of(init), Weights::of(init)),
            None => (fit, fit.default_weights()),
        }
    }

    /// How the run takes edge weights, given what the user has `chosen`.
    pub fn weighting(&self, chosen: Option<Weights>, options: &TrainOptions) -> Weighting {
        match self.inherited(options) {
            Some(init) => Weighting::for_model(chosen, init),
            None => Weighting::for_fit(chosen, self.fit.unwrap_or_default()),
        }
    }

    /// The model whose fit the run takes.
    fn inherited<'a>(&self, options: &'a TrainOptions) -> Option<&'a Model> {
        (options.init.as_ref()).filter(|_| self.fit.is_none() && self.budget.is_none())
    }

    /// Checks these options and the shared ones, before any input is read.
    pub fn validate(&self, options: &TrainOptions) -> Result<()> {
        options.validate()?;
        match self.budget {
            Some(_) if self.resolve(options).0 != Fit::Distances => {
                let problem = "chooses by distortion, which this fit does not have";
                Err(Error::option("budget", problem).advise(
                    "leave it out and set {} and {}, or use {}",
                    [option("points"), option("dim"), word("fit", "distances")],
                ))
            }
            Some(budget) => distances::shapes(budget, options).map(drop),
            None => Ok(()),
        }
    }
}

/// Learns a cloud for each node. The report adds `edges`, `components` and, for
/// [`Fit::Distances`], `distortion`.
pub fn train_graph(
    graph: &Graph,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    train(Source::Graph(graph), task, options, observer)
}

/// Learns a cloud for each item of a table, from the listed pairs alone. The report adds `rows`
/// and, for [`Fit::Distances`], `distortion`.
pub fn train_pairs(
    table: &PairTable,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let table = table.for_fit(task.resolve(options).0, task.inherited(options));
    train(Source::Table(&table), task, options, observer)
}

fn train(
    source: Source,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    task.validate(options)?;
    let (fit, _) = task.resolve(options);
    with_setup(None, options, observer, |setup| {
        source.tell(setup.run);
        advise(source, fit, setup);
        let mut trained = learn(source, fit, task.budget, setup)?;
        let figures = &mut trained.report.figures;
        match source {
            Source::Graph(graph) => {
                figures.edges = Some(graph.edge_count());
                figures.components = Some(graph.adjacency().components().sizes.len());
            }
            Source::Table(table) => figures.rows = Some(table.rows().len()),
        }
        Ok(trained)
    })
}

/// Trains a new model, or adds to [`Setup::base`].
fn learn(source: Source, fit: Fit, budget: Option<usize>, setup: &Setup) -> Result<Trained> {
    let keep = |model: &Model| kept_links(model, source, fit, setup.base);
    match (fit, setup.base) {
        (Fit::Distances, None) => {
            drive_keeping(Distances::new(source, budget, setup)?, keep, setup)
        }
        (Fit::Distances, Some(base)) => {
            drive_keeping(AddDistances::new(base, source, setup)?, keep, setup)
        }
        (Fit::Links, _) => drive_keeping(Links::new(source, setup)?, keep, setup),
        (Fit::Map, _) => drive_keeping(GraphMap::new(source, setup)?, keep, setup),
    }
}

/// Says so where the fit is likely not the one that the user meant.
fn advise(source: Source, fit: Fit, setup: &Setup) {
    let has_fit = |init: &&Model| init.is_map() || init.training().relations().is_some();
    let earlier = setup.options.init.as_ref().filter(has_fit).map(Fit::of);
    if let Some(earlier) = earlier.filter(|&then| then != fit) {
        let warning = Diagnostic::warning(format!(
            "the starting model's fit is {earlier}, but this run's is {fit}, which will undo it"
        ));
        let setting = Setting::to("fit", SettingValue::Word(earlier.to_string().into()));
        let remedy = Remedy::new("to train it further as it is, use {}", [setting]);
        setup.run.report(warning.with(remedy));
    }
    let Source::Graph(graph) = source else { return };
    let (text, sentence, setting) = match (graph.kinds(), fit) {
        (Some(_), Fit::Distances) => (
            "this run fits the lengths of paths",
            "to recommend or to predict links, use {}",
            word("fit", "links"),
        ),
        (None, Fit::Links) if graph.has_separate_ends => (
            "no label is in both columns",
            "if they are two kinds of item, such as users and products, use {}",
            on("bipartite"),
        ),
        _ => return,
    };
    (setup.run).report(Diagnostic::note(text).with(Remedy::new(sentence, [setting])));
}

/// Adds the nodes of `graph` that `model` lacks, and leaves its clouds as they are. The graph may be
/// the whole new one, which fits best, or just the new nodes' edges. The report adds `added` and, for
/// [`Fit::Distances`], the `distortion` of the pairs that have a new node.
pub fn add_graph(
    model: &Model,
    graph: &Graph,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    add(model, Source::Graph(graph), options, observer)
}

/// Adds the items of `table` that `model` lacks, as [`add_graph`] does.
pub fn add_pairs(
    model: &Model,
    table: &PairTable,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    table.check_meaning(model)?;
    let table = table.for_fit(Fit::of(model), Some(model));
    add(model, Source::Table(&table), options, observer)
}

fn add(
    model: &Model,
    source: Source,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    model.require_task(&["graph", "pairs"])?;
    with_setup(Some(model), options, observer, |setup| {
        source.tell(setup.run);
        let had_weights = (model.training().weights()).is_some_and(|had| had != Weights::Ignore);
        let has_none = matches!(source, Source::Graph(graph) if graph.weights() == Weights::Ignore);
        if had_weights && has_none {
            setup.run.warn("the model was trained with weights and this graph has none, so each new edge counts as 1");
        }
        if let Some(kinds) = model.kinds()
            && (source.labels().iter()).any(|label| kinds.split(label).is_none())
        {
            let [first, second] = &kinds.names;
            return Err(Error::data(format!(
                "the model has two kinds of item, so each new label must start with {first}: or {second}:"
            )));
        }
        learn(source, Fit::of(model), None, setup)
    })
}
