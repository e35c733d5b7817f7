//! Nearest neighbours, from lower bounds and few solved pairs.

use wasserbed_io::quote;

use super::approximate::{Index, Lists};
use super::around::{REACHES, around};
use super::query::Probe;
use super::race::Race;
use super::screen::Screen;
use super::{Neighbor, Query, each};
use crate::base::memory;
use crate::base::run::Run;
use crate::{Error, Ground, Model, Observer, Result};

/// Queries that share one pass over an index.
const QUERIES_AT_ONCE: usize = 96;
/// About what a query on a map costs, in pairs.
const PAIRS_ON_A_MAP: usize = 128;

/// Searches one model, and owns what that needs worked out beforehand. Keep one for many queries.
#[derive(Debug)]
pub struct Searcher<'m> {
    pub(super) model: &'m Model,
    screen: Screen,
    lists: Option<std::sync::Arc<Lists>>,
    /// Whether each row may be an answer; all may if `None`.
    allowed: Option<Vec<bool>>,
}

impl Model {
    /// Prepares to answer many queries.
    pub fn searcher(&self) -> Searcher<'_> {
        Searcher {
            model: self,
            screen: Screen::new(self),
            lists: None,
            allowed: None,
        }
    }
}

impl<'m> Searcher<'m> {
    /// Lets only these items be answers. Returns the labels that the model lacks, which are passed
    /// over, and fails if it lacks them all. With two kinds, an id stands for its item of each.
    pub fn among<'a>(&mut self, items: &'a [impl AsRef<str>]) -> Result<Vec<&'a str>> {
        let unknown = self.narrow(items, true);
        match unknown.first().filter(|_| unknown.len() == items.len()) {
            Some(first) => {
                let problem = format!(
                    "names no item of the model; it begins with {}",
                    quote(first)
                );
                Err(Error::option("among", problem))
            }
            None => Ok(unknown),
        }
    }

    /// Keeps these items from being answers. Returns the labels that the model lacks.
    pub fn exclude<'a>(&mut self, items: &'a [impl AsRef<str>]) -> Vec<&'a str> {
        self.narrow(items, false)
    }

    fn narrow<'a>(&mut self, items: &'a [impl AsRef<str>], keep: bool) -> Vec<&'a str> {
        let (mut is_listed, mut unknown) = (vec![false; self.model.len()], Vec::new());
        for item in items.iter().map(AsRef::as_ref) {
            match &self.model.rows_named(item)[..] {
                [] => unknown.push(item),
                rows => rows.iter().for_each(|&row| is_listed[row] = true),
            }
        }
        let allowed = self
            .allowed
            .get_or_insert_with(|| vec![true; is_listed.len()]);
        (allowed.iter_mut().zip(is_listed)).for_each(|(allowed, is)| *allowed &= is == keep);
        unknown
    }

    /// Finds neighbours through an index of this model, which may miss a few.
    pub fn approximate(&mut self, index: &Index) -> Result<()> {
        if !std::ptr::eq(index.model.points(), self.model.points()) {
            return Err(Error::option("index", "was made for another model"));
        }
        self.lists.clone_from(&index.lists);
        Ok(())
    }

    /// Whether an exact search visits only the items around the query.
    pub(super) fn is_sublinear(&self) -> bool {
        self.model.is_map() && self.model.geometry().ground == Ground::Euclidean
    }

    /// See [`Model::neighbor_table`].
    pub fn neighbor_table(
        &self,
        queries: Option<&[Query]>,
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'m>>>> {
        let probes = self.model.probes(queries)?;
        self.require_memory(probes.len(), n)?;
        Run::start(threads, observer, |run| {
            self.each_nearest(run, "searching", &probes, n, |near| near)
        })
    }

    /// What `digest` makes of the `n` nearest to each probe, on the run's threads.
    pub(super) fn each_nearest<T: Send>(
        &self,
        run: &Run,
        stage: &str,
        probes: &[Probe],
        n: usize,
        digest: impl Fn(Vec<Neighbor<'m>>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let Some(lists) = self.lists_for(n) else {
            let pairs = match self.is_sublinear() {
                true => PAIRS_ON_A_MAP.saturating_add(n),
                false => self.model.len(),
            };
            let exact = |&probe: &Probe| self.nearest_of(probe, n, |_| true).map(&digest);
            return each(run, stage, probes, pairs, exact);
        };
        let blocks = Vec::from_iter(probes.chunks(QUERIES_AT_ONCE));
        let answers = each(
            run,
            stage,
            &blocks,
            QUERIES_AT_ONCE * lists.length(n),
            |block| {
                Ok(Vec::from_iter(
                    lists.answer(self, block, n)?.into_iter().map(&digest),
                ))
            },
        )?;
        Ok(answers.into_iter().flatten().collect())
    }

    fn lists_for(&self, n: usize) -> Option<&Lists> {
        (self.lists.as_deref()).filter(|lists| lists.length(n) < self.model.len() / 2)
    }

    pub(super) fn require_memory(&self, queries: usize, n: usize) -> Result<()> {
        let bytes = queries as f64 * (n.min(self.model.len()) * size_of::<Neighbor>()) as f64;
        memory::require(bytes, "the table of neighbours", "ask for fewer".into())
    }

    /// See [`Model::neighbors`].
    pub fn neighbors<'q>(
        &self,
        query: impl Into<Query<'q>>,
        n: usize,
    ) -> Result<Vec<Neighbor<'m>>> {
        self.nearest(query.into().resolve(self.model)?, n)
    }

    pub(super) fn nearest(&self, probe: Probe, n: usize) -> Result<Vec<Neighbor<'m>>> {
        match self.lists_for(n) {
            Some(lists) => Ok(lists.answer(self, &[probe], n)?.concat()),
            None => self.nearest_of(probe, n, |_| true),
        }
    }

    fn may_answer(&self, probe: Probe, row: u32) -> bool {
        !matches!(probe, Probe::Row(own) if own == row)
            && (self.allowed.as_ref()).is_none_or(|allowed| allowed[row as usize])
    }

    /// The nearest on a short list, unless too few of it may be answers.
    pub(super) fn nearest_listed(
        &self,
        probe: Probe,
        n: usize,
        mut rows: Vec<u32>,
    ) -> Result<Vec<Neighbor<'m>>> {
        let least = n.max(rows.len() / 2);
        rows.retain(|&row| self.may_answer(probe, row));
        if rows.len() < least {
            return self.nearest_of(probe, n, |_| true);
        }
        let mut race = Race::new(self.model, probe, n)?;
        race.enter(rows)?;
        Ok(race.finish())
    }

    /// Exactly the nearest of the open rows.
    pub(super) fn nearest_of(
        &self,
        probe: Probe,
        n: usize,
        is_open: impl Fn(u32) -> bool,
    ) -> Result<Vec<Neighbor<'m>>> {
        let (model, cloud) = (self.model, probe.cloud(self.model));
        let mut race = Race::new(model, probe, n)?;
        let is_open = |row: u32| self.may_answer(probe, row) && is_open(row);
        if let Some(grid) = self.is_sublinear().then(|| model.grid()).flatten() {
            for reach in REACHES {
                let (mut near, leaders) = (
                    around(grid, model, cloud.as_chunks().0, reach),
                    race.leaders(),
                );
                near.met
                    .retain(|(row, _)| is_open(*row) && !leaders.contains(row));
                race.enter_at(near.met, true)?;
                if !race.admits(near.others) {
                    return Ok(race.finish());
                }
            }
        }
        let leaders = race.leaders();
        let rows = (0..model.len() as u32).filter(|row| is_open(*row) && !leaders.contains(row));
        match self.screen.lower_bounds(model, cloud)? {
            Some(bounds) => {
                race.enter_at(rows.map(|row| (row, bounds[row as usize])).collect(), true)?
            }
            None => race.enter(rows.collect())?,
        }
        Ok(race.finish())
    }
}
