//! How unlike the items of a map another is, in the source space.

use wasserbed_map::Item;

use super::search;
use crate::Result;
use crate::input::vectors::Index;
use crate::train::Setup;

/// New items are compared with about this many of the map's own.
const SAMPLE: usize = 1000;
/// The false discovery rate of [`outliers`].
const FALSE_SHARE: f32 = 0.05;

/// For each of `items`, the share of the map's own that are less isolated. Those are the `known` rows
/// of `index` if items are being added, and otherwise the first `known` of `items`.
pub(crate) fn novelty(
    items: &[Item],
    index: &Index,
    known: usize,
    setup: &Setup,
) -> Result<Vec<f32>> {
    let sample = (0..known).step_by(known.div_ceil(SAMPLE));
    let own = match setup.base {
        Some(_) => &search::items(index, sample, f32::INFINITY, setup.run)?,
        None => &items[..known],
    };
    let mut usual = Vec::from_iter(own.iter().map(|item| item.neighbors.isolation()));
    usual.retain(|isolation| isolation.is_finite());
    usual.sort_unstable_by(f32::total_cmp);
    // One of n ordinary items beats n others by chance. It rarely does so by the range of their top ten.
    let tail = &usual[usual.len().saturating_sub(10)..];
    let limit = tail.last().map_or(0.0, |most| 2.0 * most - tail[0]);
    usual.push(limit);
    let below = |item: &Item| usual.partition_point(|&other| other < item.neighbors.isolation());
    Ok(items
        .iter()
        .map(|item| below(item) as f32 / usual.len() as f32)
        .collect())
}

/// Of `(row, novelty)`, the rows that are too high for chance, the highest first. An ordinary item's
/// 1 − novelty is a p-value, and the rule is Benjamini and Hochberg's.
pub(super) fn outliers(mut rows: Vec<(u32, f32)>) -> Vec<u32> {
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let passes =
        |&count: &usize| 1.0 - rows[count - 1].1 <= FALSE_SHARE * count as f32 / rows.len() as f32;
    let count = (1..=rows.len()).rfind(passes).unwrap_or(0);
    rows[..count].iter().map(|row| row.0).collect()
}
