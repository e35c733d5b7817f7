//! The links that a model of a graph or of pairs keeps.

use crate::input::graph::{Adjacency, Network, Source};
use crate::model::{Fit, KeptLinks, Lists, SourceData};
use crate::{Model, Result};

/// The links and listed non-links of `source` among the rows of `model`, and those that `base` keeps,
/// beside the condensation that `model` has.
pub(in crate::task) fn kept_links(
    model: &Model,
    source: Source,
    fit: Fit,
    base: Option<&Model>,
) -> Result<Option<SourceData>> {
    let old = base.map(Model::links).transpose()?.flatten();
    let has_links = matches!(source, Source::Graph(_)) || fit == Fit::Links;
    // Without the old links, the new ones alone would pass for all.
    if old.is_none() && (base.is_some() || !has_links) {
        return Ok(None);
    }
    // The rows of a table of distances are no links.
    let new = has_links.then(|| Network::new(source, model.len(), &source.rows_in(model)));
    let old_rows = base.map_or(0, Model::len);
    let joined = |new: Option<&Adjacency>, old: Option<&Lists>| {
        Lists::from_iter((0..model.len()).map(|row| {
            let new = new.map_or(&[][..], |new| new.neighbors(row as u32));
            let old = (old.filter(|_| row < old_rows)).map_or(&[][..], |old| old.get(row));
            let mut rows = [new, old].concat();
            rows.sort_unstable();
            rows.dedup();
            rows
        }))
    };
    let new_non_links = (new.as_ref().map(|new| &new.non_links)).filter(|it| it.arc_count() > 0);
    let old_non_links = old.and_then(|old| old.non_links.as_ref());
    let links = KeptLinks {
        links: joined(
            new.as_ref().map(|new| &new.links),
            old.map(|old| &old.links),
        ),
        non_links: (new_non_links.is_some() || old_non_links.is_some())
            .then(|| joined(new_non_links, old_non_links)),
        is_mixed: old.is_some_and(|old| old.is_mixed),
    };
    Ok(Some(SourceData {
        links: Some(links),
        condensation: model.source()?.condensation.clone(),
        ..SourceData::default()
    }))
}
