use serde::{Deserialize, Serialize};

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
    pub fn distance(self, x: &[f64], y: &[f64]) -> f64 {
        let gaps = x.iter().zip(y).map(|(x, y)| (x - y).abs());
        match self {
            Self::Euclidean => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
            Self::Manhattan => gaps.sum(),
            // Unlike `f64::max`, this keeps a NaN.
            Self::Chebyshev => gaps.max_by(f64::total_cmp).unwrap_or(0.0),
            Self::Hyperbolic => 2.0 * Triangle::new(x, y).haversine().sqrt().asinh(),
        }
    }

    /// Adds `weight` times the gradient of the distance with respect to `x`. It is zero where the
    /// points coincide.
    pub(crate) fn backprop(
        self,
        x: &[f64],
        y: &[f64],
        softness: f64,
        weight: f64,
        gradient: &mut [f64],
    ) {
        let distance = self.distance(x, y);
        if distance == 0.0 {
            return;
        }
        let mut add = |derivative: &dyn Fn(f64, f64) -> f64| {
            for ((sum, &x), &y) in gradient.iter_mut().zip(x).zip(y) {
                *sum += weight * derivative(x, y);
            }
        };
        let sign = |gap: f64| if gap == 0.0 { 0.0 } else { gap.signum() };
        match self {
            Self::Euclidean => add(&|x, y| (x - y) / distance),
            Self::Manhattan => add(&|x, y| sign(x - y)),
            Self::Chebyshev => {
                // At softness 0 the largest differences share the gradient equally.
                let softness = softness.max(f64::EPSILON / 4.0);
                let share = |gap: f64| ((gap.abs() - distance) / distance + softness).max(0.0);
                let total: f64 = x.iter().zip(y).map(|(x, y)| share(x - y)).sum();
                add(&|x, y| sign(x - y) * share(x - y) / total);
            }
            Self::Hyperbolic => {
                let triangle = Triangle::new(x, y);
                let Triangle {
                    r,
                    s,
                    chord_squared,
                } = triangle;
                let haversine = triangle.haversine();
                let outer = 1.0 / (haversine.sqrt() * (1.0 + haversine).sqrt());
                let turning = r.sinh() / r * s.sinh() / 2.0;
                let radial = (r - s).sinh() / 2.0
                    + (r.cosh() * s.sinh() / 4.0 - turning / 2.0) * chord_squared;
                add(&|x, y| outer * (radial * (x / r) + turning * (x / r - y / s)));
            }
        }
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
