//! How well a model's distances find edges that it was not trained on.

use rand::seq::SliceRandom;
use serde::Serialize;

use super::non_edges::NonEdges;
use super::options::EvalOptions;
use super::ranking::{Ranking, count_below, sorted_distances};
use crate::base::random;
use crate::input::graph::{Adjacency, Network, Source};
use crate::model::Fit;
use crate::query::parallel::par_map;
use crate::{Error, ErrorKind, GraphOrPairs, Model, Observer, Result, Run, Severity};

/// Ranking solves about this many pairs of points in all, which takes some seconds.
const RANKING_WORK: usize = 500_000_000;
const FEWEST_RANKED: usize = 50;

/// Held-out edges against non-edges, nearest first. A non-edge is a pair of the model's items that
/// is neither held out nor known. If the model has two [kinds](Model::kinds) of item, it joins one
/// of each, and edges are ranked from their end of the first kind alone.
#[derive(Clone, Debug, Serialize)]
pub struct LinkPrediction {
    /// The chance that a held-out edge is shorter than a non-edge, a tie counting half.
    pub auc: f64,
    /// The mean, over both ends of each held-out edge, of 1 + the end's non-edges that are shorter,
    /// a tie counting half.
    pub mean_rank: f64,
    /// The mean over items of the average precision of their held-out edges among their non-edges.
    pub map: f64,
    /// The mean over items of the held-out edges among their ten nearest, as a share of the most
    /// that could be there.
    pub recall_at_10: f64,
    /// The same with each place weighted by 1 / log₂(1 + place).
    pub ndcg_at_10: f64,
    /// In a directed graph, the share of one-way held-out edges that are shorter than their reverse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<f64>,
    /// The held-out edges that were scored.
    pub edges: usize,
    /// The held-out edges that were not, because the model lacks an end.
    pub skipped: usize,
    /// The non-edges behind `auc`: those that the held-out table lists, or all, or a random sample.
    pub non_edges: usize,
    /// The items behind `mean_rank`, `map`, recall and NDCG.
    pub ranked_items: usize,
    /// Whether those are a random sample of the items with a held-out edge.
    pub estimate: bool,
}

