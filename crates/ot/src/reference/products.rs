//! Euclidean distances and their gradients in many coordinates, by matrix products.
//!
//! `|x - y|² = |x|² + |y|² - 2 <x, y>` loses digits where two points are far nearer to each other than
//! to the origin. So the origin is put amid the points of `x`, and such pairs go by their differences.

use fearless_simd::{Level, dispatch};

use super::matrix::{Matrix, add_scaled};
use crate::Real;
use crate::ground::squared_distance;

/// The origin is the mean of about this many points.
const SAMPLE: usize = 16;

/// Points less an origin, and their squared norms.
pub(super) struct Centered<G> {
    origin: Vec<f64>,
    points: Vec<G>,
    norms: Vec<f64>,
}

impl<G: Gemm> Centered<G> {
    pub fn about_mean<T: Real>(points: &[&[T]]) -> Self {
        let sample = points.iter().step_by(points.len().div_ceil(SAMPLE));
        let (share, mut mean) = (1.0 / sample.len() as f64, vec![0.0; points[0].len()]);
        for point in sample {
            (mean.iter_mut().zip(*point)).for_each(|(mean, &z)| *mean += share * z.into());
        }
        Self::about(mean, points)
    }

    fn about<T: Real>(origin: Vec<f64>, given: &[&[T]]) -> Self {
        let mut points = Vec::with_capacity(given.len() * origin.len());
        let mut norms = Vec::with_capacity(given.len());
        dispatch!(Level::new(), _ => for point in given {
            let (norm, start) = (squared_distance(point, &origin), points.len());
            points.extend(point.iter().zip(&origin).map(|(&z, mean)| G::narrow(z.into() - mean)));
            // A point whose norm overflows is trusted with no other, and must not spoil a sum.
            if !norm.is_finite() {
                points[start..].fill(G::default());
            }
            norms.push(norm);
        });
        Self {
            origin,
            points,
            norms,
        }
    }

    /// `|x[i] - y[j]|²`, where `x` is the points that were given, or the first of them.
    pub fn squares<T: Real>(&self, [x, y]: [&[&[T]]; 2]) -> Vec<f64> {
        let mut squares = self.sound_squares(x.len(), &Self::about(self.origin.clone(), y));
        dispatch!(Level::new(), _ => for (row, x) in squares.chunks_exact_mut(y.len()).zip(x) {
            if row.contains(&0.0) {
                for (square, y) in row.iter_mut().zip(y).filter(|(square, _)| **square == 0.0) {
                    *square = squared_distance(x, y);
                }
            }
        });
        squares
    }

    /// The squared distances of the first `count` points, or 0 where too few digits are left.
    fn sound_squares(&self, count: usize, others: &Self) -> Vec<f64> {
        let (dim, width) = (self.origin.len(), others.norms.len());
        let factors = [&self.points[..count * dim], &others.points];
        let mut squares = G::product([count, dim, width], factors, [false, true]);
        let rows = squares.chunks_exact_mut(width).zip(&self.norms);
        dispatch!(Level::new(), _ => for (row, x_norm) in rows {
            for (entry, y_norm) in row.iter_mut().zip(&others.norms) {
                let square = x_norm + y_norm - 2.0 * *entry;
                let least = G::TRUSTED * (x_norm + y_norm) + G::TINY;
                let is_sound = (square > least) & (square < f64::INFINITY);
                *entry = if is_sound { square } else { 0.0 };
            }
        });
        squares
    }
}

/// Sets `sums` to the gradients of `sum(grads[i][j] · f(r[i][j]))` by `x` and by `y`, given `f'`.
/// Returns the entries that it leaves out, as their points are too near.
pub(super) fn backprop<T: Real>(
    [x, y]: [&[&[T]]; 2],
    grads: &Matrix,
    derivative: impl Fn(f64) -> f64,
    sums: [&mut [f64]; 2],
) -> Vec<(usize, usize, f64)> {
    let (dim, width, mut near) = (x[0].len(), y.len(), Vec::new());
    let x = Centered::<f64>::about_mean(x);
    let y = Centered::about(x.origin.clone(), y);
    let mut weights = x.sound_squares(grads.height, &y);
    for (at, (weight, &grad)) in weights.iter_mut().zip(&grads.entries).enumerate() {
        match weight.sqrt() {
            0.0 => near.push((at / width, at % width, grad)),
            r => *weight = grad * derivative(r) / r,
        }
    }
    // The gradient by `x[i]` is the sum of `weights[i][j] · (x[i] - y[j])`.
    let mut totals = [Vec::new(), vec![0.0; width]];
    for row in weights.chunks_exact(width) {
        totals[0].push(row.iter().sum());
        add_scaled(&mut totals[1], 1.0, row);
    }
    for (side, (sums, totals)) in sums.into_iter().zip(totals).enumerate() {
        let (own, other) = [(&x, &y), (&y, &x)][side];
        let sizes = [own.norms.len(), other.norms.len(), dim];
        let pulls = f64::product(sizes, [&weights, &other.points], [side == 1, false]);
        (sums.iter_mut().zip(pulls)).for_each(|(sum, pull)| *sum = -pull);
        for ((sums, point), total) in (sums.chunks_mut(dim).zip(own.points.chunks(dim))).zip(totals)
        {
            add_scaled(sums, total, point);
        }
    }
    near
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
