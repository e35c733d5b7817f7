//! The nearest items that an item is not linked to yet.

use super::query::Probe;
use super::{Neighbor, Searcher, each};
use crate::base::error::{option, word};
use crate::base::run::Run;
use crate::model::Lists;
use crate::{Error, Model, Observer, Result};

impl Model {
    /// The `n` nearest items that `item` had no link to in training, nearest first. If the model has
    /// two [kinds](Self::kinds) of item, they are of the other kind, and an id will do for `item`.
    pub fn recommend(&self, item: &str, n: usize) -> Result<Vec<Neighbor<'_>>> {
        self.searcher().recommend(item, n)
    }
}

impl<'m> Searcher<'m> {
    /// See [`Model::recommend`].
    pub fn recommend(&self, item: &str, n: usize) -> Result<Vec<Neighbor<'m>>> {
        self.unlinked(self.links()?, self.model.index_or_id(item)?, n)
    }

    /// [`Self::recommend`] for each of `items`, on `threads` threads or on all cores.
    pub fn recommend_table(
        &self,
        items: &[impl AsRef<str>],
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'m>>>> {
        let (model, links) = (self.model, self.links()?);
        let rows = items.iter().map(|item| model.index_or_id(item.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        self.require_memory(rows.len(), n)?;
        Run::start(threads, observer, |run| {
            each(run, "searching", &rows, model.len(), |&row| {
                self.unlinked(links, row, n)
            })
        })
    }

    fn links(&self) -> Result<&'m Lists> {
        self.model.links.as_deref().ok_or_else(|| {
            let cause = "the model has no record of which items are linked, so it cannot tell what is new to one";
            Error::data(cause).advise("train a graph with {}, or list neighbors with {}", [word("fit", "links"), option("exclude")])
        })
    }

    fn unlinked(&self, links: &Lists, row: usize, n: usize) -> Result<Vec<Neighbor<'m>>> {
        let (model, labels) = (self.model, self.model.labels());
        let mut is_open = match model.kinds() {
            Some(kinds) => {
                let own = kinds.is_first(&labels[row]);
                Vec::from_iter(labels.iter().map(|label| kinds.is_first(label) != own))
            }
            None => vec![true; model.len()],
        };
        let closed = links.get(row).iter().map(|&other| other as usize);
        (closed.chain(model.twin(row))).for_each(|other| is_open[other] = false);
        self.nearest_of(Probe::Row(row as u32), n, |other| is_open[other as usize])
    }
}
