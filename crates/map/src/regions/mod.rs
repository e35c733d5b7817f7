//! Regions: the parts of a map whose items differ from the others in the source.
//!
//! 1. k-means cuts the plane into small cells, and Ward's clustering joins those into a tree.
//! 2. Branches that differ from the rest of their set by more than chance are cut off, until each set is
//!    homogeneous. `vectors.rs` and `edges.rs` have the tests.
//! 3. Those sets are the finest regions. Ward's clustering of them gives the coarser levels.

mod cells;
mod edges;
mod finest;
mod levels;
mod vectors;
mod ward;

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};
use wasserbed_stats::{NeighborIndex, Watch, k_means};

use crate::Point;
use cells::Cells;

/// A cell has this many items, or down to a third as many so that there are [`FEW_CELLS`].
const CELL: usize = 12;
const FEW_CELLS: usize = 64;
/// The cells are fitted to this many items, and more vectors would add little but time.
pub const SAMPLE: usize = 20_000;
const LEAST_ITEMS: usize = 8;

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
    of_cells: Vec<Option<u16>>,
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
        let counts = cells.iter().map(Vec::len).collect();
        let cells = Cells::new(contrast.means(), centres.view(), counts);
        let mut sets = finest::sets(&cells, contrast, &mut |done| watch(0.5 + 0.5 * done))?;
        if sets.len() < 2 {
            return Ok(Self::default());
        }
        cells.drop_strays(&mut sets);
        // Walks seldom leave a community, so in a graph each is unlike all others.
        let may_leave = matches!(source, Source::Vectors(_));
        let (parents, of_cells) = levels::nest(&cells, sets, items, may_leave);
        Ok(Self {
            parents,
            centres,
            of_cells,
        })
    }

    /// The finest region at each of `positions`, unless it is a stray. There must be regions.
    pub fn at<E>(&self, positions: &[Point], watch: Watch<E>) -> Result<Vec<Option<u16>>, E> {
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
