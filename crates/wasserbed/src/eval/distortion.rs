use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::EvalOptions;
use crate::graph::PathFinder;
use crate::run::Run;
use crate::task::distances::Source;
use crate::{Error, Graph, Model, Observer, PairTable, Result, random};

/// How well a model's distances `W` match true distances `d`, over the pairs with `d` above 0.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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

/// Scores a model against a graph's shortest paths. Pairs that no path joins are left out.
pub fn graph_distortion(
    model: &Model,
    graph: &Graph,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    Run::start(options.threads, observer, |run| {
        graph.notes().iter().for_each(|note| run.note(note));
        note_missing(model, graph.labels(), run);
        let score = measure(model, Source::Graph(graph), options.seed, run)?;
        Ok(Distortion {
            map: mean_average_precision(model, graph, options.seed, run)?,
            ..score
        })
    })
}

/// Scores a model against the distances that a table lists.
pub fn pair_distortion(
    model: &Model,
    table: &PairTable,
    options: &EvalOptions,
    observer: &mut dyn Observer,
) -> Result<Distortion> {
    if !table.has_values() {
        return Err(Error::Data(
            "the pairs have no distances; add a third column, or score them --as graph".into(),
        ));
    }
    Run::start(options.threads, observer, |run| {
        table.notes().iter().for_each(|note| run.note(note));
        note_missing(model, table.labels(), run);
        measure(model, Source::Table(table), options.seed, run)
    })
}

const STAGE: &str = "measuring distortion";
const SAMPLED_PAIRS: usize = 500_000;
const SOURCES_AT_ONCE: usize = 64;

/// The most pairs that a score solves: a few seconds' worth.
fn affordable_pairs(model: &Model) -> usize {
    (200_000_000 / model.geometry().points.pow(2)).clamp(SAMPLED_PAIRS, 1 << 24)
}

/// The ratios `W / d` of some pairs.
#[derive(Clone, Copy)]
struct Ratios {
    error: f64,
    least: f64,
    most: f64,
    count: u64,
}

impl Ratios {
    const NONE: Self = Self {
        error: 0.0,
        least: f64::INFINITY,
        most: 0.0,
        count: 0,
    };

