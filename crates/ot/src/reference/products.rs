//! Euclidean distances in many coordinates, and their dense gradients, by matrix products.
//!
//! `|x - y|² = |x|² + |y|² - 2 <x, y>` loses digits where two points are far nearer to each other than
//! to the origin. So the origin is put amid the points of `x`, and such pairs go by their differences.

use std::ops::Range;

use fearless_simd::Simd;

use super::matrix::{Matrix, add_scaled};
use super::simd::{Entry, dots, padded, squared_norm, sum, vectorized};
use crate::Real;
use crate::ground::squared_distance;

/// The origin is the mean of about this many points.
const SAMPLE: usize = 16;
/// The points of `y` are centred this many bytes at a time, which stay in the second cache.
const BLOCK: usize = 240 << 10;
/// The bytes of a point that are taken at a time, so that a tile stays in the first cache.
const RUN: usize = 3072;
/// The points of `x` and of `y` whose products are in registers together.
const TILE: [usize; 2] = [4, 3];

/// Points less an origin, each padded with zeros to whole vectors, and their squared norms.
pub(super) struct Centered<G> {
    origin: Vec<G>,
    stride: usize,
    /// The points, from `start` on, which is the first whole cache line.
    buffer: Vec<G>,
    start: usize,
    norms: Vec<f64>,
}

impl<G: Factor> Centered<G> {
    /// `G` must hold a `T` exactly.
    pub fn about_mean<T: Real>(points: &[&[T]]) -> Self {
        let sample = points.iter().step_by(points.len().div_ceil(SAMPLE));
        let mut mean = vec![G::default(); points[0].len()];
        let share = G::narrow(1.0 / sample.len() as f64);
        vectorized!(_ => for point in sample {
            for (mean, &z) in mean.iter_mut().zip(*point) {
                *mean += share * G::narrow(z.into());
            }
        });
        Self::about(mean, points)
    }

    fn about<T: Real>(origin: Vec<G>, points: &[&[T]]) -> Self {
        let stride = padded::<G>(origin.len());
        let buffer = Vec::<G>::with_capacity(points.len() * stride + 64);
        let mut centered = Self {
            origin,
            stride,
            start: buffer.as_ptr().addr().wrapping_neg() % 64 / size_of::<G>(),
            buffer,
            norms: Vec::with_capacity(points.len()),
        };
        centered.replace(points);
        centered
    }

    fn replace<T: Real>(&mut self, points: &[&[T]]) {
        self.buffer.resize(self.start, G::default());
        self.norms.clear();
        vectorized!(isa => for point in points {
            let first = self.buffer.len();
            let moved = point.iter().zip(&self.origin);
            self.buffer.extend(moved.map(|(&z, &mean)| G::narrow(z.into()) - mean));
            self.buffer.resize(first + self.stride, G::default());
            let moved = &mut self.buffer[first..];
            let norm = squared_norm(isa, moved);
            // A point whose norm overflows is trusted with no other, and must not spoil a sum.
            if !norm.is_finite() {
                moved.fill(G::default());
            }
            self.norms.push(norm);
        });
    }

    #[inline(always)]
    fn points(&self) -> &[G] {
        &self.buffer[self.start..]
    }

    /// `|x[i] - y[j]|²`, where `x` is the points that were given, or the first of them.
    pub fn squares<T: Real>(&self, [x, y]: [&[&[T]]; 2]) -> Vec<f64> {
        let mut squares = self.sound_squares(x.len(), y);
        vectorized!(_ => for (row, x) in squares.chunks_exact_mut(y.len()).zip(x) {
            if row.contains(&0.0) {
                for (square, y) in row.iter_mut().zip(y).filter(|(square, _)| **square == 0.0) {
                    *square = squared_distance(x, y);
                }
            }
        });
        squares
    }

    /// Whether products in this precision keep the digits of most pairs among a sample of the points.
    /// In tight clusters they do not, and going by differences is slower than a wider precision.
    pub fn resolves<T: Real>(points: &[&[T]]) -> bool {
        let sample = Vec::from_iter(
            points
                .iter()
                .step_by(points.len().div_ceil(SAMPLE))
                .copied(),
        );
        let squares = Self::about_mean(&sample).sound_squares(sample.len(), &sample);
        let lost = squares.iter().filter(|&&square| square == 0.0).count();
        lost <= sample.len() + squares.len() / 8
    }

    /// The squared distances of the first `count` points, or 0 where too few digits are left.
    fn sound_squares<T: Real>(&self, count: usize, y: &[&[T]]) -> Vec<f64> {
        let mut squares = vec![0.0; count * y.len()];
        let size = (BLOCK.div_ceil(self.stride * size_of::<G>())).next_multiple_of(TILE[1]);
        let mut block = Self::about(self.origin.clone(), &y[..size.min(y.len())]);
        for (first, points) in (0..).step_by(size).zip(y.chunks(size)) {
            if first > 0 {
                block.replace(points);
            }
            let squares = &mut squares[first..];
            vectorized!(isa => self.against(isa, count, &block, squares, y.len()));
        }
        squares
    }

