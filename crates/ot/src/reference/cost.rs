//! The cost matrix of two sets of points, and the way back from it to the points.

use fearless_simd::{Level, dispatch};

use super::coupling::Entries;
use crate::bound::{bound, bound_derivative};
use crate::check::first_failure;
use crate::ground::squared_distance;
use crate::{Ground, Real, Settings};

/// From this many coordinates on, SIMD lanes run along the coordinates instead of the points.
const MANY_COORDINATES: usize = 24;
/// The fewest points on each side for which a matrix product repays its copies.
const MANY_POINTS: usize = 8;

/// Whether there are points, and all are finite. The bound would hide one at infinity.
pub(crate) fn is_usable(points: &[f64]) -> bool {
    !points.is_empty() && first_failure(points, f64::is_finite).is_none()
}

/// `C`, `[x's points, y's points]`, from [usable](is_usable) points. `is_rough` allows an error of 1e-5 of each
/// Euclidean distance, which takes half the time where there are many coordinates.
pub(crate) fn costs(
    settings: &Settings,
    [x, y]: [&[f64]; 2],
    dim: usize,
    is_rough: bool,
) -> Vec<f64> {
    dispatch!(Level::new(), _ => vectorized_costs(settings, [x, y], dim, is_rough))
}

#[inline(always)]
fn vectorized_costs(settings: &Settings, [x, y]: [&[f64]; 2], dim: usize, rough: bool) -> Vec<f64> {
    let (ground, width) = (settings.ground, y.len() / dim);
    let is_many = dim >= MANY_COORDINATES;
    let is_product =
        ground == Ground::Euclidean && is_many && x.len().min(y.len()) >= MANY_POINTS * dim;
    let mut costs = match (is_product, rough) {
        (true, true) => squares_by_product::<f32>(x, y, dim, 1.0 / 32.0),
        (true, false) => squares_by_product::<f64>(x, y, dim, 1.0 / 1024.0),
        (false, _) => vec![0.0; x.len() / dim * width],
    };
    let mut by_coordinate = Vec::with_capacity(if is_many { 0 } else { y.len() });
    for axis in (0..dim).filter(|_| !is_many) {
        by_coordinate.extend(y.chunks_exact(dim).map(|point| point[axis]));
    }
    // Euclidean entries are squares until they are finished.
    for (row, x) in costs.chunks_exact_mut(width).zip(x.chunks_exact(dim)) {
        match (ground, is_many) {
            _ if is_product => {}
            (Ground::Euclidean, false) => fold(row, x, &by_coordinate, |sum, gap| sum + gap * gap),
            (Ground::Manhattan, false) => fold(row, x, &by_coordinate, |sum, gap| sum + gap.abs()),
            (Ground::Chebyshev, false) => {
                fold(row, x, &by_coordinate, |top, gap| top.max(gap.abs()))
            }
            _ => {
                for (entry, y) in row.iter_mut().zip(y.chunks_exact(dim)) {
                    *entry = match ground {
                        Ground::Euclidean => squared_distance(x, y),
                        _ => ground.distance(x, y),
                    };
                }
            }
        }
    }
    for part in costs.chunks_mut(2048) {
        finish(settings, part);
    }
    costs
}

#[inline(always)]
fn fold(row: &mut [f64], x: &[f64], by_coordinate: &[f64], add: impl Fn(f64, f64) -> f64) {
    for (x, y) in x.iter().zip(by_coordinate.chunks_exact(row.len())) {
        for (entry, y) in row.iter_mut().zip(y) {
            *entry = add(*entry, x - y);
        }
    }
}

/// Applies the bound and the power.
#[inline(always)]
fn finish(settings: &Settings, row: &mut [f64]) {
    let mut exponent = settings.p;
    if settings.ground == Ground::Euclidean {
        if settings.bounded || exponent % 2.0 != 0.0 {
            row.iter_mut().for_each(|square| *square = square.sqrt());
        } else {
            exponent /= 2.0;
        }
    }
    if settings.bounded {
        row.iter_mut().for_each(|r| *r = bound(*r));
    }
    // `powf` is slow, so factors of 2 are squarings.
    while exponent % 2.0 == 0.0 {
        row.iter_mut().for_each(|r| *r *= *r);
        exponent /= 2.0;
    }
    if exponent != 1.0 {
        row.iter_mut().for_each(|r| *r = power(*r, exponent));
    }
}

/// `W` from `<C, P>`.
pub(crate) fn root(total: f64, p: f64) -> f64 {
    power(total, 1.0 / p)
}

#[inline(always)]
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        0.5 => base.sqrt(),
        1.0 => base,
        1.5 => base * base.sqrt(),
        3.0 => base * base * base,
        _ => base.powf(exponent),
    }
}

