//! Nearest neighbours by Euclidean distance, through an inverted file: k-means splits the vectors
//! into cells of a fixed size, and a query is compared with the members of its nearest cells. The
//! cells' centres have such an index too, so finding every vector's neighbours takes n log n.
//!
//! The graph indexes of other libraries depend on the order in which their threads insert.

mod best;
mod cell;
mod kmeans;

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

pub(crate) use best::Best;
use cell::{Cell, Method};
pub use kmeans::k_means;

use crate::{Watch, dot};

/// Up to this many vectors, comparing with all of them is as fast.
const EXACT_UP_TO: usize = 8192;
/// The same for centres, of which a query wants few.
const EXACT_CENTRES_UP_TO: usize = 2048;
/// The mean number of members.
const CELL: usize = 128;
/// A query visits this many more cells each time that their number doubles, from [`FEW_CELLS`].
const VISITS_A_DOUBLING: f32 = 16.0;
const FEW_CELLS: usize = 48;
const LEAST_VISITS: usize = 32;
/// The nearest cells are visited first, so that most members of the others are turned away at once.
const FIRST_VISITS: usize = 6;
/// Queries that one thread takes at a time. Those that visit a cell read it once.
const QUERY_BLOCK: usize = 512;
/// A squared distance from inner products is off by a few parts in 10⁷ of the query's squared
/// length. Where the neighbour of this rank is within this share of it, too few digits are left.
const TELLING_RANK: usize = 8;
const CANCELLED: f32 = 3e-4;

/// A vector found near a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor {
    /// Its row among the indexed vectors.
    pub row: u32,
    /// The square of its distance from the query.
    pub squared_distance: f32,
}

/// Vectors arranged for search. For the cosine, scale them and the queries to length 1 first.
#[derive(Debug)]
pub struct NeighborIndex {
    /// One for each cell; `None` if every cell is visited.
    centres: Option<Box<NeighborIndex>>,
    cells: Vec<Cell>,
    visits: usize,
}

impl NeighborIndex {
    /// An index that compares a query with every vector.
    pub fn exact(vectors: ArrayView2<f32>) -> Self {
        let rows = Vec::from_iter(0..vectors.nrows() as u32);
        let cells = rows.chunks(2 * CELL).map(|rows| Cell::new(vectors, rows));
        Self {
            centres: None,
            cells: cells.collect(),
            visits: usize::MAX,
        }
    }

    /// An index that is exact for a few thousand vectors, and approximate for more.
    pub fn new<E>(vectors: ArrayView2<f32>, watch: Watch<E>) -> Result<Self, E> {
        Self::exact_up_to(EXACT_UP_TO, vectors, watch)
    }

    fn exact_up_to<E>(few: usize, vectors: ArrayView2<f32>, watch: Watch<E>) -> Result<Self, E> {
        if vectors.nrows() <= few {
            return Ok(Self::exact(vectors));
        }
        let (centres, members) = kmeans::divide(vectors, CELL, watch)?;
        let doublings = (members.len() as f32 / FEW_CELLS as f32).log2();
        let cells = members.par_iter().map(|rows| Cell::new(vectors, rows));
        Ok(Self {
            centres: Some(Box::new(Self::of_centres(centres.view(), watch)?)),
            cells: cells.collect(),
            visits: ((VISITS_A_DOUBLING * doublings) as usize).max(LEAST_VISITS),
        })
    }

    fn of_centres<E>(centres: ArrayView2<f32>, watch: Watch<E>) -> Result<Self, E> {
        Self::exact_up_to(EXACT_CENTRES_UP_TO, centres, &mut |_| watch(1.0))
    }

    /// Makes every search visit `factor` times as many cells, to miss fewer neighbours.
    pub fn deepen(&mut self, factor: usize) {
        self.visits = self.visits.saturating_mul(factor);
    }

    /// Every row once, with near ones mostly together. Queries are answered fastest in this order.
    pub fn order(&self) -> Vec<u32> {
        let every = || Vec::from_iter(0..self.cells.len() as u32);
        let cells = self.centres.as_deref().map_or_else(every, Self::order);
        let rows = |cell: u32| self.cells[cell as usize].rows.iter().copied();
        cells.into_iter().flat_map(rows).collect()
    }

