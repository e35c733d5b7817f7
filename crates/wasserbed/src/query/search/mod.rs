//! Nearest neighbours, and distances in bulk.

mod approximate;
mod around;
mod features;
mod listed;
mod query;
mod race;
mod recommend;
mod screen;
mod searcher;

use rayon::prelude::*;
use serde::Serialize;

pub use approximate::Index;
pub use features::FeatureMap;
use query::Probe;
pub use query::Query;
pub use searcher::Searcher;

use crate::base::memory;
use crate::base::run::Run;
use crate::{Model, Observer, Result};

/// Candidates that are solved between two looks at the bounds.
const BATCH: usize = 16;
/// About how many pairs a thread handles between two reports of progress.
const PAIRS_A_ROUND: usize = 1 << 18;

/// An item near a query.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
        self.searcher().neighbors(query, n)
    }

    /// [`Self::neighbors`] of each query, or of every item if `queries` is `None`.
    pub fn neighbor_table(
        &self,
        queries: Option<&[Query]>,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'_>>>> {
        (self.searcher()).neighbor_table(queries, n, threads, observer)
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
        let parts: Result<Vec<_>> = Run::start(threads, &mut (), |_| {
            rows.par_chunks(64 * BATCH).map(part).collect()
        });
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
            "name fewer items".into(),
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

    fn rows(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    fn probes<'q>(&self, queries: Option<&[Query<'q>]>) -> Result<Vec<Probe<'q>>> {
        match queries {
            Some(queries) => queries.iter().map(|query| query.resolve(self)).collect(),
            None => Ok(self.rows().into_iter().map(Probe::Row).collect()),
        }
    }
}

/// Does `work`, which costs about `pairs` pairs, for each of `inputs` on the run's threads.
pub(crate) fn each<I: Sync, T: Send>(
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
