//! Cuts a map into sets of cells that are homogeneous, and differ from each other.

use std::ops::Range;

use rayon::prelude::*;
use wasserbed_stats::Watch;

use super::cells::Cells;
use super::ward::Dendrogram;
use super::{Contrast, LEAST_ITEMS};

/// Branches are cut off at once if their margins are within this factor of the best.
const NEAR_BEST: f32 = 0.7;

pub(super) fn sets<E>(
    cells: &Cells,
    contrast: &dyn Contrast,
    watch: Watch<E>,
) -> Result<Vec<Vec<usize>>, E> {
    let tree = cells.tree(&Vec::from_iter(
        cells.all().into_iter().map(|cell| vec![cell]),
    ));
    let (mut open, mut sets) = (vec![tree.order.clone()], Vec::new());
    while !open.is_empty() {
        watch(1.0 - open.iter().map(Vec::len).sum::<usize>() as f64 / tree.order.len() as f64)?;
        let cut: Vec<_> = open
            .par_iter()
            .map(|set| branches(set, &tree, cells, contrast))
            .collect();
        for (set, branches) in std::mem::take(&mut open).into_iter().zip(cut) {
            let is_left = |at: &usize| !branches.iter().any(|branch| branch.contains(at));
            let rest = Vec::from_iter((0..set.len()).filter(is_left).map(|at| set[at]));
            open.extend(branches.iter().map(|branch| set[branch.clone()].to_vec()));
            match branches.is_empty() {
                true => sets.push(rest),
                false => open.extend((!rest.is_empty()).then_some(rest)),
            }
        }
    }
    sets.retain(|set| cells.count(set) >= LEAST_ITEMS);
    while sets.len() > 1 && join_alike(&mut sets, cells, contrast) {}
    Ok(sets)
}

/// The disjoint ranges of `set`, which is in the tree's order, that differ most from the rest of it.
fn branches(
    set: &[usize],
    tree: &Dendrogram,
    cells: &Cells,
    contrast: &dyn Contrast,
) -> Vec<Range<usize>> {
    let before = |position| set.partition_point(|&cell| tree.spans[cell].start < position);
    let within = |node: usize| before(tree.spans[node].start)..before(tree.spans[node].end);
    let (all, count) = (cells.count(set), |part: &Range<usize>| {
        cells.count(&set[part.clone()])
    });
    let mut parts = Vec::from_iter((0..tree.spans.len()).map(within));
    parts.retain(|part| count(part).min(all - count(part)) >= LEAST_ITEMS);
    parts.sort_by_key(|part| (part.start, part.end));
    parts.dedup();
    let mut ranked = Vec::from_iter(contrast.margins(set, &parts).into_iter().zip(parts));
    ranked.retain(|it| it.0 > 0.0);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    if ranked.is_empty() {
        let halves = tree.merges.iter().map(|halves| halves.map(within));
        let mut halves = halves.filter(|halves| halves.iter().all(|it| count(it) >= LEAST_ITEMS));
        let gap = halves.find(|[a, b]| contrast.has_gap(&set[a.start..b.end], a.len()));
        return gap.into_iter().flatten().collect();
    }
    let mut chosen = Vec::<Range<usize>>::new();
    for (_, part) in ranked
        .iter()
        .take_while(|it| it.0 >= NEAR_BEST * ranked[0].0)
    {
        if chosen
            .iter()
            .all(|it| it.end <= part.start || part.end <= it.start)
        {
            chosen.push(part.clone());
        }
    }
    chosen
}

/// Joins the `sets` that are each other's nearest and do not differ. `false` if there are none.
fn join_alike(sets: &mut Vec<Vec<usize>>, cells: &Cells, contrast: &dyn Contrast) -> bool {
    let (tree, count) = (cells.tree(sets), sets.len());
    for &[a, b] in tree
        .merges
        .iter()
        .filter(|pair| pair.iter().all(|&set| set < count))
    {
        let (both, first) = ([&sets[a][..], &sets[b]].concat(), 0..sets[a].len());
        if contrast.margins(&both, &[first])[0] <= 0.0 {
            (sets[a], sets[b]) = (both, Vec::new());
        }
    }
    sets.retain(|set| !set.is_empty());
    sets.len() < count
}
