//! Which of a page's items have a distance, as a table that the page only looks up.

use std::collections::HashMap;

use wasserbed_plot::Paths;

use crate::Model;
use crate::model::are_several;

/// For these rows of the model. `None` if their clouds give every distance.
pub(super) fn of(model: &Model, rows: &[usize]) -> Option<Paths> {
    let components = model.components()?;
    let components = Vec::from_iter(rows.iter().map(|&row| components[row]));
    let is_source = |item: usize| model.is_source(rows[item] as u32);
    // In a directed model, a component's sources are one group, and its targets another.
    let group = |item: usize, role| 2 * components[item] + u32::from(is_source(item) == Some(role));
    let items = HashMap::<usize, u32>::from_iter(rows.iter().copied().zip(0..));
    let twin = |&row: &usize| model.twin(row).and_then(|twin| items.get(&twin).copied());
    let is_partial = model.has_one_way_paths() && are_several(&components);
    Some(Paths {
        groups: (0..rows.len()).map(|item| group(item, true)).collect(),
        joined_groups: (0..rows.len()).map(|item| group(item, false)).collect(),
        twins: rows.iter().map(twin).collect(),
        roles: is_partial.then(|| (0..rows.len()).filter_map(is_source).collect()),
    })
}
