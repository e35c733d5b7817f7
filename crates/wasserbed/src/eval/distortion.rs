//! How well a model's distances match a graph's shortest paths, or listed distances.

use rand::seq::SliceRandom;

use super::correlation::mean;
use super::options::EvalOptions;
use super::ranking::{count_within, sorted_distances};
use crate::base::error::word;
use crate::base::random;
use crate::input::graph::Source;
use crate::model::Fit;
use crate::query::distortion::{Distortion, affordable_pairs, measure};
use crate::query::parallel::par_map;
use crate::{Error, Graph, GraphOrPairs, Model, Observer, Result, Run, warn_about};

/// Scores a model against a graph's shortest paths, or against the distances that a table lists.
pub fn distortion(
    model: &Model,
    input: &GraphOrPairs,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    if let GraphOrPairs::Pairs(table) = input {
        table.check_meaning(model)?;
    }
    let input = input.for_fit(Fit::Distances, Some(model));
    let source = input.source();
    if matches!(source, Source::Table(table) if !table.has_values()) {
        let remedy = "add a third column, or score them with {}";
        let error = Error::data("the pairs have no distances");
        return Err(error.advise(remedy, [word("kind", "graph")]));
    }
    Run::start(options.threads, observer, |run| {
        source.tell(run);
        warn_of_left_out(model, source, run)?;
        let mut score = measure(model, source, options.seed, run)?;
        if let count @ 1.. = score.unjoined {
            run.warn(format!(
                "pairs that are infinitely far apart in the model, left out: {count}"
            ));
        }
        if let Source::Graph(graph) = source {
            score.map = mean_average_precision(model, graph, options.seed, run)?;
        }
        Ok(score)
    })
}

fn warn_of_left_out(model: &Model, source: Source, mut run: &Run) -> Result<()> {
    let labels = source.labels();
    let missing = Vec::from_iter(labels.iter().filter(|it| model.labels().find(it).is_none()));
    let what = "items that are not in the model, whose pairs are left out";
    warn_about(&mut run, what, &missing);
    let (zeros, unjoined) = match source {
        Source::Table(table) => (table.rows().iter().filter(|row| row.2 == 0.0).count(), 0),
        Source::Graph(graph) => {
            let (adjacency, rows) = (graph.adjacency(), labels.len() as u64);
            // Counting a directed graph's pairs takes a search from each node, so a large one's are not.
            let (all, most) = match adjacency.is_directed() {
                true => (
                    rows / 2 * (rows / 2).saturating_sub(1),
                    affordable_pairs(model) as u64,
                ),
                false => (rows * rows.saturating_sub(1) / 2, u64::MAX),
            };
            let joined = adjacency.joined_pairs(&adjacency.components(), most)?;
            let zeros = graph.edges().filter(|edge| edge.2 == 0.0).count();
            (
                zeros,
                if joined > most {
                    0
                } else {
                    all.saturating_sub(joined)
                },
            )
        }
    };
    if zeros > 0 {
        run.warn(format!("pairs listed at distance 0, left out: {zeros}"));
    }
    if unjoined > 0 {
        run.warn(format!("pairs that no path joins, left out: {unjoined}"));
    }
    Ok(())
}

/// For each neighbour of a node, the share of neighbours among all nodes that have a distance and are no
/// farther; the mean over its neighbours, then over nodes. A large graph's nodes are sampled.
fn mean_average_precision(
    model: &Model,
    graph: &Graph,
    seed: u64,
    run: &Run,
) -> Result<Option<f64>> {
    let rows = Source::Graph(graph).rows_in(model);
    let known = |node: &u32| rows[*node as usize];
    let linked = |node: u32| graph.neighbors(node).iter().filter_map(known);
    let mut sources = Vec::from_iter(0..graph.node_count() as u32);
    sources.retain(|&node| graph.adjacency().leads_onward(node));
    sources.retain(|&node| known(&node).is_some() && linked(node).next().is_some());
    let most = (2 * affordable_pairs(model) / graph.node_count()).max(200);
    if sources.len() > most {
        let note = format!("the mean average precision is an estimate, from {most} nodes");
        run.note(note);
        sources.shuffle(&mut random::stream(seed, "ranked sources", [0, 0]));
        sources.truncate(most);
    }
    let precisions = par_map(run, "ranking neighbours", &sources, rows.len(), |&source| {
        let row = known(&source).expect("sources are in the model");
        let paths = model.paths(row)?;
        let is_rival =
            |node: u32, other| paths.joins(other) || graph.adjacency().joins(source, node);
        let others = (0..)
            .zip(&rows)
            .filter_map(|(node, other)| other.filter(|&it| it != row && is_rival(node, it)));
        let all = sorted_distances(model, &Vec::from_iter(others.map(|to| (row, to))))?;
        let near = sorted_distances(model, &Vec::from_iter(linked(source).map(|to| (row, to))))?;
        let precision = |&limit: &f64| count_within(&near, limit) / count_within(&all, limit);
        Ok(near.iter().map(precision).sum::<f64>() / near.len() as f64)
    })?;
    Ok((!sources.is_empty()).then(|| mean(&precisions)))
}
