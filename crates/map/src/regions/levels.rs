//! Groups the finest regions into coarser ones.

use std::cmp::Reverse;

use ndarray::Array1;

use super::cells::{Cells, likeness};

/// Up to this many regions make one level.
const ONE_LEVEL: usize = 24;
/// More are clustered into √items / 4 groups, within these bounds, and a group into [`PARTS`].
const COARSEST: [usize; 2] = [12, 40];
const PARTS: usize = 8;
/// A region with less [`likeness`] to the rest of its group leaves it, or it would be under their name.
const LEAST_LIKENESS: f32 = 0.18;
/// Those that leave are clustered again, this many to a group.
const LEFT_A_GROUP: usize = 3;

/// The cells of each of some finest regions.
type Sets = Vec<Vec<usize>>;

/// Each region's parent, by level and then from the largest, and each cell's finest region. Unless a
/// region `may_leave`, it stays in the cluster that it falls in.
pub(super) fn nest(
    cells: &Cells,
    sets: Sets,
    items: usize,
    may_leave: bool,
) -> (Vec<Option<u16>>, Vec<Option<u16>>) {
    let (mut parents, mut of_cells) = (Vec::new(), vec![None; cells.all().len()]);
    let mut count = match sets.len() {
        ..=ONE_LEVEL => ONE_LEVEL,
        _ => (items.isqrt() / 4).clamp(COARSEST[0], COARSEST[1]),
    };
    let mut open = vec![(sets, None)];
    while !open.is_empty() {
        let mut level = Vec::new();
        for (sets, parent) in open.drain(..).filter(|it| it.0.len() > 1) {
            let whole = may_leave.then(|| cells.mean(&sets.concat()));
            let groups = groups(cells, &sets, count, whole.as_ref());
            level.extend(groups.into_iter().map(|group| (group, parent)));
        }
        level.sort_by_cached_key(|it| Reverse(cells.count(&it.0.concat())));
        for (group, parent) in level {
            let id = Some(parents.len() as u16);
            parents.push(parent);
            group.iter().flatten().for_each(|&cell| of_cells[cell] = id);
            open.push((group, id));
        }
        count = PARTS;
    }
    (parents, of_cells)
}

/// Ward's `count` clusters of `sets`, and more for those that are unlike theirs as seen from any `whole`.
fn groups(
    cells: &Cells,
    sets: &[Vec<usize>],
    count: usize,
    whole: Option<&Array1<f32>>,
) -> Vec<Sets> {
    if !(2..sets.len()).contains(&count) {
        return sets.iter().map(|set| vec![set.clone()]).collect();
    }
    let (mut kept, mut left) = (Vec::new(), Vec::new());
    for cluster in cells.tree(sets).clusters(count) {
        let cluster = Vec::from_iter(cluster.into_iter().map(|set| sets[set].clone()));
        let all = cluster.concat();
        let is_like = |set: &Vec<usize>| {
            let others = Vec::from_iter(all.iter().copied().filter(|cell| !set.contains(cell)));
            let is_like =
                |whole| likeness(&cells.mean(set), &cells.mean(&others), whole) >= LEAST_LIKENESS;
            others.is_empty() || whole.is_none_or(is_like)
        };
        let (like, unlike): (Sets, Sets) = cluster.into_iter().partition(is_like);
        kept.extend((!like.is_empty()).then_some(like));
        left.extend(unlike);
    }
    let again = if kept.is_empty() {
        0
    } else {
        left.len() / LEFT_A_GROUP
    };
    kept.extend(groups(cells, &left, again, whole));
    kept
}
