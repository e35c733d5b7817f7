//! Adding leaves the old clouds where they are, so it is refused if they would have to move.

use wasserbed_io::quote;
use wasserbed_plot::number;

use super::extension::Extension;
use super::shortcuts::{self, Path};
use super::targets::Target;
use crate::base::error::option;
use crate::input::graph::{PathFinder, Source};
use crate::model::Overshoot;
use crate::query::distortion;
use crate::{Error, Model, Result, Run};

/// A path is too long in the model beyond this many times its length, plus an overshoot at each end.
const STRETCH: f64 = 1.5;
/// The model is out of date once the old pairs' distortion has grown by this factor, and by 0.001.
const OUTDATED: f64 = 1.25;
/// New pairs do not fit if their error is above `POOR`, and above `WORSE` times the model's own.
const POOR: f64 = 0.1;
const WORSE: f64 = 3.0;
/// The most edges that an overshoot is measured on, and the most paths that are solved at once.
const MOST_PAIRS: usize = 1 << 18;

/// Of `edges` between the rows of `model`, or of a sample. `None` if there are none.
pub(super) fn overshoot(
    model: &Model,
    edges: impl Iterator<Item = Path>,
    count: usize,
) -> Result<Option<Overshoot>> {
    let sample = Vec::from_iter(edges.step_by(count / MOST_PAIRS + 1));
    let found = model.row_distances(&rows_of(&sample))?;
    let mut errors = Vec::from_iter(
        found
            .iter()
            .zip(sample)
            .map(|(w, edge)| (w - edge.2).max(0.0)),
    );
    errors.sort_unstable_by(f64::total_cmp);
    Ok(errors.last().map(|&most| Overshoot {
        usual: errors[errors.len() * 9 / 10],
        most,
    }))
}

/// Fails if a graph has a short cut between old nodes, or many small changes. Otherwise gives the model's
/// overshoot, if that is known.
pub(super) fn check_input(
    extension: &Extension,
    seed: u64,
    run: &Run,
) -> Result<Option<Overshoot>> {
    let (model, source) = (extension.model, extension.input.source);
    if model.roles().is_some() && model.task() == Some("graph") && !model.has_one_way_paths() {
        let cause = "the model is from a version that did not follow the edges' directions";
        return Err(refusal(cause.into(), source));
    }
    let old_graph = shortcuts::old_graph(extension)?;
    let known = match (model.training().overshoot, &old_graph) {
        (None, Some(old)) => overshoot(model, old.edges(), old.arc_count() / 2)?,
        (recorded, _) => recorded,
    };
    if let Source::Table(_) = source {
        return Ok(known);
    }
    let near = extension.input.near;
    let Overshoot { usual, most } = known.unwrap_or(Overshoot {
        usual: near,
        most: near,
    });
    let mut finder = old_graph.as_ref().map(PathFinder::new);
    for paths in shortcuts::paths_between_old(extension).chunks(MOST_PAIRS) {
        for (path, found) in too_long(model, paths, usual)? {
            run.check()?;
            // A path that the old graph had too is only as wrong as it was.
            if found > limit(path.2, most)
                || finder
                    .as_mut()
                    .is_some_and(|it| !shortcuts::has_path(it, path))
            {
                let ([a, b], [length, found]) = describe(model, path, found);
                let cause = format!(
                    "the input has a path of {length} from {a} to {b}, which are {found} apart in the model"
                );
                return Err(refusal(cause, source));
            }
        }
    }
    if extension.has_old_edges()
        && model.training().scored_items <= Some(model.len())
        && let Some(before) = model.training().largest_distortion()
        && let Ok(after) = distortion::measure(model, source, seed, run)
        && after.distortion > OUTDATED * before + 0.001
    {
        let [before, after] = [before, after.distortion].map(|it| number(it, 3));
        let cause = format!(
            "the paths between old nodes have changed, so that their distortion is {after} and no longer {before}"
        );
        return Err(refusal(cause, source));
    }
    Ok(known)
}

/// Fails if the new edges, or the new `pairs`, are far worse in the `grown` model than the old ones.
pub(super) fn check_fit(
    extension: &Extension,
    overshoot: Option<Overshoot>,
    grown: &Model,
    pairs: &[Target],
) -> Result<()> {
    let (model, Extension { input, mapping, .. }) = (extension.model, extension);
    let is_complete = |&item: &u32| input.adjacency.degree(item) >= model.len().max(3);
    // Such rows ask for the best compromise, and moving the old clouds would give no better one.
    if matches!(input.source, Source::Table(_)) && mapping.new.iter().all(is_complete) {
        return Ok(());
    }
    // No fit resolves much less than its unit.
    let unit = model.geometry().scale;
    if let Some(Overshoot { most, .. }) = overshoot {
        let edges = Vec::from_iter(extension.rows(|has_new| has_new));
        if let Some(&(edge, found)) = too_long(grown, &edges, most.max(unit / 4.0))?.first() {
            let ([a, b], [length, found]) = describe(grown, edge, found);
            let cause = format!(
                "{a} is {length} from {b} in the input, but beside the old clouds it comes out at {found}"
            );
            return Err(refusal(cause, input.source));
        }
    }
    let sample = pairs.iter().step_by(pairs.len() / MOST_PAIRS + 1);
    let sample =
        Vec::from_iter(sample.map(|it| (it.left, it.right, f64::from(it.distance) * unit)));
    let errors = (grown
        .row_distances(&rows_of(&sample))?
        .into_iter()
        .zip(&sample))
    .map(|(w, pair)| (w - pair.2).abs() / pair.2.max(unit));
    let error = errors.sum::<f64>() / sample.len() as f64;
    match model.training().distortion {
        Some(own) if error > POOR.max(WORSE * own) => {
            let [error, own] = [error, own].map(|it| number(100.0 * it, 2));
            let cause = format!(
                "beside the old clouds, the new distances are off by {error}%, where the model's own are off by {own}%"
            );
            Err(refusal(cause, input.source))
        }
        _ => Ok(()),
    }
}

fn limit(length: f64, overshoot: f64) -> f64 {
    STRETCH * length + 2.0 * overshoot
}

fn rows_of(paths: &[Path]) -> Vec<(u32, u32)> {
    paths.iter().map(|&(from, to, _)| (from, to)).collect()
}

/// The paths whose finite distance in `model` is above their [`limit`], with that distance, the worst first.
fn too_long(model: &Model, paths: &[Path], overshoot: f64) -> Result<Vec<(Path, f64)>> {
    let rows = rows_of(paths);
    let found = model.with_fixed_distances(&rows, model.row_distances(&rows)?)?;
    let excess = |(path, found): &(Path, f64)| found - limit(path.2, overshoot);
    let all = paths.iter().copied().zip(found);
    let mut long = Vec::from_iter(all.filter(|it| it.1.is_finite() && excess(it) > 0.0));
    long.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
    Ok(long)
}

/// A path's ends, and its length and the one that was `found`, as text.
fn describe(model: &Model, (from, to, length): Path, found: f64) -> ([String; 2], [String; 2]) {
    (
        names(model, [from, to]),
        [length, found].map(|it| number(it, 3)),
    )
}

/// The labels of two rows, in quotes and without their roles.
pub(super) fn names(model: &Model, rows: [u32; 2]) -> [String; 2] {
    let labels = rows.map(|row| &model.labels()[row as usize]);
    labels.map(|label| quote(model.roles().map_or(label, |it| it.id(label))))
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
