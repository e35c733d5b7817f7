//! Euclidean distances and their gradients in many coordinates, by matrix products.
//!
//! `|x - y|² = |x|² + |y|² - 2 <x, y>` loses digits where two points are far nearer to each other than
//! to the origin. So the origin is the mean of `y`, and such pairs go by their differences.

use super::matrix::{Matrix, add_scaled};
use crate::Real;
use crate::ground::squared_distance;

/// `|x[i] - y[j]|²`, with the products in the precision of `T`.
#[inline(always)]
pub(super) fn squares<T: Gemm>(x: &[f64], y: &[f64], dim: usize) -> Vec<f64> {
    let mut squares = Centered::<T>::new(x, y, dim).squares();
    for (row, x) in squares
        .chunks_exact_mut(y.len() / dim)
        .zip(x.chunks_exact(dim))
    {
        // A fold, unlike a search, is vectorised.
        if row.iter().fold(false, |any, &square| any | (square == 0.0)) {
            for (square, y) in row.iter_mut().zip(y.chunks_exact(dim)) {
                if *square == 0.0 {
                    *square = squared_distance(x, y);
                }
            }
        }
    }
    squares
}

/// Sets `sums` to the gradients of `sum(grads[i][j] · f(r[i][j]))` by `x` and by `y`, given `f'`.
/// Returns the entries that it leaves out, as their points are too near.
pub(super) fn backprop(
    [x, y]: [&[f64]; 2],
    grads: &Matrix,
    derivative: impl Fn(f64) -> f64,
    sums: [&mut [f64]; 2],
) -> Vec<(usize, usize, f64)> {
    let (dim, width, mut near) = (x.len() / grads.height, grads.width, Vec::new());
    let centered = Centered::<f64>::new(x, y, dim);
    let entries = centered.squares();
    let mut weights = Matrix { entries, ..*grads };
    for (at, (weight, &grad)) in weights.entries.iter_mut().zip(&grads.entries).enumerate() {
        match weight.sqrt() {
            0.0 => near.push((at / width, at % width, grad)),
            r => *weight = grad * derivative(r) / r,
        }
    }
    // The gradient by `x[i]` is the sum of `weights[i][j] · (x[i] - y[j])`.
    let mut totals = [Vec::new(), vec![0.0; width]];
    for row in weights.rows() {
        totals[0].push(row.iter().sum());
        add_scaled(&mut totals[1], 1.0, row);
    }
    for (side, (sums, totals)) in sums.into_iter().zip(totals).enumerate() {
        let (own, other) = (&centered.points[side], &centered.points[1 - side]);
        let sizes = [totals.len(), other.len() / dim, dim];
        let pulls = f64::product(sizes, [&weights.entries, other], [side == 1, false]);
        for (at, ((sum, z), pull)) in sums.iter_mut().zip(own).zip(pulls).enumerate() {
            *sum = totals[at / dim] * z - pull;
        }
    }
    near
}

/// Two sets of points less the mean of the second, and their squared norms.
struct Centered<T> {
    points: [Vec<T>; 2],
    norms: [Vec<f64>; 2],
}

impl<T: Gemm> Centered<T> {
    #[inline(always)]
    fn new(x: &[f64], y: &[f64], dim: usize) -> Self {
        let mut mean = vec![0.0; dim];
        for point in y.chunks_exact(dim) {
            add_scaled(&mut mean, dim as f64 / y.len() as f64, point);
        }
        let mut points = [vec![T::default(); x.len()], vec![T::default(); y.len()]];
        let mut norms = [Vec::new(), Vec::new()];
        for (side, given) in [x, y].into_iter().enumerate() {
            for (moved, point) in points[side]
                .chunks_exact_mut(dim)
                .zip(given.chunks_exact(dim))
            {
                let norm = squared_distance(point, &mean);
                // A point whose norm overflows is trusted with no other, and must not spoil a sum.
                if norm.is_finite() {
                    for ((moved, z), mean) in moved.iter_mut().zip(point).zip(&mean) {
                        *moved = T::narrow(z - mean);
                    }
                }
                norms[side].push(norm);
            }
        }
        Self { points, norms }
    }

    /// The squared distances, or 0 where too few of their digits are left.
    #[inline(always)]
    fn squares(&self) -> Vec<f64> {
        let ([x, y], [x_norms, y_norms]) = (&self.points, &self.norms);
        let sizes = [x_norms.len(), x.len() / x_norms.len(), y_norms.len()];
        let mut squares = T::product(sizes, [x, y], [false, true]);
        for (row, x_norm) in squares.chunks_exact_mut(y_norms.len()).zip(x_norms) {
            for (entry, y_norm) in row.iter_mut().zip(y_norms) {
                let square = x_norm + y_norm - 2.0 * *entry;
                let least = T::TRUSTED * (x_norm + y_norm) + T::TINY;
                let is_sound = (square > least) & (square < f64::INFINITY);
                *entry = if is_sound { square } else { 0.0 };
            }
        }
        squares
    }
}

pub(super) trait Gemm: Real {
    /// A square below this share of `|x|² + |y|²` has lost too many digits.
    const TRUSTED: f64;
    /// A sum of products above this owes nothing that counts to underflow.
    const TINY: f64;

    /// The product of an `m` × `k` and a `k` × `n` matrix. Each is stored by rows, or by columns.
    fn product(sizes: [usize; 3], factors: [&[Self]; 2], by_columns: [bool; 2]) -> Vec<f64>;
}

macro_rules! gemm {
    ($real:ty, $gemm:ident, $trusted:expr, $tiny:literal) => {
        impl Gemm for $real {
            const TRUSTED: f64 = $trusted;
            const TINY: f64 = $tiny;

            #[inline(always)]
            fn product(
                [m, k, n]: [usize; 3],
                [a, b]: [&[Self]; 2],
                by_columns: [bool; 2],
            ) -> Vec<f64> {
                assert!(a.len() == m * k && b.len() == k * n);
                let strides = |rows: usize, columns: usize, by_columns: bool| match by_columns {
                    true => (1, rows as isize),
                    false => (columns as isize, 1),
                };
                let (s, t) = (strides(m, k, by_columns[0]), strides(k, n, by_columns[1]));
                let mut product = vec![0.0; m * n];
                let (a, b, c, width) = (a.as_ptr(), b.as_ptr(), product.as_mut_ptr(), n as isize);
                // SAFETY: the strides are those of dense matrices of the sizes just checked, and
                // nothing else borrows `product`.
                unsafe {
                    matrixmultiply::$gemm(m, k, n, 1.0, a, s.0, s.1, b, t.0, t.1, 0.0, c, width, 1);
                }
                product.into_iter().map(f64::from).collect()
            }
        }
    };
}
gemm!(f32, sgemm, 1.0 / 32.0, 1e-25);
gemm!(f64, dgemm, 1.0 / 1024.0, 1e-280);
