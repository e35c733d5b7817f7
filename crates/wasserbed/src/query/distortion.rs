//! How far a model's distances are from true ones. Training and scoring both report it.

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::random;
use crate::input::graph::{PathFinder, Source};
use crate::{Error, Graph, Model, Result, Run};

/// How well a model's distances `W` match true distances `d`, over the pairs with `d` above 0.
#[derive(Clone, Debug, Serialize)]
pub struct Distortion {
    /// The mean of `|W - d| / d`.
    pub distortion: f64,
    /// The largest `W / d` over the smallest: 1 at best. `None` if two items coincide.
    pub worst_case: Option<f64>,
    /// For a graph, the mean average precision of finding a node's neighbours by distance.
    pub map: Option<f64>,
    /// The number of pairs measured.
    pub pairs: u64,
    /// Whether those are a fresh random sample, and not all pairs.
    pub estimate: bool,
}

const SAMPLED_PAIRS: usize = 500_000;
const SOURCES_AT_ONCE: usize = 64;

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
        let one = |ratio: f64| Self {
            error: (ratio - 1.0).abs(),
            least: ratio,
            most: ratio,
            count: 1,
        };
        let ratios = distances.iter().zip(truths).map(|(w, d)| one(w / d));
        Ok(ratios.reduce(Self::join))
    }

    fn join(self, other: Self) -> Self {
        Self {
            error: self.error + other.error,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            count: self.count + other.count,
        }
    }
}

/// Scores the pairs whose items are both in the model.
pub(crate) fn measure(model: &Model, source: Source, seed: u64, run: &Run) -> Result<Distortion> {
    let rows = source.rows_in(model);
    let (parts, estimate) = match source {
        Source::Graph(graph) => path_ratios(model, graph, &rows, seed, run)?,
        Source::Table(table) => {
            let chunks = table.rows().par_chunks(4096);
            let parts = chunks.map(|pairs| Ratios::of(model, &rows, pairs.iter().copied()));
            (parts.collect::<Result<_>>()?, false)
        }
    };
    let Some(all) = parts.into_iter().flatten().reduce(Ratios::join) else {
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
        worst_case: Some(all.most / all.least).filter(|ratio| ratio.is_finite()),
        map: None,
        pairs: all.count,
        estimate,
    })
}

/// The ratios of the shortest paths from each source, and whether they are a sample.
fn path_ratios(
    model: &Model,
    graph: &Graph,
    rows: &[Option<u32>],
    seed: u64,
    run: &Run,
) -> Result<(Vec<Option<Ratios>>, bool)> {
    let components = graph.adjacency().components();
    let estimate = components.pairs() > affordable_pairs(model) as u64;
    let mut sources = Vec::from_iter(0..graph.node_count() as u32);
    sources.retain(|&node| rows[node as usize].is_some());
    // Each pair from a chosen source is kept with this chance, which makes the sample uniform.
    let mut share = 1.0;
    if estimate {
        sources.retain(|&node| components.size_around(node) > 1);
        sources.shuffle(&mut random::stream(seed, "scored sources", [0, 0]));
        sources.truncate((500_000_000 / graph.adjacency().arc_count()).clamp(200, 4096));
        let sizes = sources.iter().map(|&node| components.size_around(node));
        share = SAMPLED_PAIRS as f64 / sizes.sum::<usize>() as f64;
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
    let mut parts = Vec::new();
    for chunk in sources.chunks(SOURCES_AT_ONCE) {
        let done = parts.len() as f64 / sources.len() as f64;
        run.progress("measuring distortion", done)?;
        let finder = || PathFinder::new(graph.adjacency());
        let ratios = chunk.par_iter().map_init(finder, from);
        parts.extend(ratios.collect::<Result<Vec<_>>>()?);
    }
    Ok((parts, estimate))
}
