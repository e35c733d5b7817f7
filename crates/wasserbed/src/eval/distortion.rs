use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::EvalOptions;
use crate::base::error::word;
use crate::base::random;
use crate::base::run::Run;
use crate::input::graph::Source;
use crate::query::distortion::{Distortion, SOURCES_AT_ONCE, affordable_pairs, measure};
use crate::{Error, Graph, GraphOrPairs, Model, Observer, PairTable, Result};

/// Scores a model against a graph's shortest paths. Pairs that no path joins are left out.
pub fn graph_distortion(
    model: &Model,
    graph: &Graph,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    score(model, Source::Graph(graph), options, observer)
}

/// Scores a model against the distances that a table lists.
pub fn pair_distortion(
    model: &Model,
    table: &PairTable,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    score(model, Source::Table(table), options, observer)
}

/// [`graph_distortion`] or [`pair_distortion`].
pub fn distortion(
    model: &Model,
    input: &GraphOrPairs,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    score(model, input.source(), options, observer)
}

fn score(
    model: &Model,
    source: Source,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    if matches!(source, Source::Table(table) if !table.has_values()) {
        let cause = "the pairs have no distances";
        return Err(Error::data(cause).advise(
            "add a third column, or score them with {}",
            [word("kind", "graph")],
        ));
    }
    Run::start(options.threads, observer, |run| {
        source.tell(run);
        let rows = source.rows_in(model);
        let missing = rows.iter().filter(|row| row.is_none()).count();
        if missing > 0 {
            run.warn(format!(
                "{missing} of {} items are not in the model; their pairs are left out",
                rows.len()
            ));
        }
        let mut score = measure(model, source, options.seed, run)?;
        if let Source::Graph(graph) = source {
            score.map = mean_average_precision(model, graph, options.seed, run)?;
        }
        Ok(score)
    })
}

/// For each neighbour of a node, the share of neighbours among all nodes that are no farther; the
/// mean over its neighbours, then over nodes. A large graph's nodes are sampled.
fn mean_average_precision(
    model: &Model,
    graph: &Graph,
    seed: u64,
    run: &Run,
) -> Result<Option<f64>> {
    let rows = Source::Graph(graph).rows_in(model);
    let known = |node: &u32| rows[*node as usize];
    let nodes = 0..graph.node_count() as u32;
    let mut sources: Vec<_> = nodes
        .filter(|node| {
            known(node).is_some() && graph.neighbors(*node).iter().any(|to| known(to).is_some())
        })
        .collect();
    let most = (2 * affordable_pairs(model) / graph.node_count()).max(200);
    if sources.len() > most {
        run.note(format!(
            "the mean average precision is an estimate, from {most} nodes"
        ));
        sources.shuffle(&mut random::stream(seed, "ranked sources", [0, 0]));
        sources.truncate(most);
    }
    let precision = |&source: &u32| {
        let row = known(&source).expect("sources are in the model");
        let sorted_distances = |others: &mut dyn Iterator<Item = u32>| {
            let mut distances =
                model.row_distances(&others.map(|other| (row, other)).collect::<Vec<_>>())?;
            distances.sort_unstable_by(f64::total_cmp);
            Ok::<_, Error>(distances)
        };
        run.check()?;
        let all =
            sorted_distances(&mut rows.iter().flatten().copied().filter(|&other| other != row))?;
        let linked = sorted_distances(&mut graph.neighbors(source).iter().filter_map(known))?;
        let within = |sorted: &[f64], limit: f64| {
            sorted.partition_point(|&distance| distance <= limit) as f64
        };
        Ok(linked
            .iter()
            .map(|&limit| within(&linked, limit) / within(&all, limit))
            .sum::<f64>()
            / linked.len() as f64)
    };
    let mut precisions = Vec::new();
    for chunk in sources.chunks(SOURCES_AT_ONCE) {
        run.progress(
            "ranking neighbours",
            precisions.len() as f64 / sources.len() as f64,
        )?;
        precisions.extend(
            chunk
                .par_iter()
                .map(precision)
                .collect::<Result<Vec<_>>>()?,
        );
    }
    Ok((!sources.is_empty()).then(|| precisions.iter().sum::<f64>() / sources.len() as f64))
}
