//! The cost matrix of two sets of points, and the way back from it to the points.

use fearless_simd::{Level, dispatch};

use super::coupling::Entries;
use super::products::{self, Centered};
use crate::bound::{bound, bound_derivative};
use crate::check::first_failure;
use crate::ground::squared_distance;
use crate::{Ground, Real, Settings};

/// From this many coordinates on, SIMD lanes run along the coordinates instead of the points.
const MANY_COORDINATES: usize = 24;
/// The fewest rows for which a matrix product repays its copies.
const MANY_POINTS: usize = 8;

/// Whether there are points, and all are finite. The bound would hide one at infinity.
pub(crate) fn is_usable<T: Real>(points: &[&[T]]) -> bool {
    let is_finite = |point: &&[T]| first_failure(point, f64::is_finite).is_none();
    !points.is_empty() && dispatch!(Level::new(), _ => points.iter().all(is_finite))
}

/// `C`, `[x, y]`, from [usable](is_usable) points.
pub(crate) fn costs<T: Real>(
    settings: &Settings,
    [x, y]: [&[&[T]]; 2],
    is_rough: bool,
) -> Vec<f64> {
    Rows::new(settings, x, is_rough).costs(x, y)
}

/// The points of a cost matrix's rows, in the form that measures them fastest.
pub(crate) struct Rows(Settings, Form);

enum Form {
    Plain(Vec<f64>),
    Single(Centered<f32>),
    Double(Centered<f64>),
}

impl Rows {
    /// `is_rough` allows an error of 1e-5 of each Euclidean distance, which takes half the time
    /// where there are many coordinates.
    pub fn new<T: Real>(settings: &Settings, x: &[&[T]], is_rough: bool) -> Self {
        let form = match (suits_products(settings, x), is_rough) {
            (false, _) => Form::Plain(widened(x)),
            (true, true) => Form::Single(Centered::about_mean(x)),
            (true, false) => Form::Double(Centered::about_mean(x)),
        };
        Self(*settings, form)
    }

    /// `C`, `[x, y]`, where `x` is the points that were given, or the first of them.
    pub fn costs<T: Real>(&self, x: &[&[T]], y: &[&[T]]) -> Vec<f64> {
        let Self(settings, form) = self;
        let mut costs = match form {
            Form::Single(rows) => rows.squares([x, y]),
            Form::Double(rows) => rows.squares([x, y]),
            Form::Plain(rows) => {
                let x = &rows[..x.len() * y[0].len()];
                dispatch!(Level::new(), _ => by_differences(settings.ground, x, y))
            }
        };
        dispatch!(Level::new(), _ => for part in costs.chunks_mut(2048) {
            finish(settings, part);
        });
        costs
    }
}

fn suits_products<T>(settings: &Settings, x: &[&[T]]) -> bool {
    settings.ground == Ground::Euclidean && x.len() >= MANY_POINTS && x[0].len() >= MANY_COORDINATES
}

fn widened<T: Real>(points: &[&[T]]) -> Vec<f64> {
    let mut all = Vec::with_capacity(points.len() * points.first().map_or(0, |it| it.len()));
    for point in points {
        all.extend(point.iter().map(|&z| z.into()));
    }
    all
}

/// The distances, of which Euclidean ones are squared.
#[inline(always)]
fn by_differences<T: Real>(ground: Ground, x: &[f64], y: &[&[T]]) -> Vec<f64> {
    let (width, dim) = (y.len(), y[0].len());
    let mut costs = vec![0.0; x.len() / dim * width];
    let rows = costs.chunks_exact_mut(width).zip(x.chunks_exact(dim));
    if dim >= MANY_COORDINATES || ground == Ground::Hyperbolic {
        let y = widened(y);
        for (row, x) in rows {
            for (entry, y) in row.iter_mut().zip(y.chunks_exact(dim)) {
                *entry = match ground {
                    Ground::Euclidean => squared_distance(x, y),
                    _ => ground.distance(x, y),
                };
            }
        }
        return costs;
    }
    let mut by_coordinate = Vec::with_capacity(width * dim);
    for axis in 0..dim {
        by_coordinate.extend(y.iter().map(|point| point[axis].into()));
    }
    for (row, x) in rows {
        match ground {
            Ground::Euclidean => fold(row, x, &by_coordinate, |sum, gap| sum + gap * gap),
            Ground::Manhattan => fold(row, x, &by_coordinate, |sum, gap| sum + gap.abs()),
            _ => fold(row, x, &by_coordinate, |top, gap| top.max(gap.abs())),
        }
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

/// Applies the bound and the power to distances, of which Euclidean ones are squared.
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
pub(super) fn backprop<T: Real>(
    settings: &Settings,
    points: [&[&[T]]; 2],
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
    let (dim, [x, y]) = (points[0][0].len(), points.map(widened));
    let (mut grad_x, mut grad_y) = (vec![0.0; x.len()], vec![0.0; y.len()]);
    let rest;
    let grads = match grads {
        Entries::Dense(dense) if suits_products(settings, points[0]) => {
            let sums = [&mut grad_x[..], &mut grad_y];
            rest = Entries::Sparse(products::backprop(points, dense, by_distance, sums));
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
