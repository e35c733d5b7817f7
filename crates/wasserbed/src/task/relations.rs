//! The entry points for graphs and tables of pairs.

use super::distances::{self, Source};
use super::links;
use crate::choice::choice;
use crate::{
    Error, Geometry, Graph, Model, Observer, PairTable, Result, TrainOptions, Trained, Weights,
};

choice! {
    /// What the distances between clouds should express.
    #[derive(Default)]
    Fit, "fit" {
        /// The given distances, or a graph's shortest paths.
        #[default]
        Distances = "distances",
        /// Which items are linked: neighbours are nearest.
        Links = "links",
    }
}

impl Fit {
    /// What a model was fitted to.
    pub fn of(model: &Model) -> Self {
        let name = model.training().get("fit").and_then(|fit| fit.as_str());
        name.and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    /// How edge weights are taken unless the user says.
    pub fn default_weights(self) -> Weights {
        match self {
            Self::Distances => Weights::Lengths,
            Self::Links => Weights::Strengths,
        }
    }
}

/// The options of [`train_graph`] and [`train_pairs`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOptions {
    /// What the distances between clouds should express.
    pub fit: Fit,
    /// Tries shapes and grounds of at most this many numbers an item, and trains the one with the
    /// least distortion. The report adds `candidates`.
    pub budget: Option<usize>,
}

impl GraphOptions {
    /// The default shape: 8 points in R⁴.
    pub fn default_geometry() -> Geometry {
        Geometry::new(8, 4)
    }

    /// Checks these options and the shared ones, before any input is read.
    pub fn validate(&self, options: &TrainOptions) -> Result<()> {
        options.validate()?;
        match self.budget {
            Some(_) if self.fit != Fit::Distances => Err(Error::option(
                "budget",
                "chooses by distortion, so it needs --fit distances; set --points and --dim instead",
            )),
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
    let mut trained = train(Source::Graph(graph), task, options, observer)?;
    trained.report.add("edges", graph.edge_count());
    let components = graph.adjacency().components();
    trained.report.add("components", components.sizes.len());
    Ok(trained)
}

/// Learns a cloud for each item of a table, from the listed pairs alone. The report adds `rows`
/// and, for [`Fit::Distances`], `distortion`.
pub fn train_pairs(
    table: &PairTable,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    let mut trained = train(Source::Table(table), task, options, observer)?;
    trained.report.add("rows", table.rows().len());
    Ok(trained)
}

fn train(
    source: Source,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    task.validate(options)?;
    options.run(observer, |run| {
        source.notes().iter().for_each(|note| run.note(note));
        let mut trained = match task.fit {
            Fit::Distances => distances::fit(source, task.budget, options, run)?,
            Fit::Links => links::fit(source, options, run)?,
        };
        trained.report.seconds = run.seconds();
        Ok(trained)
    })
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
    add(model, Source::Table(table), options, observer)
}

fn add(
    model: &Model,
    source: Source,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    options.validate()?;
    options.run(observer, |run| {
        source.notes().iter().for_each(|note| run.note(note));
        let had_weights = model.training().get("weights").is_some_and(|weights| weights.is_string() && weights != "ignore");
        if had_weights && matches!(source, Source::Graph(graph) if graph.weights() == Weights::Ignore) {
            run.note("the model was trained with weights and this graph has none, so each new edge counts as 1");
        }
        let mut trained = match Fit::of(model) {
            Fit::Distances => distances::add(model, source, options, run)?,
            Fit::Links => links::add(model, source, options, run)?,
        };
        // The old clouds are unchanged, and so is what they were trained on.
        let mut training = model.training().clone();
        training.insert("added".into(), trained.model.training().clone().into());
        trained.model = trained.model.with_training(training);
        trained.report.seconds = run.seconds();
        Ok(trained)
    })
}
