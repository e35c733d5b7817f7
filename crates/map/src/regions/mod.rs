//! Regions: the parts of a map whose items differ from the others in the source.
//!
//! 1. k-means cuts the plane into small cells, and Ward's clustering joins those into a tree.
//! 2. Branches that differ from the rest of their set by more than chance are cut off, until each set is
//!    homogeneous. `vectors.rs` and `edges.rs` have the tests.
//! 3. Those sets are the finest regions. A second tree, over them, gives the coarser levels.

mod edges;
mod vectors;
mod ward;

use std::cmp::Reverse;
use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use wasserbed_stats::{NeighborIndex, Watch, k_means};

use crate::Point;
use ward::Dendrogram;

/// A cell has this many items, or down to a third as many so that there are [`FEW_CELLS`].
const CELL: usize = 12;
const FEW_CELLS: usize = 64;
/// The cells are fitted to this many items, and more vectors would add little but time.
pub const SAMPLE: usize = 20_000;
const LEAST_ITEMS: usize = 8;
/// In the trees, the positions have this share of the source's variance, so that regions hold together.
const POSITION_WEIGHT: f32 = 0.3;
/// Branches are cut off at once if their margins are within this factor of the best.
const NEAR_BEST: f32 = 0.7;
/// Up to this many regions make one level.
const ONE_LEVEL: usize = 24;
/// Of more, level 0 has √items / 4 within these bounds, and each next level [`FINER`] times as many.
const COARSEST: [usize; 2] = [12, 40];
const FINER: usize = 4;

