//! How many of each vector's nearest neighbours its cloud keeps.

use rayon::prelude::*;
use serde::Serialize;
use wasserbed_map::Point;
use wasserbed_stats::Neighbor;

use super::correlation::mean;
use crate::base::{memory, random};
use crate::model::{Metric, Place};
use crate::{Error, Model, Observer, Query, Result, Run, VectorTable, warn_about};

/// Purity is the share of the `AROUND` items nearest to a point that are among `RELATED` true nearest.
const AROUND: usize = 10;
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
    /// In the plane: the mean of an item's effective number of places, 1 / Σ share², overflow included.
    pub places: Option<f64>,
    /// The neighbours compared: as asked, unless there are too few items.
    pub n: usize,
    /// The items whose neighbours were compared.
    pub queries: usize,
    /// The vectors whose items the model has placed. Neighbours are sought among these alone.
    pub found: usize,
    /// The vectors given.
    pub total: usize,
    /// What made two vectors neighbours.
    pub metric: Metric,
}

/// Compares the neighbours of clouds with those of vectors, both by exact search.
pub fn neighbors(
    model: &Model,
    table: &VectorTable,
    options: &NeighborsOptions,
    observer: &mut dyn Observer,
) -> Result<Recall> {
    for (name, value) in [("n", options.n), ("queries", options.queries)] {
        if value == 0 {
            return Err(Error::option(name, "must be at least 1, not 0"));
        }
    }
    if model.has_members() {
        let cause = "the model's items are sets or documents, and no vectors of their own";
        return Err(Error::data(cause));
    }
    let (labels, row_of) = (table.labels(), |label: &String| model.labels().find(label));
    let known = (0..labels.len()).filter_map(|at| Some((at, row_of(&labels[at])?)));
    let (placed, unplaced): (Vec<_>, Vec<_>) = known.partition(|it| model.is_placed(it.1));
    let (given, rows): (Vec<_>, Vec<_>) = placed.into_iter().unzip();
    let (found, total) = (rows.len(), labels.len());
    if found < 2 {
        return Err(Error::data(format!(
            "the model has {found} of the {total} vectors' labels, and it takes two to be neighbours"
        )));
    }
    let missing = Vec::from_iter(labels.iter().filter(|label| row_of(label).is_none()));
    warn_about(observer, "vectors that the model lacks, left out", &missing);
    let unplaced = Vec::from_iter(unplaced.iter().map(|it| &labels[it.0]));
    warn_about(observer, "unplaced items, left out", &unplaced);
    let trained = model.training().vectors().cloned().unwrap_or_default();
    let metric = options.metric.unwrap_or(trained.metric);
    let scaling = table.scaling(metric, trained.standardize && metric == trained.metric)?;
    // The vectors that are compared and their index, and the clouds.
    let copies = 2.0 * table.rows.bytes() * found as f64 / total as f64
        + (found * model.geometry().numbers() * size_of::<f32>()) as f64;
    let work = format!("comparing the neighbours of {found} vectors");
    memory::require(copies, &work, "give a sample of the vectors".into())?;
    let vectors = table.clone().into_rows(metric, scaling.as_ref(), None)?;
    let rounding = vectors.rounding_note(metric);
    let vectors = if found < total {
        vectors.select(&given)
    } else {
        vectors
    };
    let vectors = vectors.normalized(metric, found);
    let shared = model.clouds_alone(&rows)?;

    let n = options.n.min(found - 1);
    let random = &mut random::stream(options.seed, "queries", [0, 0]);
    let sample = rand::seq::index::sample(random, found, options.queries.min(found)).into_vec();
    let mut truths = Vec::new();
    let purity = Run::start(options.threads, observer, |run| {
        if let Some(warning) = rounding {
            run.warn(warning);
        }
        let index = vectors.view().exact_index(found);
        let rows = |_, near: Vec<Neighbor>| Vec::from_iter(near.iter().map(|near| near.row));
        let keep = |some| truths.extend(some);
        index.search(&sample, n.max(RELATED), run, rows, keep)?;
        Ok(purity(&shared, &sample, &truths))
    })?;
    let queries = Vec::from_iter(sample.iter().map(|&row| Query::Item(&shared.labels()[row])));
    let answers = shared.neighbor_table(Some(&queries), n, options.threads, observer)?;

    let mut kept = 0;
    for ((&query, truth), answer) in sample.iter().zip(&truths).zip(&answers) {
        let distance = |row: usize| vectors.view().squared_distance(query, row);
        let others = truth.iter().map(|&row| row as usize);
        // A vector that ties with the n-th true neighbour counts as a hit.
        let radius = others.take(n).map(distance).fold(0.0, f32::max);
        let hits = answer.iter().filter(|near| distance(near.row) <= radius);
        kept += hits.count();
    }
    let count = |&at: &usize| Place::effective_count(&model.places().of(rows[at]));
    Ok(Recall {
        recall: kept as f64 / (n * sample.len()) as f64,
        purity,
        places: purity.map(|_| mean(&Vec::from_iter(sample.iter().map(count)))),
        n,
        queries: sample.len(),
        found,
        total,
        metric,
    })
}

/// The mean over `rows`, whose true nearest are `truths`. `None` outside the plane.
fn purity(model: &Model, rows: &[usize], truths: &[Vec<u32>]) -> Option<f64> {
    let (grid, copies) = (model.grid()?, model.copies());
    let scores = rows.par_iter().zip(truths).map(|(&row, truth)| {
        let others = |(first, square): (u32, f32)| {
            let others = copies.of(first).filter(|&other| other as usize != row);
            others
                .take(AROUND)
                .map(move |other| (square.to_bits(), other))
        };
        let nearest = |&at: &Point| {
            let mut near =
                Vec::from_iter(grid.nearest(at, AROUND + 1).into_iter().flat_map(others));
            near.sort_unstable();
            near.into_iter().take(AROUND).map(|(_, other)| other)
        };
        let around = Vec::from_iter(model.cloud(row).as_chunks().0.iter().flat_map(nearest));
        let related = &truth[..RELATED.min(truth.len())];
        let pure = around.iter().filter(|&other| related.contains(other));
        pure.count() as f64 / around.len() as f64
    });
    Some(mean(&scores.collect::<Vec<_>>()))
}
