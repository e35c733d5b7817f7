//! How many of each vector's nearest neighbours its cloud keeps.

use serde::Serialize;
use wasserbed_stats::NeighborIndex;
use wasserbed_stats::ndarray::Axis;

use crate::run::Run;
use crate::task::Metric;
use crate::task::vectors::table;
use crate::{Error, Model, Observer, Query, Result, random};

/// The options of [`neighbors`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NeighborsOptions {
    /// How many neighbours are compared.
    pub n: usize,
    /// The most items whose neighbours are compared. If there are more, a random sample is taken.
    pub queries: usize,
    /// What makes two vectors neighbours. If `None`, what the model was trained with.
    pub metric: Option<Metric>,
    /// Seeds the sample.
    pub seed: u64,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}

impl Default for NeighborsOptions {
    fn default() -> Self {
        Self {
            n: 10,
            queries: 1000,
            metric: None,
            seed: 0,
            threads: None,
        }
    }
}

/// The result of [`neighbors`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recall {
    /// The mean share of an item's `n` nearest vectors that are among its `n` nearest clouds.
    pub recall: f64,
    /// The neighbours compared: as asked, unless there are too few items.
    pub n: usize,
    /// The items whose neighbours were compared.
    pub queries: usize,
    /// The vectors whose labels the model has. Neighbours are sought among these alone.
    pub found: usize,
    /// The vectors given.
    pub total: usize,
    /// What made two vectors neighbours.
    pub metric: Metric,
}

/// Compares the neighbours of clouds with those of vectors, both by exact search. `values` is
/// `[labels, any size]`.
pub fn neighbors(
    model: &Model,
    labels: &[String],
    values: &[f32],
    options: &NeighborsOptions,
    observer: &mut dyn Observer,
) -> Result<Recall> {
    if let Some((name, _)) = [("n", options.n), ("queries", options.queries)]
        .into_iter()
        .find(|option| option.1 == 0)
    {
        return Err(Error::option(name, "must be at least 1, not 0"));
    }
    let (given, rows): (Vec<_>, Vec<_>) = labels
        .iter()
        .enumerate()
        .filter_map(|(at, label)| Some((at, model.labels().find(label)?)))
        .unzip();
    let mut vectors = table(labels, values.to_vec())?
        .select(Axis(0), &given)
        .as_standard_layout()
        .into_owned();
    let (found, total) = (rows.len(), labels.len());
    if found < 2 {
        return Err(Error::Data(format!(
            "the model has {found} of the {total} vectors' labels, and it takes two to be neighbours"
        )));
    }
    let metric = options.metric.unwrap_or_else(|| Metric::of(model));
    metric.flatten(&mut vectors);
    let points = rows
        .iter()
        .flat_map(|&row| model.cloud(row))
        .copied()
        .collect();
    let shared = Model::new(
        given.iter().map(|&at| &labels[at]),
        points,
        *model.geometry(),
    )?;

    let n = options.n.min(found - 1);
    let sample = rand::seq::index::sample(
        &mut random::stream(options.seed, "queries", [0, 0]),
        found,
        options.queries.min(found),
    )
    .into_vec();
    let truths = Run::start(options.threads, observer, |run| {
        let queries = vectors.select(Axis(0), &sample);
        NeighborIndex::exact(vectors.view()).search(queries.view(), n + 1, &mut |done| {
            run.progress("comparing vectors", done)
        })
    })?;
    let queries: Vec<_> = sample
        .iter()
        .map(|&row| Query::Item(&shared.labels()[row]))
        .collect();
    let answers = shared.neighbor_table(Some(&queries), n, options.threads, observer)?;

    let mut kept = 0;
    for ((&query, truth), answer) in sample.iter().zip(&truths).zip(&answers) {
        let distance = |row: usize| {
            (&vectors.row(query) - &vectors.row(row))
                .mapv(|gap| gap * gap)
                .sum()
        };
        let others = truth
            .iter()
            .map(|neighbor| neighbor.row as usize)
            .filter(|&row| row != query);
        // A vector that ties with the last true neighbour is as right as that one.
        let reach = others.take(n).map(distance).fold(0.0, f32::max);
        kept += answer
            .iter()
            .filter(|neighbor| distance(neighbor.row) <= reach)
            .count();
    }
    Ok(Recall {
        recall: kept as f64 / (n * sample.len()) as f64,
        n,
        queries: sample.len(),
        found,
        total,
        metric,
    })
}
