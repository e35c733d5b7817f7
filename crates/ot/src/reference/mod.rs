//! The `f64` solver, for one pair at a time. It defines every result, and solves all that the `f32`
//! lanes do not: `f64` input, large clouds, clouds of mixed sizes, and cost matrices.
//!
//! These functions trust their input: [`Settings::validate`] and [`crate::transport`] check it.

pub(crate) mod cost;
pub(crate) mod coupling;
mod entropic;
mod matrix;
pub(crate) mod measure;
mod pair;
mod products;
mod simd;

use crate::{Batch, Gradient, Real, Request, Settings, Shape};
use matrix::Matrix;
use measure::Measure;
pub use pair::Solution;
pub(crate) use pair::{kind, solve_clouds, solve_matrix};
use simd::dot;

/// Two clouds.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The left cloud, `[m, dim]`.
    pub x: &'a [f64],
    /// The right cloud, `[n, dim]`.
    pub y: &'a [f64],
    /// Coordinates of a point.
    pub dim: usize,
    /// The masses of the points of `x`, scaled to sum to 1; equal if absent.
    pub a: Option<&'a [f64]>,
    /// The masses of the points of `y`.
    pub b: Option<&'a [f64]>,
}

impl<'a> Problem<'a> {
    /// Two clouds whose points have equal masses.
    pub fn uniform(x: &'a [f64], y: &'a [f64], dim: usize) -> Self {
        Self {
            x,
            y,
            dim,
            a: None,
            b: None,
        }
    }

    fn batch(self) -> Batch<'a, f64> {
        let Self { x, y, dim, a, b } = self;
        let (left, right) = (x.len() / dim, y.len() / dim);
        let shape = Shape { left, right, dim };
        Batch { shape, x, y, a, b }
    }
}

/// The distance `W = <C, P>^(1/p)`, the plan, and with a `rule` both gradients.
pub fn solve(settings: &Settings, problem: Problem, rule: Option<Gradient>) -> Solution {
    let mut request = Request::default();
    (request.settings, request.gradient) = (*settings, rule);
    solve_pair(problem.batch(), &request)
}

/// The Sinkhorn divergence `OT(x, y) - OT(x, x) / 2 - OT(y, y) / 2`, where
/// `OT = <C, P> + reg · KL(P | a × b)`, always converged. The plan is that of `x` against `y`.
pub fn divergence(settings: &Settings, problem: Problem, with_gradient: bool) -> Solution {
    let request = Request {
        settings: *settings,
        gradient: with_gradient.then_some(Gradient::Implicit),
        debias: true,
        ..Request::default()
    };
    solve_pair(problem.batch(), &request)
}

/// A lower bound on the exact distance, and so on `W`: the row minima of the cost, plus the
/// column minima of what remains.
pub fn lower_bound(settings: &Settings, problem: Problem) -> f64 {
    let [x, y] = Measure::pair(problem.batch());
    let (height, width, points) = (x.places.len(), y.places.len(), [x.points(), y.points()]);
    if !points.iter().all(|points| cost::is_usable(points)) {
        return f64::NAN;
    }
    let mut cost = Matrix {
        height,
        width,
        entries: cost::costs(settings, [&points[0], &points[1]], false),
    };
    let (by_row, by_column) = cost.reduce();
    (dot(&by_row, &x.masses) + dot(&by_column, &y.masses)).powf(1.0 / settings.p)
}

/// [`solve`] or [`divergence`], as `request` says, for a batch of one pair in either precision.
/// The result has the plan, and the accuracy of `f64`.
pub fn solve_pair<T: Real>(pair: Batch<T>, request: &Request) -> Solution {
    let mut request = *request;
    request.plan = true;
    solve_clouds(Measure::pair(pair), &request, false)
}

/// The same, but with only what is requested, and to the accuracy of `T`.
pub(crate) fn solve_as_requested<T: Real>(pair: Batch<T>, request: &Request) -> Solution {
    solve_clouds(Measure::pair(pair), request, is_rough::<T>(request))
}

/// Whether the accuracy of `f32` will do. The divergence is a small difference of large costs, and
/// the gradients by the masses hang on entries below its tolerance. Exact transport gains nothing by it.
pub(crate) fn is_rough<T>(request: &Request) -> bool {
    size_of::<T>() == size_of::<f32>()
        && !(request.debias || request.mass_gradient)
        && request.settings.reg > 0.0
}
