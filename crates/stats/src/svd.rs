//! Truncated singular value decomposition by randomised subspace iteration (Halko, Martinsson and
//! Tropp, 2011).

use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::{Array1, Array2, ArrayView2, s};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::dense::{product, transposed_product};
use crate::sparse::SparseMatrix;
use crate::tiled::Tiled;
use crate::{Share, Watch};

/// Directions followed beyond the rank asked for, which makes the last ones kept accurate.
const SPARE_DIRECTIONS: usize = 32;
const ITERATIONS: usize = 4;
/// Below this share of the largest eigenvalue of a single-precision Gram matrix lies only rounding.
const NEGLIGIBLE: f64 = 1e-6;

type Product<'a, E> = &'a dyn Fn(ArrayView2<f32>) -> Result<Array2<f32>, E>;

/// The leading left singular vectors of a matrix. There are fewer than were asked for if the
/// matrix has a lower rank.
#[derive(Clone, Debug, PartialEq)]
pub struct Svd {
    /// `[rows, rank]`, with orthonormal columns.
    pub left: Array2<f32>,
    /// `[rank]`, largest first.
    pub values: Array1<f32>,
}

impl Svd {
    /// Decomposes a sparse matrix. The processes share the rows of each product, which changes no bit.
    pub fn of_sparse<E>(
        matrix: SparseMatrix,
        rank: usize,
        ranks: &dyn Share<E>,
        watch: Watch<E>,
    ) -> Result<Self, E> {
        let (rows, columns) = matrix.shape();
        // The first rows and columns are often the fullest.
        let row_sizes = Vec::from_iter(matrix.rows.iter().map(Vec::len));
        let mut column_sizes = vec![0; columns];
        (matrix.rows.iter().flatten()).for_each(|entry| column_sizes[entry.0 as usize] += 1);
        let tiled = Tiled::new(&matrix, ranks.own_by_size(&row_sizes));
        let transposed = Tiled::transposed(&matrix, ranks.own_by_size(&column_sizes));
        drop(matrix);
        let times = |own: &Tiled, height: usize, dense: ArrayView2<f32>| {
            let numbers = ranks.join(own.times(dense).into_raw_vec_and_offset().0)?;
            let shape = (height, dense.ncols());
            Ok(Array2::from_shape_vec(shape, numbers).expect("the runs make up the whole"))
        };
        let (forward, backward): (Product<E>, Product<E>) = (&|x| times(&tiled, rows, x), &|x| {
            times(&transposed, columns, x)
        });
        Self::of_products((rows, columns), forward, backward, rank, watch)
    }

    /// Decomposes a dense matrix.
    pub fn of_dense<E>(matrix: ArrayView2<f32>, rank: usize, watch: Watch<E>) -> Result<Self, E> {
        let (forward, backward): (Product<E>, Product<E>) = (&|x| Ok(product(matrix, x)), &|x| {
            Ok(transposed_product(matrix, x).mapv(|x| x as f32))
        });
        Self::of_products(matrix.dim(), forward, backward, rank, watch)
    }

    /// `left · diag(values)^power`: a vector for each row of the matrix.
    pub fn into_vectors(self, power: f32) -> Array2<f32> {
        self.left * self.values.mapv(|value| value.powf(power))
    }

    fn of_products<E>(
        (rows, columns): (usize, usize),
        forward: Product<E>,
        backward: Product<E>,
        rank: usize,
        watch: Watch<E>,
    ) -> Result<Self, E> {
        let width = (rank + SPARE_DIRECTIONS).min(rows.min(columns) + 2);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut right =
            Array2::from_shape_simple_fn((columns, width), || rng.random::<f32>() - 0.5);
        let mut left = Array2::zeros((rows, 0));
        for iteration in 0..ITERATIONS {
            watch(iteration as f64 / ITERATIONS as f64)?;
            if iteration > 0 {
                right = orthonormal(right);
            }
            left = orthonormal(forward(right.view())?);
            watch((iteration as f64 + 0.5) / ITERATIONS as f64)?;
            right = backward(left.view())?;
        }
        let (values, rotation) = principal_axes(right.view());
        let rank = rank.min(values.len());
        Ok(Self {
            left: product(left.view(), rotation.slice(s![.., ..rank])),
            values: values.slice_move(s![..rank]),
        })
    }
}

/// An orthonormal basis of the columns' span.
fn orthonormal(tall: Array2<f32>) -> Array2<f32> {
    let (values, rotation) = principal_axes(tall.view());
    product(tall.view(), (rotation / values).view())
}

/// The singular values of a tall matrix that are not negligible, and their right vectors.
fn principal_axes(tall: ArrayView2<f32>) -> (Array1<f32>, Array2<f32>) {
    let gram = transposed_product(tall, tall);
    if gram.iter().all(|&x| x == 0.0) {
        return (Array1::zeros(0), Array2::zeros((tall.ncols(), 0)));
    }
    let (squares, axes) = gram
        .eigh_into()
        .expect("a Gram matrix is square")
        .sort_eig_desc();
    let significant = |square: &&f64| **square > NEGLIGIBLE * squares[0];
    let rank = squares.iter().take_while(significant).count();
    (
        squares.slice(s![..rank]).mapv(|x| x.sqrt() as f32),
        axes.slice(s![.., ..rank]).mapv(|x| x as f32),
    )
}