    /// Those to one block, in rows that are `width` apart.
    #[inline(always)]
    fn against<S: Simd>(&self, isa: S, count: usize, y: &Self, squares: &mut [f64], width: usize) {
        let (len, run) = (y.norms.len(), RUN / size_of::<G>());
        for i in (0..count).step_by(TILE[0]) {
            let height = TILE[0].min(count - i);
            for (k, j) in (0..self.stride)
                .step_by(run)
                .flat_map(|k| (0..len).step_by(TILE[1]).map(move |j| (k, j)))
            {
                let part = k..self.stride.min(k + run);
                let products = dots(
                    isa,
                    self.tile::<{ TILE[0] }>(i, &part),
                    y.tile::<{ TILE[1] }>(j, &part),
                );
                for (r, products) in products.iter().enumerate() {
                    for (c, &product) in products.iter().enumerate() {
                        if r < height && j + c < len {
                            squares[(i + r) * width + j + c] += product;
                        }
                    }
                }
            }
            for (i, x_norm) in (i..).zip(&self.norms[i..i + height]) {
                for (entry, y_norm) in squares[i * width..].iter_mut().zip(&y.norms) {
                    let square = x_norm + y_norm - 2.0 * *entry;
                    let least = G::TRUSTED * (x_norm + y_norm) + G::TINY;
                    let is_sound = (square > least) & (square < f64::INFINITY);
                    *entry = if is_sound { square } else { 0.0 };
                }
            }
        }
    }

    /// A part of `N` points from `first` on; the last point stands in for any beyond it.
    #[inline(always)]
    fn tile<const N: usize>(&self, first: usize, part: &Range<usize>) -> [&[G]; N] {
        let mut tile = [self.points(); N];
        for (at, point) in (first..).zip(&mut tile) {
            *point = &point[at.min(self.norms.len() - 1) * self.stride..][part.clone()];
        }
        tile
    }
}

/// Sets `sums` to the gradients of `sum(grads[i][j] · f(r[i][j]))` by `x` and by `y`. `weigh` turns
/// each `r²` into `grad · f'(r) / r`. Returns the entries that it leaves out, as their points are
/// too near.
pub(super) fn backprop<T: Real>(
    [x, y]: [&[&[T]]; 2],
    grads: &Matrix,
    weigh: impl Fn(&mut [f64], &[f64]),
    sums: [&mut [f64]; 2],
) -> Vec<(usize, usize, f64)> {
    let (dim, width, mut near) = (x[0].len(), y.len(), Vec::new());
    let x = Centered::<f64>::about_mean(x);
    let mut weights = x.sound_squares(grads.height, y);
    let y = Centered::about(x.origin.clone(), y);
    // The gradient by `x[i]` is the sum of `weights[i][j] · (x[i] - y[j])`.
    let mut totals = [Vec::new(), vec![0.0; width]];
    for (i, (row, grads)) in weights
        .chunks_exact_mut(width)
        .zip(grads.rows())
        .enumerate()
    {
        if row.contains(&0.0) {
            near.extend(
                (0..width)
                    .filter(|&j| row[j] == 0.0)
                    .map(|j| (i, j, grads[j])),
            );
        }
        weigh(row, grads);
        totals[0].push(sum(row));
        add_scaled(&mut totals[1], 1.0, row);
    }
    for (side, (sums, totals)) in sums.into_iter().zip(totals).enumerate() {
        let (own, other) = [(&x, &y), (&y, &x)][side];
        let points = own.points().chunks(own.stride);
        for ((sums, point), total) in sums.chunks_mut(dim).zip(points).zip(totals) {
            add_scaled(sums, total, point);
        }
        subtract_product(sums, &weights, side == 1, other);
    }
    near
}

/// Subtracts `weights`, or their transpose, times `points`.
fn subtract_product(sums: &mut [f64], weights: &[f64], transposed: bool, points: &Centered<f64>) {
    let (k, n) = (points.norms.len(), points.origin.len());
    let m = sums.len() / n;
    assert!(weights.len() == m * k && points.points().len() == k * points.stride);
    let (down, across) = if transposed { (1, m) } else { (k, 1) };
    let [down, across, stride, width] = [down, across, points.stride, n].map(|len| len as isize);
    let (a, b, c) = (
        weights.as_ptr(),
        points.points().as_ptr(),
        sums.as_mut_ptr(),
    );
    // SAFETY: the strides are those of matrices of the sizes just checked, and `sums` is borrowed
    // by nothing else.
    unsafe {
        matrixmultiply::dgemm(
            m, k, n, -1.0, a, down, across, b, stride, 1, 1.0, c, width, 1,
        )
    }
}

pub(super) trait Factor: Entry {
    /// A square below this share of `|x|² + |y|²` has lost too many digits.
    const TRUSTED: f64;
    /// A sum of products above this owes nothing that counts to underflow.
    const TINY: f64;
}

impl Factor for f32 {
    const TRUSTED: f64 = 1.0 / 32.0;
    const TINY: f64 = 1e-25;
}

impl Factor for f64 {
    const TRUSTED: f64 = 1.0 / 65536.0;
    const TINY: f64 = 1e-280;
}