    /// Of `(item, item, d)`, leaving out what has no ratio.
    fn of(
        model: &Model,
        rows: &[Option<u32>],
        pairs: impl Iterator<Item = (u32, u32, f64)>,
    ) -> Result<Self> {
        let known = pairs
            .filter(|pair| pair.2 > 0.0)
            .filter_map(|(a, b, truth)| Some((rows[a as usize].zip(rows[b as usize])?, truth)));
        let (pairs, truths): (Vec<_>, Vec<_>) = known.unzip();
        let distances = model.solve(&mut model.geometry().solver()?, &pairs)?;
        let ratios = distances
            .iter()
            .zip(truths)
            .map(|(distance, truth)| distance / truth);
        Ok(ratios
            .map(|ratio| Self {
                error: (ratio - 1.0).abs(),
                least: ratio,
                most: ratio,
                count: 1,
            })
            .fold(Self::NONE, Self::join))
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

fn rows_of(model: &Model, labels: &[String]) -> Vec<Option<u32>> {
    labels
        .iter()
        .map(|label| model.labels().find(label).map(|row| row as u32))
        .collect()
}

fn note_missing(model: &Model, labels: &[String], run: &Run) {
    let rows = rows_of(model, labels);
    let missing = rows.iter().filter(|row| row.is_none()).count();
    if missing > 0 {
        run.note(format!(
            "{missing} of {} items are not in the model; their pairs are left out",
            rows.len()
        ));
    }
}

/// Scores the pairs whose items are both in the model.
pub(crate) fn measure(model: &Model, source: Source, seed: u64, run: &Run) -> Result<Distortion> {
    let rows = rows_of(model, source.labels());
    let (parts, estimate) = match source {
        Source::Graph(graph) => path_ratios(model, graph, &rows, seed, run)?,
        Source::Table(table) => {
            let chunks = table.rows().par_chunks(4096);
            let parts = chunks.map(|pairs| {
                run.check()
                    .and_then(|()| Ratios::of(model, &rows, pairs.iter().copied()))
            });
            (parts.collect::<Result<_>>()?, false)
        }
    };
    let Ratios {
        error,
        least,
        most,
        count,
    } = parts.into_iter().fold(Ratios::NONE, Ratios::join);
    if count == 0 {
        let problem = "no two items of the model have a distance above 0 in the input; check that both use the same labels";
        return Err(Error::Data(problem.into()));
    }
    if !error.is_finite() {
        return Err(Error::NotFinite(
            "the distortion is not finite: the input's distances span too many powers of ten"
                .into(),
        ));
    }
    let worst_case = Some(most / least).filter(|ratio| ratio.is_finite());
    Ok(Distortion {
        distortion: error / count as f64,
        worst_case,
        map: None,
        pairs: count,
        estimate,
    })
}

fn path_ratios(
    model: &Model,
    graph: &Graph,
    rows: &[Option<u32>],
    seed: u64,
    run: &Run,
) -> Result<(Vec<Ratios>, bool)> {
    let components = graph.adjacency().components();
    let estimate = components.pairs() > affordable_pairs(model) as u64;
    let mut sources: Vec<u32> = (0..graph.node_count() as u32)
        .filter(|&node| rows[node as usize].is_some())
        .collect();
    // Each pair from a chosen source is kept with this chance, which makes the sample uniform.
    let mut share = 1.0;
    if estimate {
        sources.retain(|&node| components.size_around(node) > 1);
        sources.shuffle(&mut random::stream(seed, "scored sources", [0, 0]));
        sources.truncate((500_000_000 / graph.adjacency().arc_count()).clamp(200, 4096));
        share = SAMPLED_PAIRS as f64
            / sources
                .iter()
                .map(|&node| components.size_around(node) as f64)
                .sum::<f64>();
    }
    let mut parts = Vec::new();
    for chunk in sources.chunks(SOURCES_AT_ONCE) {
        run.progress(STAGE, parts.len() as f64 / sources.len() as f64)?;
        let ratios = chunk.par_iter().map_init(
            || PathFinder::new(graph.adjacency()),
            |finder, &source| {
                let reached = &finder.from(source, components.size_around(source))[1..];
                let pair = |&(node, distance): &(u32, f64)| (source, node, distance);
                if !estimate {
                    return Ratios::of(
                        model,
                        rows,
                        reached.iter().filter(|to| to.0 > source).map(pair),
                    );
                }
                let mut random = random::stream(seed, "scored pairs", [source.into(), 0]);
                let count = (share * reached.len() as f64 + random.random::<f64>()) as usize;
                Ratios::of(
                    model,
                    rows,
                    (0..count).map(|_| pair(&reached[random.random_range(0..reached.len())])),
                )
            },
        );
        parts.extend(ratios.collect::<Result<Vec<_>>>()?);
    }
    Ok((parts, estimate))
}

/// For each neighbour of a node, the share of neighbours among all nodes that are no farther; the
/// mean over its neighbours, then over nodes. A large graph's nodes are sampled.
fn mean_average_precision(
    model: &Model,
    graph: &Graph,
    seed: u64,
    run: &Run,
) -> Result<Option<f64>> {
    let rows = rows_of(model, graph.labels());
    let known = |node: &u32| rows[*node as usize];
    let nodes = 0..graph.node_count() as u32;
    let mut sources: Vec<_> = nodes
        .filter(|node| {
            known(node).is_some() && graph.neighbors(*node).iter().any(|to| known(to).is_some())
        })
        .collect();
    let most = (2 * affordable_pairs(model) / graph.node_count()).max(50);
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
