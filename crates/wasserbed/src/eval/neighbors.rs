//! How many of each vector's nearest neighbours its cloud keeps.

use rayon::prelude::*;
use serde::Serialize;

use crate::base::run::Run;
use crate::base::{memory, random};
use crate::model::Metric;
use crate::query::places::Atlas;
use crate::{Error, Model, Observer, Query, Result, VectorTable};

/// Purity asks whether the items around a point are among this many true nearest.
const RELATED: usize = 100;

/// The options of [`neighbors`].
#[derive(Clone, Debug)]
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
pub struct Recall {
    /// The mean share of an item's `n` nearest vectors that are among its `n` nearest clouds.
    pub recall: f64,
    /// In the plane: of the ten other items with a point nearest to one of an item's points, the mean
    /// share that is among its 100 nearest vectors.
    pub purity: Option<f64>,
    /// In the plane: the mean of an item's effective number of places, 1 / Σ share². A place is points
    /// that are chained by steps under a thirtieth of the map's width.
    pub places: Option<f64>,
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
    let table = VectorTable::dense(labels.into(), values.into())?;
    table_neighbors(model, &table, options, observer)
}

/// [`neighbors`] for vectors that may be sparse.
pub fn table_neighbors(
    model: &Model,
    table: &VectorTable,
    options: &NeighborsOptions,
    observer: &mut dyn Observer,
) -> Result<Recall> {
    let labels = table.labels();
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
    let (found, total) = (rows.len(), labels.len());
    if found < 2 {
        return Err(Error::data(format!(
            "the model has {found} of the {total} vectors' labels, and it takes two to be neighbours"
        )));
    }
    let metric = options.metric.unwrap_or_else(|| Metric::of(model));
    // The vectors that are compared and their index, and the clouds.
    let copies = 2.0 * table.rows.bytes() * found as f64 / total as f64
        + (found * model.geometry().numbers() * size_of::<f32>()) as f64;
    let work = format!("comparing the neighbours of {found} vectors");
    memory::require(copies, &work, "give a sample of the vectors".into())?;
    let vectors = table.rows.select(&given).normalized(metric, found);
    let shared = model.clouds_alone(&rows)?;

    let n = options.n.min(found - 1);
    let sample = rand::seq::index::sample(
        &mut random::stream(options.seed, "queries", [0, 0]),
        found,
        options.queries.min(found),
    )
    .into_vec();
    let mut truths = Vec::new();
    let picture = Run::start(options.threads, observer, |run| {
        if let Some(note) = table.rows.rounding_note(metric) {
            run.warn(note);
        }
        let index = vectors.view().exact_index(found);
        let rows = |_, answer: Vec<wasserbed_stats::Neighbor>| {
            Vec::from_iter(answer.iter().map(|near| near.row))
        };
        index.search(&sample, n.max(RELATED), run, rows, |some| {
            truths.extend(some)
        })?;
        Ok(Atlas::new(&shared).map(|atlas| {
            let each = sample.par_iter().zip(&truths).map(|(&row, truth)| {
                let related = &truth[..RELATED.min(truth.len())];
                let met = atlas.company(row).concat();
                let pure = met.iter().filter(|&&other| related.contains(&other));
                [
                    pure.count() as f64 / met.len() as f64,
                    atlas.effective_places(row),
                ]
            });
            let each: Vec<_> = each.collect();
            [0, 1].map(|at| each.iter().map(|item| item[at]).sum::<f64>() / each.len() as f64)
        }))
    })?;
    let queries: Vec<_> = sample
        .iter()
        .map(|&row| Query::Item(&shared.labels()[row]))
        .collect();
    let answers = shared.neighbor_table(Some(&queries), n, options.threads, observer)?;

    let mut kept = 0;
    for ((&query, truth), answer) in sample.iter().zip(&truths).zip(&answers) {
        let distance = |row: usize| vectors.view().squared_distance(query, row);
        let others = truth.iter().map(|&row| row as usize);
        // A vector that ties with the last true neighbour is as right as that one.
        let reach = others.take(n).map(distance).fold(0.0, f32::max);
        kept += answer
            .iter()
            .filter(|neighbor| distance(neighbor.row) <= reach)
            .count();
    }
    Ok(Recall {
        recall: kept as f64 / (n * sample.len()) as f64,
        purity: picture.map(|[purity, _]| purity),
        places: picture.map(|[_, places]| places),
        n,
        queries: sample.len(),
        found,
        total,
        metric,
    })
}
