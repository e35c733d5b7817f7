//! The cost matrix of two sets of points, and the way back from it to the points.

use super::coupling::Entries;
use super::matrix::Matrix;
use super::products::{self, Centered};
use super::simd::{self, vectorized};
use crate::bound::{bound, bound_derivative};
use crate::check::first_failure;
use crate::{Ground, Real, Settings};

/// From this many coordinates on, SIMD lanes run along the coordinates instead of the points.
const MANY_COORDINATES: usize = 24;
/// With fewer, this many points of `y` are measured abreast.
const ABREAST: usize = 16;
/// A gradient of this many entries repays the copies that matrix products need.
const MANY_ENTRIES: usize = 96;

/// Whether there are points, and all are finite. The bound would hide one at infinity.
pub(crate) fn is_usable<T: Real>(points: &[&[T]]) -> bool {
    let is_finite = |point: &&[T]| first_failure(point, f64::is_finite).is_none();
    !points.is_empty() && vectorized!(_ => points.iter().all(is_finite))
}

/// `C`, `[x, y]`, from [usable](is_usable) points.
pub(crate) fn costs<T: Real>(
    settings: &Settings,
    [x, y]: [&[&[T]]; 2],
    is_rough: bool,
) -> Vec<f64> {
    // Only the rows' points are copied whole, so they should be the fewer.
    if suits_products(settings, x) && x.len() > 2 * y.len() {
        let entries = costs(settings, [y, x], is_rough);
        let (height, width) = (y.len(), x.len());
        return Matrix {
            height,
            width,
            entries,
        }
        .transposed()
        .entries;
    }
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
    /// `is_rough`, for `f32` points, allows an error of 1e-5 of each Euclidean distance, which takes
    /// half the time where there are many coordinates.
    pub fn new<T: Real>(settings: &Settings, x: &[&[T]], is_rough: bool) -> Self {
        let form = match (suits_products(settings, x), is_rough) {
            (false, _) => Form::Plain(widened(x)),
            // The trial is worth its time only for many points.
            (true, true) if x.len() < 128 || Centered::<f32>::resolves(x) => {
                Form::Single(Centered::about_mean(x))
            }
            (true, _) => Form::Double(Centered::about_mean(x)),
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
                vectorized!(_ => by_differences(settings.ground, x, y))
            }
        };
        vectorized!(_ => for part in costs.chunks_mut(2048) {
            finish(settings, part);
        });
        costs
    }
}

fn suits_products<T>(settings: &Settings, x: &[&[T]]) -> bool {
    settings.ground == Ground::Euclidean && x.first().is_some_and(|x| x.len() >= MANY_COORDINATES)
}

fn widened<T: Real>(points: &[&[T]]) -> Vec<f64> {
    let mut all = Vec::with_capacity(points.len() * points.first().map_or(0, |it| it.len()));
    for point in points {
        all.extend(point.iter().map(|&z| z.into()));
    }
    all
}

/// The distances, of which Euclidean ones are squared. Those must have few coordinates.
#[inline(always)]
fn by_differences<T: Real>(ground: Ground, x: &[f64], y: &[&[T]]) -> Vec<f64> {
    let (width, dim) = (y.len(), y[0].len());
    let mut costs = vec![0.0; x.len() / dim * width];
    let rows = costs.chunks_exact_mut(width).zip(x.chunks_exact(dim));
    if dim >= MANY_COORDINATES || ground == Ground::Hyperbolic {
        let y = widened(y);
        for (row, x) in rows {
            for (entry, y) in row.iter_mut().zip(y.chunks_exact(dim)) {
                *entry = ground.distance(x, y);
            }
        }
        return costs;
    }
    let panels = panels(y);
    for (row, x) in rows {
        match ground {
            Ground::Euclidean => fold(row, x, &panels, |sum, gap| sum + gap * gap),
            Ground::Manhattan => fold(row, x, &panels, |sum, gap| sum + gap.abs()),
            _ => fold(row, x, &panels, |top, gap| simd::larger(gap.abs(), top)),
        }
    }
    costs
}

/// A panel is each coordinate in turn of [`ABREAST`] points.
#[inline(always)]
fn panels<T: Real>(points: &[&[T]]) -> Vec<[f64; ABREAST]> {
    let dim = points[0].len();
    let mut panels = vec![[0.0; ABREAST]; points.len().div_ceil(ABREAST) * dim];
    for (j, point) in points.iter().enumerate() {
        for (axis, &z) in panels[j / ABREAST * dim..].iter_mut().zip(*point) {
            axis[j % ABREAST] = z.into();
        }
    }
    panels
}

