//! The places of an item in the plane: the single-linkage clusters of its points.

use crate::Model;
use crate::model::grid::{self, squared_distance};

/// On a map, the usual distance from a site to its fifth nearest. The cost there is 0.99, so sites
/// hardly interact.
pub(crate) const GAP: f32 = 10.0;

/// The longest step within one place: a thirtieth of the model's width.
pub(crate) fn place_step(model: &Model) -> f32 {
    1.0 / 30.0 * grid::width(model.points().as_chunks().0)
}

/// The longest step within one meaning. Even on a small map, it reaches from one site to the next.
pub(crate) fn meaning_step(model: &Model) -> f32 {
    place_step(model).max(if model.is_map() { 2.4 * GAP } else { 0.0 })
}

/// 1 / Σ share² over the places of an item's points.
pub(crate) fn effective_count(places: &[Vec<usize>]) -> f64 {
    let sizes = places.iter().map(|place| place.len() as f64);
    sizes.clone().sum::<f64>().powi(2) / sizes.map(|size| size * size).sum::<f64>()
}

/// The groups of a row's points that steps of at most `step` join, each sorted, and the largest first.
pub(crate) fn single_linkage(model: &Model, row: usize, step: f32) -> Vec<Vec<usize>> {
    let points = model.cloud(row).as_chunks().0;
    let is_near = |a: usize, b: usize| squared_distance(points[a], points[b]) <= step * step;
    let (mut left, mut groups) = (Vec::from_iter((0..points.len()).rev()), Vec::new());
    while let Some(first) = left.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(&member) = group.get(visited) {
            group.extend(left.extract_if(.., |other| is_near(member, *other)));
            visited += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}
