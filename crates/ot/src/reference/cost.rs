//! The cost matrix of two sets of points, and the way back from it to the points.

use fearless_simd::{Level, dispatch};

use super::coupling::Entries;
use super::products;
use crate::bound::{bound, bound_derivative};
use crate::check::first_failure;
use crate::ground::squared_distance;
use crate::{Ground, Settings};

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
    let is_product = suits_products(ground, [x, y], dim);
    let mut costs = match (is_product, rough) {
        (true, true) => products::squares::<f32>(x, y, dim),
        (true, false) => products::squares::<f64>(x, y, dim),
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

/// The gradients of `outer · <grads, C>` by `x` and by `y`.
pub(super) fn backprop(
    settings: &Settings,
    [x, y]: [&[f64]; 2],
    dim: usize,
    grads: &Entries,
    outer: f64,
) -> [Vec<f64>; 2] {
    let Settings { ground, p, .. } = *settings;
    // Under the bound, a distance may overflow and still have a cost.
    let by_distance = |r: f64| match (r.is_finite() && r > 0.0, settings.bounded) {
        (false, _) => 0.0,
        (true, true) => outer * p * power(bound(r), p - 1.0) * bound_derivative(r),
        (true, false) => outer * p * power(r, p - 1.0),
    };
    let (mut grad_x, mut grad_y) = (vec![0.0; x.len()], vec![0.0; y.len()]);
    let rest;
    let grads = match grads {
        Entries::Dense(dense) if suits_products(ground, [x, y], dim) => {
            let sums = [&mut grad_x[..], &mut grad_y];
            rest = Entries::Sparse(products::backprop([x, y], dense, by_distance, sums));
            &rest
        }
        _ => grads,
    };
    dispatch!(Level::new(), _ => grads.for_each(#[inline(always)] |i, j, grad| {
        let (x, y) = (&x[i * dim..][..dim], &y[j * dim..][..dim]);
        let r = ground.distance(x, y);
        let weight = grad * by_distance(r);
        if weight != 0.0 {
            let sums = [&mut grad_x[i * dim..][..dim], &mut grad_y[j * dim..][..dim]];
            ground.backprop([x, y], r, settings.softness.into(), weight, sums);
        }
    }));
    [grad_x, grad_y]
}

fn suits_products(ground: Ground, [x, y]: [&[f64]; 2], dim: usize) -> bool {
    ground == Ground::Euclidean
        && dim >= MANY_COORDINATES
        && x.len().min(y.len()) >= MANY_POINTS * dim
}
