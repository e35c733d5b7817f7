//! Approximate search, for models in which an exact one has to visit every item.

use std::iter::zip;
use std::sync::Arc;

use rand::seq::index::sample;

use super::query::Resolved;
use super::searcher::{Searcher, uses_grid};
use super::shortlists::Shortlists;
use crate::base::error::option;
use crate::base::{memory, random};
use crate::query::parallel::par_map;
use crate::{Error, Model, Observer, Remedy, Result, Run};

/// Up to this many items, a shortlist is hardly shorter than the model.
const FEW_ITEMS: usize = 2048;
/// Shortlists grow by `GROWTH` until they reach `RECALL` on `SAMPLED` items.
const GROWTH: usize = 3;
const RECALL: f64 = 0.95;
const SAMPLED: usize = 32;

/// Makes the searches of one model several times faster, and lets them miss a few neighbours. The
/// distances that they give are still exact. A clone shares it.
#[derive(Clone, Debug)]
pub struct Index {
    model: Model,
    /// `None` where exact search is as fast.
    lists: Option<Arc<Shortlists>>,
}

impl Index {
    /// Making an index takes about as long as this many exact searches.
    pub const WORTH_QUERIES: usize = 100;

    pub(super) fn new(
        model: &Model,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let (model, mut lists) = (model.clone(), None);
        if model.len() > FEW_ITEMS && !uses_grid(&model) {
            let bytes = 2.5 * size_of_val(model.points()) as f64;
            let remedy = Remedy::new("leave out {}", [option("approximate")]);
            memory::require(bytes, "the index", remedy)?;
            lists = Run::start(threads, observer, |run| calibrate(&model, run))?.map(Arc::new);
        }
        Ok(Self { model, lists })
    }
}

impl Searcher<'_> {
    /// Finds neighbours through an index of this model, which may miss a few.
    pub fn approximate(&mut self, index: &Index) -> Result<()> {
        if !std::ptr::eq(index.model.points(), self.model.points()) {
            return Err(Error::option("index", "was made for another model"));
        }
        self.lists.clone_from(&index.lists);
        Ok(())
    }
}

/// Shortlists that reach [`RECALL`], unless they would hold a quarter of the model.
fn calibrate(model: &Model, run: &Run) -> Result<Option<Shortlists>> {
    let mut lists = Shortlists::new(model, run)?;
    let random = &mut random::stream(0, "recall", [0, 0]);
    let rows = sample(random, model.len(), SAMPLED);
    let queries = Vec::from_iter(rows.iter().map(|row| Resolved::Row(row as u32)));
    let (searcher, n) = (Searcher::new(model), Model::NEIGHBORS);
    let exact = |&query: &Resolved| searcher.exact(query, n, |_| true);
    let truths = par_map(run, "trying the index", &queries, model.len(), exact)?;
    while 4 * lists.length(n) < model.len() {
        let mut hits = 0;
        // An item that ties with the last true neighbour counts as a hit.
        for (found, truth) in zip(searcher.shortlisted(&lists, &queries, n)?, &truths) {
            let radius = truth.last().map_or(0.0, |last| last.distance);
            hits += found.partition_point(|near| near.distance <= radius);
        }
        let recall = hits as f64 / truths.iter().map(Vec::len).sum::<usize>().max(1) as f64;
        if recall >= RECALL {
            let percent = 100.0 * recall;
            run.note(format!(
                "the index finds {percent:.0}% of the {n} nearest, for {SAMPLED} items at random"
            ));
            return Ok(Some(lists));
        }
        lists.grow(GROWTH);
    }
    run.note("an index would miss too many of this model's neighbours, so search is exact");
    Ok(None)
}
