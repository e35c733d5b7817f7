use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::Real;
use crate::names::named;

/// The metric between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ground {
    /// The straight-line distance.
    #[default]
    Euclidean,
    /// The sum of the coordinate differences.
    Manhattan,
    /// The largest coordinate difference.
    Chebyshev,
    /// Hyperbolic space of curvature −1; a point is given as its tangent vector at the origin.
    Hyperbolic,
}

named!(Ground, "ground", 4:
    Euclidean = "euclidean", Manhattan = "manhattan", Chebyshev = "chebyshev", Hyperbolic = "hyperbolic");

impl Ground {
    /// The distance between two points of one dimension.
    #[inline(always)]
    pub fn distance(self, x: &[f64], y: &[f64]) -> f64 {
        // Unlike `f64::max`, this keeps a NaN.
        let larger = |a: f64, b: f64| f64::from_bits(a.to_bits().max(b.to_bits()));
        match self {
            Self::Euclidean => squared_distance(x, y).sqrt(),
            Self::Manhattan => reduce_gaps(x, y, f64::abs, f64::add),
            Self::Chebyshev => reduce_gaps(x, y, f64::abs, larger),
            Self::Hyperbolic => 2.0 * Triangle::new(x, y).haversine().sqrt().asinh(),
        }
    }

    /// Adds `weight` times the gradients of a `distance` above 0 to `sums`, by `x` and by `y`.
    #[inline(always)]
    pub(crate) fn backprop(
        self,
        [x, y]: [&[f64]; 2],
        distance: f64,
        softness: f64,
        weight: f64,
        sums: [&mut [f64]; 2],
    ) {
        let signed = |gap: f64, size: f64| if gap == 0.0 { 0.0 } else { size * gap.signum() };
        match self {
            Self::Euclidean => {
                let factor = weight / distance;
                add_opposites([x, y], sums, |gap| factor * gap);
            }
            Self::Manhattan => add_opposites([x, y], sums, |gap| signed(gap, weight)),
            Self::Chebyshev => {
                // At softness 0 the largest differences share the gradient equally.
                let softness = softness.max(f64::EPSILON / 4.0);
                let share = |gap: f64| ((gap.abs() - distance) / distance + softness).max(0.0);
                let factor = weight / reduce_gaps(x, y, share, f64::add);
                add_opposites([x, y], sums, |gap| signed(gap, factor * share(gap)));
            }
            Self::Hyperbolic => {
                for ((x, y), sums) in [(x, y), (y, x)].into_iter().zip(sums) {
                    add_hyperbolic_gradient(x, y, weight, sums);
                }
            }
        }
    }
}

#[inline(always)]
pub(crate) fn squared_distance(x: &[impl Real], y: &[impl Real]) -> f64 {
    reduce_gaps(x, y, |gap| gap * gap, f64::add)
}

/// Joins `term(x[k] - y[k])` over all `k`, sixteen abreast, which the compiler turns into SIMD.
#[inline(always)]
fn reduce_gaps(
    x: &[impl Real],
    y: &[impl Real],
    term: impl Fn(f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let ((x_runs, x_rest), (y_runs, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
    let mut total = 0.0;
    if !x_runs.is_empty() {
        let mut lanes = [0.0; 16];
        for (x, y) in x_runs.iter().zip(y_runs) {
            for ((lane, &x), &y) in lanes.iter_mut().zip(x).zip(y) {
                *lane = join(*lane, term(x.into() - y.into()));
            }
        }
        for half in [8, 4, 2, 1] {
            for at in 0..half {
                lanes[at] = join(lanes[at], lanes[at + half]);
            }
        }
        total = lanes[0];
    }
    for (&x, &y) in x_rest.iter().zip(y_rest) {
        total = join(total, term(x.into() - y.into()));
    }
    total
}

/// A flat ground's gradient by `y` is minus that by `x`.
#[inline(always)]
fn add_opposites([x, y]: [&[f64]; 2], [by_x, by_y]: [&mut [f64]; 2], term: impl Fn(f64) -> f64) {
    for ((x, y), (by_x, by_y)) in x.iter().zip(y).zip(by_x.iter_mut().zip(by_y)) {
        let term = term(x - y);
        *by_x += term;
        *by_y -= term;
    }
}

fn add_hyperbolic_gradient(x: &[f64], y: &[f64], weight: f64, by_x: &mut [f64]) {
    let triangle = Triangle::new(x, y);
    let Triangle {
        r,
        s,
        chord_squared,
    } = triangle;
    let haversine = triangle.haversine();
    let outer = 1.0 / (haversine.sqrt() * (1.0 + haversine).sqrt());
    let turning = r.sinh() / r * s.sinh() / 2.0;
    let radial = (r - s).sinh() / 2.0 + (r.cosh() * s.sinh() / 4.0 - turning / 2.0) * chord_squared;
    for ((sum, x), y) in by_x.iter_mut().zip(x).zip(y) {
        *sum += weight * (outer * (radial * (x / r) + turning * (x / r - y / s)));
    }
}

/// Two hyperbolic points seen from the origin: their radii, and the chord between their directions.
#[derive(Clone, Copy)]
struct Triangle {
    r: f64,
    s: f64,
    chord_squared: f64,
}

impl Triangle {
    fn new(x: &[f64], y: &[f64]) -> Self {
        let radius = |z: &[f64]| z.iter().map(|z| z * z).sum::<f64>().sqrt() + 1e-150;
        let (r, s) = (radius(x), radius(y));
        let chord_squared = x.iter().zip(y).map(|(x, y)| (x / r - y / s).powi(2)).sum();
        Self {
            r,
            s,
            chord_squared,
        }
    }

    /// `sinh²(d / 2)`, by a law of cosines in which nothing cancels.
    fn haversine(self) -> f64 {
        let Self {
            r,
            s,
            chord_squared,
        } = self;
        ((r - s) / 2.0).sinh().powi(2) + r.sinh() * s.sinh() * chord_squared / 4.0
    }
}