#[inline(always)]
fn fold(row: &mut [f64], x: &[f64], panels: &[[f64; ABREAST]], add: impl Fn(f64, f64) -> f64) {
    for (entries, panel) in row.chunks_mut(ABREAST).zip(panels.chunks_exact(x.len())) {
        let mut sums = [0.0; ABREAST];
        for (x, y) in x.iter().zip(panel) {
            for (sum, y) in sums.iter_mut().zip(y) {
                *sum = add(*sum, x - y);
            }
        }
        match entries.first_chunk_mut() {
            Some(entries) => *entries = sums,
            None => entries.copy_from_slice(&sums[..entries.len()]),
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
    let dim = points[0][0].len();
    let [mut grad_x, mut grad_y] = points.map(|points| vec![0.0; points.len() * dim]);
    // Turns a row of squared distances into the weights of the points' differences.
    let weigh = |squares: &mut [f64], grads: &[f64]| {
        vectorized!(_ => match (settings.bounded, p) {
            (false, 1.0) => weigh_by(squares, grads, |square| outer / square.sqrt()),
            (false, 2.0) => weigh_by(squares, grads, |_| 2.0 * outer),
            _ => weigh_by(squares, grads, |square| by_distance(square.sqrt()) / square.sqrt()),
        })
    };
    let grads = match grads {
        Entries::Dense(dense)
            if ground == Ground::Euclidean && dense.entries.len() >= MANY_ENTRIES =>
        {
            let sums = [&mut grad_x[..], &mut grad_y];
            &Entries::Sparse(products::backprop(points, dense, weigh, sums))
        }
        _ => grads,
    };
    if matches!(grads, Entries::Sparse(entries) if entries.is_empty()) {
        return [grad_x, grad_y];
    }
    let [x, y] = points.map(widened);
    vectorized!(_ => grads.for_each(#[inline(always)] |i, j, grad| {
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

/// Replaces each square by its `grad · factor(square)`, or by 0 where that has no value.
#[inline(always)]
fn weigh_by(squares: &mut [f64], grads: &[f64], factor: impl Fn(f64) -> f64) {
    for (square, grad) in squares.iter_mut().zip(grads) {
        let (weight, has_value) = (grad * factor(*square), (*square > 0.0) & square.is_finite());
        *square = if has_value { weight } else { 0.0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes leave tiles, panels and blocks partly filled.
    #[test]
    fn every_form_agrees_with_one_entry_at_a_time() {
        let shapes = [
            (5, 37, 3),
            (37, 9, 17),
            (10, 11, 43),
            (50, 3, 24),
            (2, 90, 771),
        ];
        for ((m, n, dim), p) in shapes
            .into_iter()
            .flat_map(|it| [(it, 1.0), (it, 2.0), (it, 2.5)])
        {
            let numbers = Vec::from_iter((0..(m + n) * dim).map(|k| ((k * k) as f32).sin()));
            let points = Vec::from_iter(numbers.chunks(dim));
            // One point is in both clouds.
            let (x, y) = (&points[..m], &points[m - 1..][..n]);
            let settings = Settings {
                p,
                ..Settings::default()
            };
            let expected = Matrix::from_fn(m, n, |i, j| {
                let [x, y] = [x[i], y[j]].map(|point| widened(&[point]));
                Ground::Euclidean.distance(&x, &y).powf(p)
            });
            for (is_rough, most) in [(false, 1e-12), (true, 3e-5)] {
                let found = costs(&settings, [x, y], is_rough);
                assert_eq!(found.len(), m * n);
                for (found, expected) in found.iter().zip(&expected.entries) {
                    assert!((found - expected).abs() <= most * expected, "{m} {n} {dim}");
                }
            }
            let dense = Entries::Dense(expected.map(|i, j, _| ((i + 2 * j) as f64).cos()));
            let mut sparse = Vec::new();
            dense.for_each(|i, j, grad| sparse.push((i, j, grad)));
            let [found, expected] = [dense, Entries::Sparse(sparse)]
                .map(|grads| backprop(&settings, [x, y], &grads, 0.7).concat());
            for (found, expected) in found.iter().zip(&expected) {
                assert!((found - expected).abs() < 1e-9, "{m} {n} {dim} {p}");
            }
        }
    }
}
