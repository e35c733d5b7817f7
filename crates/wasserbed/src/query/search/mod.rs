//! Nearest neighbours, features, and distances in bulk.

mod approximate;
mod chamfer;
mod features;
mod grid_bounds;
mod label_list;
mod query;
mod rank;
mod recommend;
mod searcher;
mod shortlists;
mod top_n;

use rayon::prelude::*;

pub use approximate::Index;
pub use features::FeatureMap;
pub use label_list::read_list;
pub use query::Query;
use query::Resolved;
pub use searcher::Searcher;
pub use top_n::Neighbor;

use super::device::{Device, gpu};
use super::parallel::par_map;
use crate::base::memory;
use crate::{Model, Observer, Result, Run};

impl Model {
    /// How many neighbours are listed unless the user asks for another number.
    pub const NEIGHBORS: usize = 10;

    /// Prepares to answer many queries, or to limit their answers.
    pub fn searcher(&self) -> Searcher<'_> {
        Searcher::new(self)
    }

    /// The `n` items nearest to an item or to a new cloud, nearest first, without the item itself.
    ///
    /// The result is that of a full scan, with ties in row order. An [unplaced](Self::unplaced) item is
    /// never an answer, and as a query it is an error. Nor is one that no path joins to the query an
    /// answer, so there may be fewer than `n`.
    pub fn neighbors<'q>(
        &self,
        query: impl Into<Query<'q>>,
        n: usize,
    ) -> Result<Vec<Neighbor<'_>>> {
        self.searcher().neighbors(query, n)
    }

    /// [`Self::neighbors`] of each query, or of every item if `queries` is `None`. An unplaced item
    /// gets none, and a warning.
    pub fn neighbor_table(
        &self,
        queries: Option<&[Query]>,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'_>>>> {
        Searcher::new(self).neighbor_table(queries, n, threads, observer)
    }

    /// The `n` nearest items that `item` had no link to in training, nearest first. If the model has
    /// two [kinds](Self::kinds) of item, they are of the other kind, and an id will do for `item`.
    pub fn recommend(&self, item: &str, n: usize) -> Result<Vec<Neighbor<'_>>> {
        self.searcher().recommend(item, n)
    }

    /// An index for [`Searcher::approximate`]. A map or a small model needs none, and its searches
    /// stay exact.
    pub fn approximate_index(
        &self,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Index> {
        Index::new(self, threads, observer)
    }

    /// `n` numbers for each item, `[items, n]`, for classifiers and other tools that need vectors.
    ///
    /// They do not depend on the order of a cloud's points. Past the number of items they are 0.
    pub fn features(
        &self,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f32>> {
        let map = self.feature_map(n, threads, observer)?;
        map.apply(None, threads, observer)
    }

    /// The map behind [`Self::features`], which also takes new clouds.
    pub fn feature_map(
        &self,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<FeatureMap> {
        FeatureMap::new(self, n, false, threads, observer)
    }

    /// [`Self::distances`] on a device.
    pub fn distances_on(
        &self,
        pairs: &[(impl AsRef<str>, impl AsRef<str>)],
        device: Device,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f64>> {
        match device {
            Device::Cpu => self.distances(pairs, threads),
            Device::Gpu => {
                let rows = self.pair_rows(pairs)?;
                self.with_fixed_distances(&rows, gpu::distances(self, &rows, threads, observer)?)
            }
        }
    }

    /// The distance from an item or a new cloud to every item, in row order.
    pub fn distances_from<'q>(
        &self,
        query: impl Into<Query<'q>>,
        threads: Option<usize>,
    ) -> Result<Vec<f64>> {
        let query = Resolved::new(self, query.into())?;
        let rows = Vec::from_iter(0..self.len() as u32);
        let paths = query.paths(self)?;
        let part = |rows| query.along(&paths, self, rows);
        let parts: Vec<_> = Run::start(threads, &mut (), |_| {
            rows.par_chunks(1024).map(part).collect()
        })?;
        Ok(parts.concat())
    }

    /// The symmetric matrix of distances between `items`, or between all items if that is `None`.
    pub fn pairwise(
        &self,
        items: Option<&[&str]>,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<f64>> {
        let row = |item: &&str| Ok(self.index(item)? as u32);
        let rows = match items {
            Some(items) => items.iter().map(row).collect::<Result<_>>()?,
            None => Vec::from_iter(0..self.len() as u32),
        };
        let size = rows.len();
        let bytes = 12.0 * (size as f64).powi(2);
        memory::require(bytes, "the matrix of distances", "name fewer items".into())?;
        let triangle = Run::start(threads, observer, |run| {
            par_map(run, "measuring", &Vec::from_iter(0..size), size, |&at| {
                let query = Resolved::Row(rows[at]);
                query.along(&query.paths(self)?, self, &rows[..=at])
            })
        })?;
        let entry = |at: usize| triangle[(at / size).max(at % size)][(at / size).min(at % size)];
        Ok((0..size * size).map(entry).collect())
    }
}
