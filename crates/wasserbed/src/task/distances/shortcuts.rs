//! Adding leaves the old clouds where they are, so it is refused if the old distances no longer hold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wasserbed_io::quote;
use wasserbed_plot::number;

use super::extension::Extension;
use crate::base::error::option;
use crate::input::graph::Source;
use crate::query::distortion;
use crate::{Error, Model, Result, Run};

/// A distance, or the distortion, is out of date once it is this many times what it should be.
const OUTDATED: f64 = 1.25;
/// Paths through a new node are followed from this many of the old ones nearest to it. By the triangle
/// inequality, a far shorter path between any others shows on one of those too.
const ENTRIES: usize = 8;
/// The most rows that [`overshoot`] solves, and the most paths that are solved at once.
const MOST_PAIRS: usize = 1 << 18;

/// Two rows of the model, and the length of a path from one to the other.
type Path = (u32, u32, f64);

/// The largest W − d of the rows of `source` that `model` has, or of a sample; at least 0.
pub(super) fn overshoot(model: &Model, source: Source) -> Result<f64> {
    let row_of = source.rows_in(model);
    let known = |(a, b, length): Path| Some((row_of[a as usize].zip(row_of[b as usize])?, length));
    let rows = source
        .rows()
        .step_by(source.rows().count() / MOST_PAIRS + 1);
    let (pairs, lengths): (Vec<_>, Vec<_>) = rows.filter_map(known).unzip();
    let found = model.row_distances(&pairs)?;
    Ok(found
        .iter()
        .zip(lengths)
        .map(|(w, d)| w - d)
        .fold(0.0, f64::max))
}

/// Fails if the input has a path between two old items that the model cannot hold, or if many small
/// changes have put the model out of date.
pub(super) fn check(extension: &Extension, seed: u64, run: &Run) -> Result<()> {
    let (model, source) = (extension.model, extension.input.source);
    let is_whole = matches!(source, Source::Graph(_)) && extension.has_old_edges();
    if model.is_source(0).is_some() && model.task() == Some("graph") && model.components().is_none()
    {
        let cause = "the model is from a version that did not follow the edges' directions";
        return Err(refusal(cause.into(), source));
    }
    // A new node's two edges may each be as much too long as the model's own are.
    let slack = 2.0
        * match model.training().largest(|fit| fit.overshoot) {
            Some(recorded) => recorded,
            None if is_whole => overshoot(model, source)?,
            None => extension.input.near,
        };
    let excess = |(path, found): &(Path, f64)| found - OUTDATED * path.2 - slack;
    for paths in paths_between_old(extension).chunks(MOST_PAIRS) {
        run.check()?;
        let rows = Vec::from_iter(paths.iter().map(|&(from, to, _)| (from, to)));
        let found = model.with_fixed_distances(&rows, model.row_distances(&rows)?)?;
        let wrong =
            (paths.iter().copied().zip(found)).filter(|it| it.1.is_finite() && excess(it) > 0.0);
        if let Some(((from, to, length), found)) =
            wrong.max_by(|a, b| excess(a).total_cmp(&excess(b)))
        {
            let ([a, b], [length, found]) = (
                names(model, [from, to]),
                [length, found].map(|it| number(it, 3)),
            );
            let cause = format!(
                "the input has a path of {length} from {a} to {b}, which are {found} apart in the model"
            );
            return Err(refusal(cause, source));
        }
    }
    if is_whole
        && model.training().scored_items <= Some(model.len())
        && let Some(before) = model.training().largest(|fit| fit.distortion)
        && let Ok(after) = distortion::measure(model, source, seed, run)
        && after.distortion > OUTDATED * before + 0.001
    {
        let [before, after] = [before, after.distortion].map(|it| number(it, 3));
        let cause = format!(
            "the paths between old nodes have changed, so that their distortion is {after} and no longer {before}"
        );
        return Err(refusal(cause, source));
    }
    Ok(())
}

/// A graph's edges between old nodes, and paths between two that lead only through new ones. A table
/// need not be a metric, so its paths have just one new item, and start at the nearest old one. An item
/// that is listed with most old ones has none: it only asks for the best compromise.
fn paths_between_old(extension: &Extension) -> Vec<Path> {
    let adjacency = &extension.input.adjacency;
    let is_graph = matches!(extension.input.source, Source::Graph(_));
    let most = if is_graph { ENTRIES } else { 1 };
    // Dijkstra's algorithm from all old items at once, on (distance.to_bits(), new item, entry).
    let (mut frontier, mut paths) = (BinaryHeap::new(), Vec::new());
    let old = adjacency.nodes().filter(|&item| !extension.is_new(item));
    for entry in old.filter(|&item| adjacency.leads_onward(item)) {
        for (item, length) in adjacency.arcs(entry) {
            if extension.is_new(item) {
                frontier.push(Reverse((length.to_bits(), item, entry)));
            } else if is_graph && entry < item {
                paths.push((extension.row(entry), extension.row(item), length));
            }
        }
    }
    let mut entries = vec![Vec::new(); adjacency.node_count()];
    while let Some(Reverse((bits, item, entry))) = frontier.pop() {
        let own = &mut entries[item as usize];
        let is_dense = !is_graph && adjacency.degree(item) > (extension.model.len() / 2).max(2);
        if own.len() == most || own.contains(&entry) || is_dense {
            continue;
        }
        own.push(entry);
        for (next, length) in adjacency
            .onward(item)
            .into_iter()
            .flat_map(|it| adjacency.arcs(it))
        {
            let distance = f64::from_bits(bits) + length;
            match extension.is_new(next) {
                true if is_graph => frontier.push(Reverse((distance.to_bits(), next, entry))),
                false if next != entry => {
                    paths.push((extension.row(entry), extension.row(next), distance))
                }
                _ => {}
            }
        }
    }
    paths
}

/// The labels of two rows, in quotes and without their roles.
pub(super) fn names(model: &Model, rows: [u32; 2]) -> [String; 2] {
    let roles = model.kinds().filter(|kinds| kinds.directed);
    let labels = rows.map(|row| &model.labels()[row as usize]);
    labels.map(|label| {
        quote(
            roles
                .and_then(|it| it.split(label))
                .map_or(label, |it| it.1),
        )
    })
}

pub(super) fn refusal(cause: String, source: Source) -> Error {
    let remedy = match source {
        Source::Graph(_) => {
            "adding moves no old cloud, so train on the whole graph, and give the model to {}"
        }
        Source::Table(_) => {
            "adding moves no old cloud, so train on all the pairs, and give the model to {}"
        }
    };
    Error::data(cause).advise(remedy, [option("init")])
}
