//! Nearest neighbours, from lower bounds and few solved pairs.

use std::sync::Arc;

use wasserbed_io::quote;

use super::query::{Query, Resolved};
use super::shortlists::Shortlists;
use super::top_n::{Neighbor, TopN};
use super::{chamfer, grid_bounds};
use crate::base::memory;
use crate::query::parallel::par_map;
use crate::{Error, Ground, Model, Observer, Result, Run, warn_about};

/// Queries that share one pass over an index.
const QUERIES_AT_ONCE: usize = 96;
/// About what a query on a map costs, in pairs.
const PAIRS_ON_A_MAP: usize = 128;

/// Searches one model, perhaps through an index, or among only some of its items.
#[derive(Debug)]
pub struct Searcher<'m> {
    pub(super) model: &'m Model,
    pub(super) lists: Option<Arc<Shortlists>>,
    /// Whether each row may be an answer; all may if this is empty.
    allowed: Vec<bool>,
}

impl<'m> Searcher<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self {
            model,
            lists: None,
            allowed: Vec::new(),
        }
    }

    /// Lets only these items be answers. Returns the labels that the model lacks, and fails if it
    /// lacks them all. With two kinds, an id stands for its item of each.
    pub fn among<'a>(&mut self, items: &'a [impl AsRef<str>]) -> Result<Vec<&'a str>> {
        let unknown = self.restrict(items, true);
        if !items.is_empty() && unknown.len() == items.len() {
            let first = quote(unknown[0]);
            let problem = format!("names no item of the model; it begins with {first}");
            return Err(Error::option("among", problem));
        }
        Ok(unknown)
    }

    /// Keeps these items from being answers. Returns the labels that the model lacks.
    pub fn exclude<'a>(&mut self, items: &'a [impl AsRef<str>]) -> Vec<&'a str> {
        self.restrict(items, false)
    }

    fn restrict<'a>(&mut self, items: &'a [impl AsRef<str>], keep: bool) -> Vec<&'a str> {
        let (mut is_listed, mut unknown) = (vec![false; self.model.len()], Vec::new());
        for item in items.iter().map(AsRef::as_ref) {
            match &self.model.rows_named(item)[..] {
                [] => unknown.push(item),
                rows => rows.iter().for_each(|&row| is_listed[row] = true),
            }
        }
        self.allowed.resize(is_listed.len(), true);
        for (allowed, is_listed) in self.allowed.iter_mut().zip(is_listed) {
            *allowed &= is_listed == keep;
        }
        unknown
    }

    /// See [`Model::neighbors`].
    pub fn neighbors<'q>(
        &self,
        query: impl Into<Query<'q>>,
        n: usize,
    ) -> Result<Vec<Neighbor<'m>>> {
        let query = query.into();
        if let Query::Item(label) = query {
            self.model.placed_index(label)?;
        }
        let query = Resolved::new(self.model, query)?;
        match self.lists_for(n) {
            Some(lists) => Ok(self.shortlisted(lists, &[query], n)?.concat()),
            None => self.exact(query, n, |_| true),
        }
    }

    /// See [`Model::neighbor_table`].
    pub fn neighbor_table(
        &self,
        queries: Option<&[Query]>,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'m>>>> {
        let queries = Resolved::all(self.model, queries)?;
        self.require_memory(queries.len(), n)?;
        let unplaced = queries
            .iter()
            .filter_map(|query| query.unplaced(self.model));
        let what = "unplaced items, which have no neighbours";
        warn_about(observer, what, &Vec::from_iter(unplaced));
        Run::start(threads, observer, |run| {
            let table = self.map_nearest(run, "searching", &queries, n, |near| near)?;
            let lone = table.iter().filter(|near| near.is_empty()).count();
            if lone > 0 && self.model.components().is_some() {
                run.note(format!(
                    "items from which no path leads to an answer: {lone}"
                ));
            }
            Ok(table)
        })
    }

    /// `map` of the `n` nearest to each query, on the run's threads.
    pub(super) fn map_nearest<T: Send>(
        &self,
        run: &Run,
        stage: &str,
        queries: &[Resolved],
        n: usize,
        map: impl Fn(Vec<Neighbor<'m>>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let Some(lists) = self.lists_for(n) else {
            let pairs = match uses_grid(self.model) {
                true => PAIRS_ON_A_MAP.saturating_add(n),
                false => self.model.len(),
            };
            let exact = |&query: &Resolved| self.exact(query, n, |_| true).map(&map);
            return par_map(run, stage, queries, pairs, exact);
        };
        let blocks = Vec::from_iter(queries.chunks(QUERIES_AT_ONCE));
        let pairs = QUERIES_AT_ONCE * lists.length(n);
        let answers = par_map(run, stage, &blocks, pairs, |block| {
            let found = self.shortlisted(lists, block, n)?;
            Ok(Vec::from_iter(found.into_iter().map(&map)))
        })?;
        Ok(answers.into_iter().flatten().collect())
    }

    fn lists_for(&self, n: usize) -> Option<&Shortlists> {
        (self.lists.as_deref()).filter(|lists| lists.length(n) < self.model.len() / 2)
    }

    pub(super) fn require_memory(&self, queries: usize, n: usize) -> Result<()> {
        let bytes = queries as f64 * (n.min(self.model.len()) * size_of::<Neighbor>()) as f64;
        memory::require(bytes, "the table of neighbours", "ask for fewer".into())
    }

    /// Whether a row may be an answer to `query`.
    pub(super) fn answers(&self, query: Resolved) -> Result<impl Fn(u32) -> bool> {
        let paths = query.paths(self.model)?;
        Ok(move |row: u32| {
            !matches!(query, Resolved::Row(own) if own == row)
                && self.allowed.get(row as usize) != Some(&false)
                && self.model.is_placed(row as usize)
                && paths.joins(row)
        })
    }

    /// The nearest on each query's shortlist, or exactly the nearest if too few of it may be answers.
    pub(super) fn shortlisted(
        &self,
        lists: &Shortlists,
        queries: &[Resolved],
        n: usize,
    ) -> Result<Vec<Vec<Neighbor<'m>>>> {
        let answer = |(&query, mut rows): (&Resolved, Vec<u32>)| {
            let (least, may_answer) = (n.max(rows.len() / 2), self.answers(query)?);
            rows.retain(|&row| may_answer(row));
            if rows.len() < least {
                return self.exact(query, n, |_| true);
            }
            let mut top = TopN::new(self.model, query, n, &may_answer)?;
            (rows.iter_mut()).for_each(|row| *row = self.model.copies().first(*row));
            rows.sort_unstable();
            rows.dedup();
            top.add(rows)?;
            Ok(top.finish())
        };
        let clouds = Vec::from_iter(queries.iter().map(|query| query.cloud(self.model)));
        let rows = lists.candidates(&clouds, n)?;
        queries.iter().zip(rows).map(answer).collect()
    }

    /// Exactly the nearest of the rows that pass `filter`.
    pub(super) fn exact(
        &self,
        query: Resolved,
        n: usize,
        filter: impl Fn(u32) -> bool,
    ) -> Result<Vec<Neighbor<'m>>> {
        let (model, cloud) = (self.model, query.cloud(self.model));
        let answers = self.answers(query)?;
        let may_answer = |row: u32| answers(row) && filter(row);
        let mut top = TopN::new(model, query, n, &may_answer)?;
        if query.unplaced(model).is_some() {
            return Ok(Vec::new());
        }
        if let Some(grid) = uses_grid(model).then(|| model.grid()).flatten() {
            let (points, p) = (cloud.as_chunks().0, model.geometry().p as f32);
            for radius in grid_bounds::RADII {
                let (mut near, others) = grid_bounds::within(grid, points, p, radius);
                let lacks = top.lacks();
                near.retain(|&(row, bound)| top.admits(bound) && lacks(row));
                top.add_bounded(near, true)?;
                if !top.admits(others) {
                    return Ok(top.finish());
                }
            }
        }
        let lacks = top.lacks();
        let rows = model.copies().distinct().filter(|&row| lacks(row));
        match chamfer::lower_bounds(model, cloud)? {
            Some(bounds) => {
                top.add_bounded(rows.map(|row| (row, bounds[row as usize])).collect(), true)?
            }
            None => top.add(rows.collect())?,
        }
        Ok(top.finish())
    }
}

/// Whether an exact search visits only the items around the query.
pub(super) fn uses_grid(model: &Model) -> bool {
    let geometry = model.geometry();
    geometry.bounded && geometry.dim == 2 && geometry.ground == Ground::Euclidean
}