/// `|x|² + |y|² - 2 <x, y>` about the mean of `y`, in the precision of `T`. A square below the share
/// `trusted` of `|x|² + |y|²` has lost too many digits, and is found again from the differences.
#[inline(always)]
fn squares_by_product<T: Gemm>(x: &[f64], y: &[f64], dim: usize, trusted: f64) -> Vec<f64> {
    let mut mean = vec![0.0; dim];
    let share = dim as f64 / y.len() as f64;
    for point in y.chunks_exact(dim) {
        super::matrix::add_scaled(&mut mean, share, point);
    }
    let ((left, x_norms), (right, y_norms)) = (centered::<T>(x, &mean), centered::<T>(y, &mean));
    let mut squares = T::products(&left, &right, dim);
    let rows = squares.chunks_exact_mut(y_norms.len()).zip(x_norms);
    for ((row, x_norm), x) in rows.zip(x.chunks_exact(dim)) {
        // An overflow fails this too, and so does a square whose terms have underflowed.
        let is_sound = |square: f64, y_norm: f64| {
            (square > trusted * (x_norm + y_norm) + T::TINY) & (square < f64::INFINITY)
        };
        let mut all_sound = true;
        for (entry, &y_norm) in row.iter_mut().zip(&y_norms) {
            *entry = x_norm + y_norm - 2.0 * *entry;
            all_sound &= is_sound(*entry, y_norm);
        }
        if !all_sound {
            for ((entry, &y_norm), y) in row.iter_mut().zip(&y_norms).zip(y.chunks_exact(dim)) {
                if !is_sound(*entry, y_norm) {
                    *entry = squared_distance(x, y);
                }
            }
        }
    }
    squares
}

/// The points less `mean`, and their squared norms.
#[inline(always)]
fn centered<T: Real>(points: &[f64], mean: &[f64]) -> (Vec<T>, Vec<f64>) {
    let mut moved = vec![T::default(); points.len()];
    let mut norms = Vec::with_capacity(points.len() / mean.len());
    for (moved, point) in (moved.chunks_exact_mut(mean.len())).zip(points.chunks_exact(mean.len()))
    {
        for ((moved, z), mean) in moved.iter_mut().zip(point).zip(mean) {
            *moved = T::narrow(z - mean);
        }
        norms.push(squared_distance(point, mean));
    }
    (moved, norms)
}

trait Gemm: Real {
    /// A sum of products above this owes nothing that counts to underflow.
    const TINY: f64;

    /// `x yᵀ`, for rows of `dim` numbers.
    fn products(x: &[Self], y: &[Self], dim: usize) -> Vec<f64>;
}

macro_rules! gemm {
    ($real:ty, $gemm:ident, $tiny:literal) => {
        impl Gemm for $real {
            const TINY: f64 = $tiny;

            fn products(x: &[Self], y: &[Self], dim: usize) -> Vec<f64> {
                let (m, n, stride) = (x.len() / dim, y.len() / dim, dim as isize);
                let mut products = vec![0.0; m * n];
                let (x, y, out) = (x.as_ptr(), y.as_ptr(), products.as_mut_ptr());
                // SAFETY: these sizes and strides stay within the m × dim numbers of `x`, the
                // n × dim of `y` and the m × n of `products`, which is borrowed by nothing else.
                unsafe {
                    let width = n as isize;
                    matrixmultiply::$gemm(
                        m, dim, n, 1.0, x, stride, 1, y, 1, stride, 0.0, out, width, 1,
                    );
                }
                products.into_iter().map(f64::from).collect()
            }
        }
    };
}
gemm!(f32, sgemm, 1e-25);
gemm!(f64, dgemm, 1e-280);

/// The gradients of `outer · <grads, C>` by `x` and by `y`.
pub(super) fn backprop(
    settings: &Settings,
    [x, y]: [&[f64]; 2],
    dim: usize,
    grads: &Entries,
    outer: f64,
) -> [Vec<f64>; 2] {
    let Settings { ground, p, .. } = *settings;
    let (mut grad_x, mut grad_y) = (vec![0.0; x.len()], vec![0.0; y.len()]);
    dispatch!(Level::new(), _ => grads.for_each(#[inline(always)] |i, j, grad| {
        let (x, y) = (&x[i * dim..][..dim], &y[j * dim..][..dim]);
        let r = ground.distance(x, y);
        let by_r = match settings.bounded {
            true => power(bound(r), p - 1.0) * bound_derivative(r),
            false => power(r, p - 1.0),
        };
        // Under the bound, a distance may overflow and still have a cost.
        if r.is_finite() && r > 0.0 {
            let sums = [&mut grad_x[i * dim..][..dim], &mut grad_y[j * dim..][..dim]];
            ground.backprop([x, y], r, settings.softness.into(), outer * grad * p * by_r, sums);
        }
    }));
    [grad_x, grad_y]
}
