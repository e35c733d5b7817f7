//! How far a model's distances are from true ones. Training and scoring both report it.

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::constant::{Constant, Histogram};
use crate::base::random;
use crate::input::graph::{PathFinder, Source};
use crate::{Error, Graph, Model, Result, Run};

/// How well a model's distances `W` match true distances `d`, over the pairs with `d` above 0.
#[derive(Clone, Debug, Serialize)]
pub struct Distortion {
    /// The mean of `|W - d| / d`.
    pub distortion: f64,
    /// What one answer for all pairs would score.
    #[serde(flatten)]
    pub baseline: Constant,
    /// The largest `W / d` over the smallest: 1 at best. `None` if two items coincide.
    pub worst_case: Option<f64>,
    /// For a graph, the mean average precision of finding a node's neighbours by distance.
    pub map: Option<f64>,
    /// The number of pairs measured.
    pub pairs: u64,
    /// The pairs that were left out, since the model has no path between their items.
    pub unjoined: u64,
    /// Whether those are a fresh random sample, and not all pairs.
    pub estimate: bool,
}

const SAMPLED_PAIRS: usize = 500_000;
const PARTS_AT_ONCE: usize = 64;

/// The most pairs that a score solves: a few seconds' worth.
pub(crate) fn affordable_pairs(model: &Model) -> usize {
    (200_000_000 / model.geometry().points.pow(2)).clamp(SAMPLED_PAIRS, 1 << 24)
}

/// The ratios `W / d` of some pairs.
struct Ratios {
    /// Σ |W / d − 1|.
    error: f64,
    least: f64,
    most: f64,
    count: u64,
    unjoined: u64,
    truths: Histogram,
}

impl Ratios {
    /// Of `(item, item, d)`, leaving out what has no ratio. `None` if that is all.
    fn of(
        model: &Model,
        rows: &[Option<u32>],
        pairs: impl Iterator<Item = (u32, u32, f64)>,
    ) -> Result<Option<Self>> {
        let known = pairs
            .filter(|pair| pair.2 > 0.0)
            .filter_map(|(a, b, truth)| Some((rows[a as usize].zip(rows[b as usize])?, truth)));
        let (pairs, truths): (Vec<_>, Vec<_>) = known.unzip();
        let distances = model.solve(&mut model.geometry().solver()?, &pairs)?;
        let all = model
            .with_fixed_distances(&pairs, distances)?
            .into_iter()
            .zip(truths);
        let (distances, truths): (Vec<_>, Vec<_>) = all.filter(|pair| pair.0.is_finite()).unzip();
        let ratios = || distances.iter().zip(&truths).map(|(w, d)| w / d);
        Ok((!pairs.is_empty()).then(|| Self {
            error: ratios().map(|ratio| (ratio - 1.0).abs()).sum(),
            least: ratios().fold(f64::INFINITY, f64::min),
            most: ratios().fold(0.0, f64::max),
            count: truths.len() as u64,
            unjoined: (pairs.len() - truths.len()) as u64,
            truths: Histogram::new(&truths),
        }))
    }

    fn join(self, other: Self) -> Self {
        Self {
            error: self.error + other.error,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            count: self.count + other.count,
            unjoined: self.unjoined + other.unjoined,
            truths: self.truths.join(other.truths),
        }
    }
}

/// Scores the pairs whose items are both in the model.
pub(crate) fn measure(model: &Model, source: Source, seed: u64, run: &Run) -> Result<Distortion> {
    let rows = source.rows_in(model);
    let (all, estimate) = match source {
        Source::Graph(graph) => path_ratios(model, graph, &rows, seed, run)?,
        Source::Table(table) => {
            let chunks = Vec::from_iter(table.rows().chunks(4096));
            let of = |_: &mut (), pairs: &&[_]| Ratios::of(model, &rows, pairs.iter().copied());
            (total_of(&chunks, || (), of, run)?, false)
        }
    };
    let Some(all) = all.filter(|all| all.count > 0) else {
        let cause = "no two items of the model have a distance above 0 in the input";
        return Err(Error::data(cause).with("check that both use the same labels"));
    };
    if !all.error.is_finite() {
        let cause =
            "the distortion is not finite: the input's distances span too many powers of ten";
        return Err(Error::not_finite(cause));
    }
    Ok(Distortion {
        distortion: all.error / all.count as f64,
        baseline: all.truths.best_constant(),
        worst_case: Some(all.most / all.least).filter(|ratio| ratio.is_finite()),
        map: None,
        pairs: all.count,
        unjoined: all.unjoined,
        estimate,
    })
}

/// The ratios of the shortest paths, and whether they are a sample.
fn path_ratios(
    model: &Model,
    graph: &Graph,
    rows: &[Option<u32>],
    seed: u64,
    run: &Run,
) -> Result<(Option<Ratios>, bool)> {
    let (adjacency, affordable) = (graph.adjacency(), affordable_pairs(model) as u64);
    let (components, finder) = (adjacency.components(), || PathFinder::new(adjacency));
    let estimate = adjacency.joined_pairs(&components, affordable)? > affordable;
    let mut sources = Vec::from_iter(adjacency.nodes());
    sources.retain(|&node| rows[node as usize].is_some() && adjacency.leads_onward(node));
    // Each pair from a chosen source is kept with this chance, which makes the sample uniform.
    let mut share = 1.0;
    if estimate {
        sources.shuffle(&mut random::stream(seed, "scored sources", [0, 0]));
        sources.truncate((500_000_000 / adjacency.arc_count()).clamp(200, 4096));
        let size = |finder: &mut PathFinder, &node: &u32| match adjacency.is_directed() {
            true => run.check().map(|()| finder.from(node, usize::MAX).len()),
            false => Ok(components.size_around(node)),
        };
        let sizes = sources.par_iter().map_init(finder, size);
        share = SAMPLED_PAIRS as f64 / sizes.sum::<Result<usize>>()? as f64;
    }
    let from = |finder: &mut PathFinder, &source: &u32| {
        let reached = &finder.from(source, components.size_around(source))[1..];
        let pair = |&(node, distance): &(u32, f64)| (source, node, distance);
        if !estimate {
            let later = reached.iter().filter(|to| to.0 > source);
            return Ratios::of(model, rows, later.map(pair));
        }
        let mut random = random::stream(seed, "scored pairs", [source.into(), 0]);
        let count = (share * reached.len() as f64 + random.random::<f64>()) as usize;
        let drawn = (0..count).map(|_| &reached[random.random_range(0..reached.len())]);
        Ratios::of(model, rows, drawn.map(pair))
    };
    Ok((total_of(&sources, finder, from, run)?, estimate))
}

/// The total of the `ratios` of each part, which are found in parallel with a `scratch` each.
fn total_of<T: Sync, S>(
    parts: &[T],
    scratch: impl Fn() -> S + Sync,
    ratios: impl Fn(&mut S, &T) -> Result<Option<Ratios>> + Sync,
    run: &Run,
) -> Result<Option<Ratios>> {
    let mut all = None;
    for (index, chunk) in parts.chunks(PARTS_AT_ONCE).enumerate() {
        let done = (index * PARTS_AT_ONCE) as f64 / parts.len() as f64;
        run.progress("measuring distortion", done)?;
        let found = chunk.par_iter().map_init(&scratch, &ratios);
        let found = found.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        all = all.into_iter().chain(found).reduce(Ratios::join);
    }
    Ok(all)
}
