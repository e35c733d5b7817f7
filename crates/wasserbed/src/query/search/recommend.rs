//! The nearest items that an item is not linked to yet.

use super::query::Resolved;
use super::searcher::Searcher;
use super::top_n::Neighbor;
use crate::base::error::{option, word};
use crate::query::parallel::par_map;
use crate::{Error, Observer, Result, Run};

impl<'m> Searcher<'m> {
    /// See [`Model::recommend`](crate::Model::recommend).
    pub fn recommend(&self, item: &str, n: usize) -> Result<Vec<Neighbor<'m>>> {
        let (model, labels) = (self.model, self.model.labels());
        let Some(links) = model.links()? else {
            let cause = "the model has no record of which items are linked, so it cannot tell what is new to one";
            let remedy = "train a graph with {}, or list neighbors with {}";
            return Err(
                Error::data(cause).advise(remedy, [word("fit", "links"), option("exclude")])
            );
        };
        let row = model.index_or_id(item)?;
        let mut allowed = match model.kinds() {
            Some(kinds) => {
                let own = kinds.is_first(&labels[row]);
                Vec::from_iter(labels.iter().map(|label| kinds.is_first(label) != own))
            }
            None => vec![true; model.len()],
        };
        let linked = links.known(row).map(|other| other as usize);
        (linked.chain(model.twin(row))).for_each(|other| allowed[other] = false);
        let query = Resolved::Row(row as u32);
        self.exact(query, n, |other| allowed[other as usize])
    }

    /// [`Self::recommend`] for each of `items`, on `threads` threads or on all cores.
    pub fn recommend_table(
        &self,
        items: &[String],
        n: usize,
        threads: Option<usize>,
        observer: &mut dyn Observer,
    ) -> Result<Vec<Vec<Neighbor<'m>>>> {
        self.model.links()?;
        // An unknown item must not wait for the search of all before it.
        (items.iter()).try_for_each(|item| self.model.index_or_id(item).map(drop))?;
        self.require_memory(items.len(), n)?;
        let search = |item: &String| self.recommend(item, n);
        Run::start(threads, observer, |run| {
            par_map(run, "searching", items, self.model.len(), search)
        })
    }
}
