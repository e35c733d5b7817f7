//! Exact nearest neighbours, and distances in bulk.

mod features;
mod query;
mod screen;

use rayon::prelude::*;
use serde::Serialize;

pub use features::FeatureMap;
use query::Probe;
pub use query::Query;

use crate::run::{self, Run};
use crate::{Error, Model, Observer, Result, memory};

/// Candidates that are solved between two looks at the bounds.
const BATCH: usize = 32;
/// About how many pairs a thread handles between two reports of progress.
const PAIRS_A_ROUND: usize = 1 << 18;

/// An item near a query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Neighbor<'a> {
    /// Its label.
    pub item: &'a str,
    /// Its row in the model.
    #[serde(skip)]
    pub row: usize,
    /// Its distance from the query, as [`Model::distance`] gives it.
    pub distance: f64,
}

impl Model {
    /// How many neighbours are listed unless the user asks for another number.
    pub const NEIGHBORS: usize = 10;

    /// The `n` items nearest to an item or to a new cloud, nearest first, without the item itself.
    ///
    /// The result is that of a full scan, with ties in row order.
    pub fn neighbors<'q>(
        &self,
        query: impl Into<Query<'q>>,
        n: usize,
    ) -> Result<Vec<Neighbor<'_>>> {
        self.nearest(query.into().resolve(self)?, n)
    }

    /// [`Self::neighbors`] of each query, or of every item if `queries` is `None`.
    pub fn neighbor_table(
        &self,
        queries: Option<&[Query]>,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'_>>>> {
        let probes = self.probes(queries)?;
        let bytes = probes.len() as f64 * (n.min(self.len()) * size_of::<Neighbor>()) as f64;
        memory::require(bytes, "the table of neighbours", "ask for fewer")?;
        Run::start(threads, observer, |run| {
            each(run, "searching", &probes, self.len(), |&probe| {
                self.nearest(probe, n)
            })
        })
    }

    /// The distance from an item or a new cloud to every item, in row order.
    pub fn distances_from<'q>(
        &self,
        query: impl Into<Query<'q>>,
        threads: Option<usize>,
    ) -> Result<Vec<f64>> {
        let probe = query.into().resolve(self)?;
        let rows = self.rows();
        let part = |rows| probe.distances(self, &mut probe.solver(self)?, rows);
        let parts: Result<Vec<_>> =
            run::pool(threads)?.install(|| rows.par_chunks(32 * BATCH).map(part).collect());
        Ok(parts?.concat())
    }

    /// The symmetric matrix of distances between `items`, or between all items if that is `None`.
    pub fn pairwise(
        &self,
        items: Option<&[&str]>,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f64>> {
        let rows = match items {
            Some(items) => items
                .iter()
                .map(|item| Ok(self.index(item)? as u32))
                .collect::<Result<_>>()?,
            None => self.rows(),
        };
        memory::require(
            12.0 * (rows.len() as f64).powi(2),
            "the matrix of distances",
            "name fewer items",
        )?;
        Run::start(threads, observer, |run| self.distance_matrix(run, &rows))
    }

    fn distance_matrix(&self, run: &Run, rows: &[u32]) -> Result<Vec<f64>> {
        let size = rows.len();
        let places: Vec<usize> = (0..size).collect();
        let triangle = each(run, "measuring", &places, size, |&place| {
            let probe = Probe::Row(rows[place]);
            probe.distances(self, &mut probe.solver(self)?, &rows[..=place])
        })?;
        let entry = |at: usize| triangle[(at / size).max(at % size)][(at / size).min(at % size)];
        Ok((0..size * size).map(entry).collect())
    }

    /// The clouds of `rows`, one after another.
    pub(crate) fn clouds(&self, rows: &[usize]) -> Vec<f32> {
        rows.iter()
            .flat_map(|&row| self.cloud(row))
            .copied()
            .collect()
    }

    /// A model of just these distinct rows.
    pub(crate) fn subset(&self, rows: &[usize]) -> Result<Self> {
        Self::new(
            rows.iter().map(|&row| &self.labels()[row]),
            self.clouds(rows),
            *self.geometry(),
        )
    }

    fn rows(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    fn probes<'q>(&self, queries: Option<&[Query<'q>]>) -> Result<Vec<Probe<'q>>> {
        match queries {
            Some(queries) => queries.iter().map(|query| query.resolve(self)).collect(),
            None => Ok(self.rows().into_iter().map(Probe::Row).collect()),
        }
    }

    /// Solves candidates in the order of their lower bounds, until no other can be among the `n`.
    fn nearest(&self, probe: Probe, n: usize) -> Result<Vec<Neighbor<'_>>> {
        if n == 0 {
            return Err(Error::option("n", "must be at least 1, not 0"));
        }
        let mut solver = probe.solver(self)?;
        let screened = screen::lower_bounds(self, probe.cloud(self));
        let mut is_coarse = screened.is_some();
        let bounds =
            screened.unwrap_or_else(|| probe.lower_bounds(self, &mut solver, &self.rows()));
        // The bits of numbers that are not negative sort as the numbers do.
        let key = |bound: f32| bound.max(0.0).to_bits();
        let mut candidates: Vec<(u32, u32)> = bounds.into_iter().map(key).zip(0..).collect();
        if let Probe::Row(own) = probe {
            candidates.swap_remove(own as usize);
        }
        let bound =
            |&(bits, _): &(u32, u32)| self.geometry().scale * f64::from(f32::from_bits(bits));

        let mut best: Vec<Neighbor> = Vec::new();
        let mut wanted = n.saturating_add(BATCH);
        while !candidates.is_empty() {
            let rest = candidates.len().saturating_sub(wanted);
            candidates.select_nth_unstable_by(rest, |a, b| b.cmp(a));
            let rows: Vec<u32> = candidates.drain(rest..).map(|(_, row)| row).collect();
            let distances = probe.distances(self, &mut solver, &rows)?;
            best.extend(rows.iter().zip(distances).map(|(&row, distance)| {
                let row = row as usize;
                Neighbor {
                    item: &self.labels()[row],
                    row,
                    distance,
                }
            }));
            best.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
            best.truncate(n);
            let farthest = best[best.len() - 1].distance;
            candidates.retain(|candidate| bound(candidate) <= farthest);
            if std::mem::take(&mut is_coarse) {
                let rows: Vec<u32> = candidates.iter().map(|&(_, row)| row).collect();
                let finer = probe.lower_bounds(self, &mut solver, &rows);
                candidates = finer.into_iter().map(key).zip(rows).collect();
                candidates.retain(|candidate| bound(candidate) <= farthest);
            }
            wanted = (candidates.len() / 4).max(BATCH);
        }
        best.shrink_to_fit();
        Ok(best)
    }
}

/// Does `work`, which costs about `pairs` pairs, for each of `inputs` on the run's threads.
fn each<I: Sync, T: Send>(
    run: &Run,
    stage: &str,
    inputs: &[I],
    pairs: usize,
    work: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let round = (PAIRS_A_ROUND / pairs.max(1)).max(4) * rayon::current_num_threads();
    let mut results = Vec::with_capacity(inputs.len());
    for part in inputs.chunks(round) {
        run.progress(stage, results.len() as f64 / inputs.len() as f64)?;
        let done = part
            .par_iter()
            .map(|input| run.check().and_then(|()| work(input)));
        results.extend(done.collect::<Result<Vec<T>>>()?);
    }
    Ok(results)
}
