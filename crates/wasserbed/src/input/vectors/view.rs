//! Vectors that are compared by Euclidean distance, and the search among them.

use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasserbed_stats::{Neighbor, NeighborIndex, SparseIndex, SparseMatrix, Svd, squared_distance};

use crate::Result;
use crate::base::run::Run;

/// Queries whose answers are held at once.
const QUERIES_AT_ONCE: usize = 1 << 13;
const SPARSE_QUERIES_AT_ONCE: usize = 1 << 9;

#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    /// In standard layout.
    Dense(ArrayView2<'a, f32>),
    Sparse(&'a SparseMatrix),
}

/// Searches the first rows of a [`View`] for the neighbours of any.
pub(crate) enum Index<'a> {
    Dense(ArrayView2<'a, f32>, NeighborIndex),
    Sparse(&'a SparseMatrix, SparseIndex),
}

impl<'a> View<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Dense(table) => table.nrows(),
            Self::Sparse(matrix) => matrix.shape().0,
        }
    }

    pub fn squared_distance(self, a: usize, b: usize) -> f32 {
        match self {
            Self::Dense(table) => {
                let [a, b] = [a, b].map(|row| {
                    table
                        .index_axis_move(Axis(0), row)
                        .to_slice()
                        .expect("the layout is standard")
                });
                squared_distance(a, b)
            }
            Self::Sparse(matrix) => matrix.squared_distance(a, b),
        }
    }

    /// Each row's squared distance from the mean of the first `among`.
    pub fn off_centre(self, among: usize) -> Vec<f32> {
        let matrix = match self {
            Self::Dense(table) => {
                let mean = table
                    .slice(s![..among, ..])
                    .mean_axis(Axis(0))
                    .expect("there are vectors");
                let rows = table.rows().into_iter();
                return rows
                    .map(|row| (&row - &mean).mapv_into(|gap| gap * gap).sum())
                    .collect();
            }
            Self::Sparse(matrix) => matrix,
        };
        let rows = (0..self.len()).map(|row| matrix.row(row));
        let mut mean = std::collections::BTreeMap::<u32, f32>::new();
        for &(column, value) in rows.clone().take(among).flatten() {
            *mean.entry(column).or_default() += value / among as f32;
        }
        let squares: f32 = mean.values().map(|mean| mean * mean).sum();
        let term =
            |(column, value): &(u32, f32)| value * (value - 2.0 * mean.get(column).unwrap_or(&0.0));
        rows.map(|row| (squares + row.iter().map(term).sum::<f32>()).max(0.0))
            .collect()
    }

    /// `[rows, at most rank]`: the rows on their leading singular vectors.
    pub fn components(self, rank: usize, run: &Run) -> Result<Array2<f32>> {
        let watch = &mut |done| run.progress("placing", done);
        let svd = match self {
            Self::Dense(table) => Svd::of_dense(table, rank, watch),
            Self::Sparse(matrix) => Svd::of_sparse(
                without_empty_columns(matrix),
                rank,
                &wasserbed_stats::Alone,
                watch,
            ),
        };
        Ok(svd?.into_vectors(1.0))
    }

    /// `[rows, at most rank]`: the rows on the leading singular vectors of a sample of the first
    /// `among`. A later row does not depend on the other later ones.
    pub fn projected(self, among: usize, rank: usize, run: &Run) -> Result<Array2<f32>> {
        const SAMPLE: usize = 10_000;
        let (step, watch) = (among.div_ceil(SAMPLE), &mut |done| {
            run.progress("projecting", done)
        });
        // Near their full rank, few rows would be unlike each other.
        let rank = rank.min(among.isqrt() + 1);
        let matrix = match self {
            Self::Dense(table) => {
                let basis = Svd::of_dense(table.slice(s![..among;step, ..]).t(), rank, watch)?.left;
                return Ok(table.dot(&basis));
            }
            Self::Sparse(matrix) => matrix,
        };
        let mut columns = std::collections::BTreeMap::<u32, Vec<_>>::new();
        for (at, row) in (0..).zip((0..among).step_by(step)) {
            (matrix.row(row).iter())
                .for_each(|&(column, value)| columns.entry(column).or_default().push((at, value)));
        }
        let (used, transposed): (Vec<_>, _) = columns.into_iter().unzip();
        let transposed = SparseMatrix::new(transposed, among.div_ceil(step));
        let basis = Svd::of_sparse(transposed, rank, &wasserbed_stats::Alone, watch)?.left;
        let mut table = Array2::zeros((self.len(), basis.ncols()));
        for (row, mut vector) in table.rows_mut().into_iter().enumerate() {
            for (column, value) in matrix.row(row) {
                if let Ok(at) = used.binary_search(column) {
                    vector.scaled_add(*value, &basis.row(at));
                }
            }
        }
        Ok(table)
    }

    /// An index of the first `among` rows.
    pub fn exact_index(self, among: usize) -> Index<'a> {
        match self {
            Self::Dense(table) => {
                Index::Dense(table, NeighborIndex::exact(table.slice(s![..among, ..])))
            }
            Self::Sparse(matrix) => Index::Sparse(
                matrix,
                SparseIndex::new((0..among).map(|row| matrix.row(row))),
            ),
        }
    }

    /// An index of the first `known` rows, which is approximate if they are many and dense.
    pub fn index(self, known: usize, run: &Run) -> Result<Index<'a>> {
        let watch = &mut |done| run.progress("indexing", done);
        Ok(match self {
            Self::Dense(table) => Index::Dense(
                table,
                NeighborIndex::new(table.slice(s![..known, ..]), watch)?,
            ),
            Self::Sparse(_) => self.exact_index(known),
        })
    }
}

