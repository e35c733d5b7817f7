//! The entry points for graphs and tables of pairs.

use super::distances::{self, AddDistances, Distances};
use super::graph_map::GraphMap;
use super::links::Links;
use crate::base::error::{option, word};
use crate::input::graph::{Network, Source};
use crate::model::{Fit, Lists};
use crate::train::{Setup, drive, with_setup};
use crate::{
    Diagnostic, Error, Graph, Kinds, Model, Observer, PairTable, Remedy, Result, Setting,
    SettingValue, TrainOptions, Trained, Weights,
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
    /// The run's fit, and how it takes edge weights unless the user says: those of
    /// [`TrainOptions::init`] if no other fit is given, and without either [`Fit::Distances`].
    pub fn resolve(&self, options: &TrainOptions) -> (Fit, Weights) {
        match (self.fit, &options.init) {
            (None, Some(init)) if self.budget.is_none() => (Fit::of(init), Weights::of(init)),
            (fit, _) => (
                fit.unwrap_or_default(),
                fit.unwrap_or_default().default_weights(),
            ),
        }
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
    train(Source::Table(table), task, options, observer)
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
        let trained = match fit {
            Fit::Distances => drive(Distances::new(source, task.budget, setup)?, setup),
            Fit::Links => drive(Links::new(source, setup)?, setup),
            Fit::Map => drive(GraphMap::new(source, setup)?, setup),
        };
        Ok(keep_links(trained?, source, None))
    })
}

/// Says so where the fit is likely not the one that the user meant.
fn advise(source: Source, fit: Fit, setup: &Setup) {
    let choose = |fit: Fit| Setting::to("fit", SettingValue::Word(fit.to_string().into()));
    let remedy = |sentence, fit| Remedy::new(sentence, [choose(fit)]);
    let earlier = (setup.options.init.as_ref()).and_then(|init| init.training().relations());
    if let Some(earlier) = earlier.map(|record| record.fit).filter(|&then| then != fit) {
        setup.run.report(
            Diagnostic::warning(format!(
                "the starting model's fit is {earlier}, but this run's is {fit}, which will undo it"
            ))
            .with(remedy("to train it further as it is, use {}", earlier)),
        );
    }
    let Source::Graph(graph) = source else { return };
    match (graph.kinds(), fit) {
        (Some(_), Fit::Distances) => setup.run.report(
            Diagnostic::note("this run fits the lengths of paths").with(remedy(
                "to recommend or to predict links, use {}",
                Fit::Links,
            )),
        ),
        (None, Fit::Links) if graph.has_separate_ends => setup.run.report(
            Diagnostic::note("no label is in both columns").with(Remedy::new(
                "if they are two kinds of item, such as users and products, use {}",
                [Setting::to("bipartite", SettingValue::On)],
            )),
        ),
        _ => {}
    }
}

/// Gives the model the links of `source` and of `base`, unless those of one are not known.
fn keep_links(mut trained: Trained, source: Source, base: Option<&Model>) -> Trained {
    let (model, old) = (&trained.model, base.and_then(|base| base.links.as_deref()));
    let has_links = matches!(source, Source::Graph(_)) || Fit::of(model) == Fit::Links;
    if !has_links || (base.is_some() && old.is_none()) {
        return trained;
    }
    let network = Network::new(source, model.len(), &source.rows_in(model));
    let linked = |row: usize| {
        let old = old.filter(|_| row < base.map_or(0, Model::len));
        let mut rows = old.map_or(Vec::new(), |old| old.get(row).to_vec());
        // A listed non-link must not be recommended either.
        for links in [&network.links, &network.non_links] {
            rows.extend(links.neighbors(row as u32));
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    };
    trained.model.links = Some(Lists::from_iter((0..model.len()).map(linked)).into());
    trained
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
    model.require_task(&["graph", "pairs"])?;
    with_setup(Some(model), options, observer, |setup| {
        source.tell(setup.run);
        let had_weights = (model.training().weights()).is_some_and(|had| had != Weights::Ignore);
        let has_none = matches!(source, Source::Graph(graph) if graph.weights() == Weights::Ignore);
        if had_weights && has_none {
            setup.run.warn("the model was trained with weights and this graph has none, so each new edge counts as 1");
        }
        if let Some(kinds) = model.kinds().filter(|kinds| !has_kinds(source, kinds)) {
            let [first, second] = &kinds.names;
            return Err(Error::data(format!(
                "the model has two kinds of item, so each new label must start with {first}: or {second}:"
            )));
        }
        let trained = match Fit::of(model) {
            Fit::Distances => drive(AddDistances::new(model, source, setup)?, setup),
            Fit::Links => drive(Links::new(source, setup)?, setup),
            Fit::Map => drive(GraphMap::new(source, setup)?, setup),
        };
        Ok(keep_links(trained?, source, Some(model)))
    })
}

fn has_kinds(source: Source, kinds: &Kinds) -> bool {
    source
        .labels()
        .iter()
        .all(|label| kinds.split(label).is_some())
}