/// Scores a model on the edges of `held_out`. The edges that it keeps from training, and those of
/// `known`, are never taken for non-edges; it is an error to have neither. Rows of `held_out` with a
/// value of 0 are the AUC's non-edges.
pub fn links(
    model: &Model,
    held_out: &GraphOrPairs,
    known: &[GraphOrPairs],
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<LinkPrediction> {
    for input in [held_out].into_iter().chain(known) {
        // The first says what was read. Any other note is about weights, which no score here uses.
        for (at, diagnostic) in input.source().diagnostics().iter().enumerate() {
            if at == 0 || diagnostic.severity == Severity::Warning {
                observer.report(diagnostic.clone());
            }
        }
    }
    let held_out = held_out.for_fit(Fit::Links, None);
    Run::start(options.threads, observer, |run| {
        measure(model, held_out.source(), known, options.seed, run)
    })
}

fn measure(
    model: &Model,
    held_out: Source,
    known: &[GraphOrPairs],
    seed: u64,
    run: &Run,
) -> Result<LinkPrediction> {
    let network = |source: Source| Network::new(source, model.len(), &source.rows_in(model));
    let Network { links, non_links } = network(held_out);
    let edges = pairs(&links);
    if let Some(kinds) = model.kinds() {
        let is_first = |row: u32| kinds.is_first(&model.labels()[row as usize]);
        if edges.iter().any(|&(a, b)| is_first(a) == is_first(b)) {
            let cause = "a held-out edge joins two items of one kind, and the model's links join its two kinds";
            return Err(Error::data(cause));
        }
    }
    if edges.is_empty() {
        let cause = "no held-out edge joins two items of the model";
        return Err(Error::data(cause).with("check that both use the same labels"));
    }
    let (listed_edges, listed_non_edges) = listed(held_out);
    let skipped = listed_edges - edges.len();
    if skipped > 0 {
        run.warn(format!(
            "held-out edges with an end that is not in the model, left out: {skipped}"
        ));
    }
    let trained_on = match training_edges(model) {
        Err(error) if known.is_empty() => return Err(error),
        found => found.ok(),
    };
    let known_edges = known
        .iter()
        .flat_map(|it| pairs(&network(it.for_fit(Fit::Links, None).source()).links))
        .chain(trained_on.into_iter().flatten());
    let unlinked = NonEdges::new(model, known_edges.chain(edges.iter().copied()));

    let mut non_edges = pairs(&non_links);
    non_edges.retain(|&(a, b)| !unlinked.linked.joins(a, b));
    if let unused @ 1.. = listed_non_edges - non_edges.len() {
        run.warn(format!(
            "listed non-edges that are known edges or have an end that is not in the model, left out: {unused}"
        ));
    }
    if non_edges.is_empty() {
        non_edges = unlinked.sample(seed)?;
    }
    let far = sorted_distances(model, &non_edges)?;
    let near = sorted_distances(model, &edges)?;
    let outranked: f64 = near.iter().map(|&edge| count_below(&far, edge)).sum();

    let mut items = unlinked.origins.clone();
    items.retain(|&row| !links.neighbors(row).is_empty());
    let most = RANKING_WORK / model.geometry().points.pow(2).max(16) / model.len();
    let most = most.max(FEWEST_RANKED);
    let estimate = items.len() > most;
    if estimate {
        items.shuffle(&mut random::stream(seed, "ranked items", [0, 0]));
        items.truncate(most);
    }
    let rankings = par_map(run, "ranking edges", &items, model.len(), |&row| {
        let own = Vec::from_iter(links.neighbors(row).iter().map(|&other| (row, other)));
        let [near, far] = [own, unlinked.from(row)].map(|to| sorted_distances(model, &to));
        Ok(Ranking::new(&near?, &far?))
    })?;
    let total = |part: fn(&Ranking) -> f64| rankings.iter().map(part).sum::<f64>();
    Ok(LinkPrediction {
        auc: 1.0 - outranked / (edges.len() as f64 * far.len() as f64),
        mean_rank: total(|item| item.rank_sum) / total(|item| item.edges),
        map: total(|item| item.average_precision) / items.len() as f64,
        recall_at_10: total(|item| item.recall) / items.len() as f64,
        ndcg_at_10: total(|item| item.ndcg) / items.len() as f64,
        direction: direction(model, &edges, &unlinked)?,
        edges: edges.len(),
        skipped,
        non_edges: far.len(),
        ranked_items: items.len(),
        estimate,
    })
}

/// Without these, the model's best guesses would count as its mistakes.
fn training_edges(model: &Model) -> Result<impl Iterator<Item = (u32, u32)>> {
    let kept = model.links().map_err(|error| {
        error.with("put that file beside the model, or give the training graph as known edges")
    })?;
    let kept = kept.filter(|kept| !kept.is_mixed).ok_or_else(|| {
        let cause = "the model keeps no list of the edges that it was trained on, which would count as non-edges";
        Error::new(ErrorKind::Model, cause).with("give the training graph as known edges")
    })?;
    Ok(kept.pairs())
}

/// The share of the `edges` without a link back that are shorter than that link would be.
fn direction(model: &Model, edges: &[(u32, u32)], non_edges: &NonEdges) -> Result<Option<f64>> {
    let twin = |row: u32| model.twin(row as usize).map(|twin| twin as u32);
    let (along, back): (Vec<_>, Vec<_>) = (edges.iter())
        .filter_map(|&(a, b)| Some(((a, b), (twin(a)?, twin(b)?))))
        .filter(|&(_, (a, b))| !non_edges.linked.joins(a, b))
        .unzip();
    let (along, back) = (model.row_distances(&along)?, model.row_distances(&back)?);
    let wrong = (along.iter().zip(back)).map(|(&along, back)| count_below(&[back], along));
    Ok((!along.is_empty()).then(|| 1.0 - wrong.sum::<f64>() / along.len() as f64))
}

/// Each edge once.
fn pairs(adjacency: &Adjacency) -> Vec<(u32, u32)> {
    let arcs = (0..adjacency.node_count() as u32)
        .flat_map(|a| adjacency.neighbors(a).iter().map(move |&b| (a, b)));
    arcs.filter(|(a, b)| a < b).collect()
}

/// How many distinct edges, and how many non-edges, the input has.
fn listed(source: Source) -> (usize, usize) {
    match source {
        Source::Graph(graph) => (graph.edge_count(), 0),
        Source::Table(table) => {
            let pairs = || table.rows().chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
            let edges = pairs().filter(|rows| rows.iter().any(|row| row.2 > 0.0));
            let edges = edges.count();
            (edges, pairs().count() - edges)
        }
    }
}