fn tune(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// What the items of a map are in the source.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A row for each item, centred, to be compared by Euclidean distance.
    Vectors(ArrayView2<'a, f32>),
    /// `(item, item, weight)` for each edge. The largest weight is about 1.
    Edges(&'a [(u32, u32, f32)]),
}

/// A test on the items of the cells.
trait Contrast: Sync {
    /// A vector for each cell, near for those that are alike.
    fn means(&self) -> Array2<f32>;

    /// The [`margin`] by which each of `parts` of `cells` differs from the rest of them.
    fn margins(&self, cells: &[usize], parts: &[Range<usize>]) -> Vec<f32>;

    /// Whether the `first` of `cells` are plainly apart from the others. Many clusters in few dimensions
    /// look uniform as a whole, and are found by this.
    fn has_gap(&self, _cells: &[usize], _first: usize) -> bool {
        false
    }
}

/// How far a `score` is on the way from its threshold to 1. The threshold is `chance`, raised by a
/// share `noise` of the way to 1.
fn margin(score: f32, chance: f32, noise: f32) -> f32 {
    let threshold = chance + (1.0 - chance) * noise.min(0.9);
    (score - threshold) / (1.0 - threshold)
}

/// Nested regions, numbered by level and then from the largest. There are none if nothing differs.
#[derive(Debug, Default)]
pub struct Regions {
    /// The region that each is in.
    pub parents: Vec<Option<u16>>,
    /// The cells' centres, and the finest region of each.
    centres: Array2<f32>,
    of_cells: Vec<u16>,
}

impl Regions {
    /// Of items at these `positions`, which stand for a map of `items`.
    pub fn find<E>(
        positions: &[Point],
        source: Source,
        items: usize,
        watch: Watch<E>,
    ) -> Result<Self, E> {
        if positions.len() < 2 * LEAST_ITEMS {
            return Ok(Self::default());
        }
        let (centres, cells) = cells(positions, &mut |done| watch(0.4 * done))?;
        let contrast: &dyn Contrast = match source {
            Source::Vectors(table) => &vectors::Vectors::new(table, &cells),
            Source::Edges(edges) => &edges::Edges::new(edges, &cells),
        };
        let counts = Vec::from_iter(cells.iter().map(Vec::len));
        let cells = Cells {
            features: with_positions(contrast.means(), centres.view()),
            counts,
            contrast,
        };
        let mut sets = cells.homogeneous_sets(&mut |done| watch(0.5 + 0.5 * done))?;
        let tree = cells.join_alike(&mut sets);
        let mut regions = Self {
            parents: Vec::new(),
            of_cells: vec![0; centres.nrows()],
            centres,
        };
        let mut count = match sets.len() {
            1 => return Ok(Self::default()),
            ..=ONE_LEVEL => ONE_LEVEL,
            _ => (items.isqrt() / 4).clamp(COARSEST[0], COARSEST[1]),
        };
        let cells_of = |node: usize| {
            tree.order[tree.spans[node].clone()]
                .iter()
                .flat_map(|&set| &sets[set])
        };
        let mut open = vec![(tree.spans.len() - 1, None)];
        while !open.is_empty() {
            let mut level = Vec::new();
            for (node, parent) in open.drain(..).filter(|it| it.0 >= sets.len()) {
                let mut counts = std::iter::successors(Some(count), |count| Some(count * FINER));
                let children =
                    counts.find_map(|count| Some(tree.cut(node, count)).filter(|it| it.len() > 1));
                level.extend(children.into_iter().flatten().map(|child| (child, parent)));
            }
            level.sort_by_cached_key(|it| {
                Reverse(
                    cells_of(it.0)
                        .map(|&cell| cells.counts[cell])
                        .sum::<usize>(),
                )
            });
            for (node, parent) in level {
                let id = regions.parents.len() as u16;
                regions.parents.push(parent);
                cells_of(node).for_each(|&cell| regions.of_cells[cell] = id);
                open.push((node, Some(id)));
            }
            count *= FINER;
        }
        Ok(regions)
    }

    /// The finest region at each of `positions`. There must be regions.
    pub fn at<E>(&self, positions: &[Point], watch: Watch<E>) -> Result<Vec<u16>, E> {
        let cells = nearest(self.centres.view(), positions, watch)?;
        Ok(cells.into_iter().map(|cell| self.of_cells[cell]).collect())
    }
}

/// The centres of small cells of the plane, and the items of each, of which it has some.
fn cells<E>(positions: &[Point], watch: Watch<E>) -> Result<(Array2<f32>, Vec<Vec<usize>>), E> {
    let sample = ArrayView2::from(positions);
    let sample = sample.slice(s![..;positions.len().div_ceil(SAMPLE), ..]);
    let n = sample.nrows();
    let count = (n / CELL).max(FEW_CELLS).min(3 * n / CELL);
    let centres = k_means(sample.as_standard_layout().view(), count, 0, watch)?;
    let mut cells = vec![Vec::new(); centres.nrows()];
    for (item, cell) in nearest(centres.view(), positions, &mut |_| watch(1.0))?
        .into_iter()
        .enumerate()
    {
        cells[cell].push(item);
    }
    let filled = Vec::from_iter((0..cells.len()).filter(|&cell| !cells[cell].is_empty()));
    cells.retain(|items| !items.is_empty());
    Ok((centres.select(Axis(0), &filled), cells))
}

fn nearest<E>(
    centres: ArrayView2<f32>,
    positions: &[Point],
    watch: Watch<E>,
) -> Result<Vec<usize>, E> {
    let found = NeighborIndex::exact(centres).search(positions.into(), 1, watch)?;
    let row = |near: &Vec<wasserbed_stats::Neighbor>| near.first().map_or(0, |it| it.row as usize);
    Ok(found.iter().map(row).collect())
}

fn with_positions(means: Array2<f32>, centres: ArrayView2<f32>) -> Array2<f32> {
    let variance = |table: ArrayView2<f32>| table.var_axis(Axis(0), 0.0).sum();
    let scale = (tune("PW", POSITION_WEIGHT) * variance(means.view()) / variance(centres)).sqrt();
    let positions = &centres * if scale.is_finite() { scale } else { 0.0 };
    let joined = ndarray::concatenate![Axis(1), means, positions];
    joined.as_standard_layout().into_owned()
}

struct Cells<'a> {
    features: Array2<f32>,
    counts: Vec<usize>,
    contrast: &'a dyn Contrast,
}

impl Cells<'_> {
    fn count(&self, cells: &[usize]) -> usize {
        cells.iter().map(|&cell| self.counts[cell]).sum()
    }

    /// The mean of each set's features, and its number of items.
    fn means(&self, sets: &[Vec<usize>]) -> (Array2<f32>, Vec<f32>) {
        let mut means = Array2::zeros((sets.len(), self.features.ncols()));
        let counts = Vec::from_iter(sets.iter().map(|set| self.count(set) as f32));
        for ((set, mut mean), count) in sets.iter().zip(means.rows_mut()).zip(&counts) {
            for &cell in set {
                mean.scaled_add(self.counts[cell] as f32 / count, &self.features.row(cell));
            }
        }
        (means, counts)
    }

    /// Step 2.
    fn homogeneous_sets<E>(&self, watch: Watch<E>) -> Result<Vec<Vec<usize>>, E> {
        let weights = Vec::from_iter(self.counts.iter().map(|&count| count as f32));
        let tree = Dendrogram::new(self.features.view(), &weights);
        let (mut open, mut sets) = (vec![tree.order.clone()], Vec::new());
        while !open.is_empty() {
            watch(1.0 - open.iter().map(Vec::len).sum::<usize>() as f64 / weights.len() as f64)?;
            let cut: Vec<_> = open
                .par_iter()
                .map(|set| self.branches(set, &tree))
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
        Ok(sets)
    }

    /// The disjoint ranges of `set`, which is in the tree's order, that differ most from the rest of it.
    fn branches(&self, set: &[usize], tree: &Dendrogram) -> Vec<Range<usize>> {
        let before = |position| set.partition_point(|&cell| tree.spans[cell].start < position);
        let within = |node: usize| before(tree.spans[node].start)..before(tree.spans[node].end);
        let (all, count) = (self.count(set), |part: &Range<usize>| {
            self.count(&set[part.clone()])
        });
        let mut parts = Vec::from_iter((0..tree.spans.len()).map(within));
        parts.retain(|part| count(part).min(all - count(part)) >= LEAST_ITEMS);
        parts.sort_by_key(|part| (part.start, part.end));
        parts.dedup();
        let mut ranked = Vec::from_iter(self.contrast.margins(set, &parts).into_iter().zip(parts));
        ranked.retain(|it| it.0 > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        if ranked.is_empty() {
            // The first merge is the lowest, so a gap is cut before any that holds it.
            let halves = tree.merges.iter().map(|halves| halves.map(within));
            let mut halves =
                halves.filter(|halves| halves.iter().all(|it| count(it) >= LEAST_ITEMS));
            let gap = halves.find(|[a, b]| self.contrast.has_gap(&set[a.start..b.end], a.len()));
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

    /// Joins the `sets` that are each other's nearest and do not differ, and gives the tree over the rest.
    fn join_alike(&self, sets: &mut Vec<Vec<usize>>) -> Dendrogram {
        loop {
            let (means, weights) = self.means(sets);
            let weights = Vec::from_iter(weights.iter().map(|w| w.powf(tune("WP", 1.0))));
            let (tree, count) = (Dendrogram::new(means.view(), &weights), sets.len());
            for &[a, b] in tree
                .merges
                .iter()
                .filter(|pair| pair.iter().all(|&set| set < count))
            {
                let (both, first) = ([&sets[a][..], &sets[b]].concat(), 0..sets[a].len());
                let is_stray = self.count(&sets[a]).min(self.count(&sets[b])) < LEAST_ITEMS;
                if is_stray || self.contrast.margins(&both, &[first])[0] <= 0.0 {
                    (sets[a], sets[b]) = (both, Vec::new());
                }
            }
            sets.retain(|set| !set.is_empty());
            if sets.len() == count {
                return tree;
            }
        }
    }
}