/// A decomposition holds a dense vector for each column, and hashed features leave most unused.
fn without_empty_columns(matrix: &SparseMatrix) -> SparseMatrix {
    let (mut rows, mut numbers) = (matrix.clone().into_rows(), foldhash::HashMap::default());
    for (column, _) in rows.iter_mut().flatten() {
        let next = numbers.len() as u32;
        *column = *numbers.entry(*column).or_insert(next);
    }
    SparseMatrix::new(rows, numbers.len().max(1))
}

impl Index<'_> {
    /// The indexed rows, and any after them.
    pub fn vectors(&self) -> View<'_> {
        match self {
            Self::Dense(table, _) => View::Dense(table.view()),
            Self::Sparse(matrix, _) => View::Sparse(matrix),
        }
    }

    /// Every indexed row. Near ones are mostly together if the index is approximate.
    pub fn order(&self) -> Vec<usize> {
        match self {
            Self::Dense(_, index) => index.order().into_iter().map(|row| row as usize).collect(),
            Self::Sparse(_, index) => (0..index.rows()).collect(),
        }
    }

    /// Finds up to `count` others for each of `rows`, nearest first. `keep` gets what `digest` makes
    /// of each row and its answer, in order.
    pub fn search<T: Serialize + DeserializeOwned + Send>(
        &self,
        rows: &[usize],
        count: usize,
        run: &Run,
        digest: impl Fn(usize, Vec<Neighbor>) -> T + Sync,
        keep: impl FnMut(Vec<T>),
    ) -> Result<()> {
        let at_once = match self {
            Self::Dense(..) => QUERIES_AT_ONCE,
            Self::Sparse(..) => SPARSE_QUERIES_AT_ONCE,
        };
        let search = |block: std::ops::Range<usize>| {
            let block = &rows[block];
            let answers = match self {
                Self::Dense(table, index) => {
                    let queries = table.select(Axis(0), block);
                    index.search(queries.view(), count + 1, &mut |_| run.check())?
                }
                Self::Sparse(matrix, index) => {
                    let queries = Vec::from_iter(block.iter().map(|&row| matrix.row(row)));
                    index.search(&queries, count + 1)
                }
            };
            let digested = block.par_iter().zip(answers).map(|(&row, mut answer)| {
                answer.retain(|neighbor| neighbor.row as usize != row);
                answer.truncate(count);
                digest(row, answer)
            });
            Ok(digested.collect())
        };
        run.share_out(
            ("finding neighbours", 0.0..1.0),
            (rows.len(), at_once),
            search,
            keep,
        )
    }
}