    /// Gives [`Self::order`], and from now on numbers each row by its position in that.
    pub fn renumber(&mut self) -> Vec<u32> {
        let order = self.order();
        let mut positions = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(position, &row)| positions[row as usize] = position);
        let rows = self.cells.iter_mut().flat_map(|cell| &mut cell.rows);
        rows.for_each(|row| *row = positions[*row as usize]);
        order
    }

    /// Up to `count` neighbours of each query, nearest first. An indexed vector finds itself, unless
    /// it has very many equals.
    pub fn search<E>(
        &self,
        queries: ArrayView2<f32>,
        count: usize,
        watch: Watch<E>,
    ) -> Result<Vec<Vec<Neighbor>>, E> {
        let threads = rayon::current_num_threads();
        let size = queries.nrows().div_ceil(threads).clamp(1, QUERY_BLOCK);
        let blocks: Vec<_> = queries.axis_chunks_iter(Axis(0), size).collect();
        let mut found = Vec::with_capacity(queries.nrows());
        for group in blocks.chunks(8 * threads) {
            watch(found.len() as f64 / queries.nrows() as f64)?;
            let search = |block: &ArrayView2<f32>| self.search_here(block.view(), count);
            found.par_extend(group.par_iter().flat_map_iter(search));
        }
        Ok(found)
    }

    /// [`Self::search`] on this thread alone, for a few hundred queries at most.
    pub fn search_here(&self, queries: ArrayView2<f32>, count: usize) -> Vec<Vec<Neighbor>> {
        let table = queries.as_standard_layout();
        let row = |row| table.row(row).to_slice().expect("the layout is standard");
        let queries = Vec::from_iter((0..table.nrows()).map(row));
        self.search_visiting(&queries, count, self.visits)
    }

    fn search_visiting(
        &self,
        queries: &[&[f32]],
        count: usize,
        visits: usize,
    ) -> Vec<Vec<Neighbor>> {
        let visits = visits.min(self.cells.len());
        let visited = self.centres.as_ref().map(|centres| {
            let theirs = centres.visits.max(visits / 4);
            centres.search_visiting(queries, visits, theirs)
        });
        let (all, visited) = (Vec::from_iter(0..queries.len()), visited.as_deref());
        let mut found = self.compare(queries, &all, visited, count, Method::Products);
        let is_cancelled = |&query: &usize| {
            let telling = found[query].get(TELLING_RANK).or(found[query].last());
            let least = CANCELLED * dot(queries[query], queries[query]);
            telling.is_none_or(|telling| telling.squared_distance < least)
        };
        let again = Vec::from_iter(all.into_iter().filter(is_cancelled));
        if !again.is_empty() {
            let mut better = self.compare(queries, &again, visited, count, Method::Differences);
            (again.iter()).for_each(|&query| found[query] = std::mem::take(&mut better[query]));
        }
        found
    }

    /// Answers the `chosen` queries from the cells that each has `visited`, or else from all.
    fn compare(
        &self,
        queries: &[&[f32]],
        chosen: &[usize],
        visited: Option<&[Vec<Neighbor>]>,
        count: usize,
        method: Method,
    ) -> Vec<Vec<Neighbor>> {
        let mut best: Vec<_> = queries.iter().map(|_| Best::new(count)).collect();
        let lengths = Vec::from_iter(queries.iter().map(|query| dot(query, query)));
        let mut offer = |cell: &Cell, visitors: &[usize]| {
            cell.offer_members(queries, &lengths, visitors, method, &mut best);
        };
        match visited {
            None => self.cells.iter().for_each(|cell| offer(cell, chosen)),
            Some(visited) => {
                let mut visits = Vec::new();
                for &query in chosen {
                    visits.extend(visited[query].iter().enumerate().map(|(rank, cell)| {
                        let is_later = u64::from(rank >= FIRST_VISITS);
                        is_later << 63 | u64::from(cell.row) << 31 | query as u64
                    }));
                }
                visits.sort_unstable();
                for visits in visits.chunk_by(|a, b| a >> 31 == b >> 31) {
                    let visitors = visits.iter().map(|visit| (visit % (1 << 31)) as usize);
                    let cell = &self.cells[(visits[0] >> 31) as u32 as usize];
                    offer(cell, &Vec::from_iter(visitors));
                }
            }
        }
        best.into_iter().map(Best::finish).collect()
    }
}
