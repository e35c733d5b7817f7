//! One linear map from the space of the points to the plane.

use crate::Point;

const POWER_STEPS: usize = 200;

/// An orthogonal projection of Rᵏ onto a plane. For k ≤ 2 it leaves coordinates as they are.
#[derive(Clone, Debug)]
pub struct Projection {
    axes: [Vec<f64>; 2],
    variance_kept: f64,
}

impl Projection {
    /// The first two principal axes of `points`, an `[n, dim]` array with `dim` at least 1.
    pub fn fit(points: &[f32], dim: usize) -> Projection {
        if dim <= 2 {
            return Projection {
                axes: [unit(0, dim), unit(1, dim)],
                variance_kept: 1.0,
            };
        }
        let covariance = covariance(points, dim);
        let first = principal_axis(&covariance, &vec![0.0; dim]);
        let axes = [first.clone(), principal_axis(&covariance, &first)];
        let total: f64 = (0..dim).map(|i| covariance[i][i]).sum();
        let kept: f64 = axes
            .iter()
            .map(|axis| dot(axis, &times(&covariance, axis)))
            .sum();
        Projection {
            axes,
            variance_kept: if total > 0.0 {
                (kept / total).min(1.0)
            } else {
                1.0
            },
        }
    }

    pub(crate) fn axes(&self) -> &[Vec<f64>; 2] {
        &self.axes
    }

    /// The share of the points' variance that the plane shows.
    pub fn variance_kept(&self) -> f64 {
        self.variance_kept
    }

    /// Projects an `[n, dim]` array.
    pub fn apply(&self, points: &[f32]) -> Vec<Point> {
        let along = |axis: &[f64], point: &[f32]| {
            axis.iter().zip(point).map(|(a, &x)| a * f64::from(x)).sum()
        };
        let project = |point| [along(&self.axes[0], point), along(&self.axes[1], point)];
        points
            .chunks_exact(self.axes[0].len())
            .map(project)
            .collect()
    }
}

fn unit(axis: usize, dim: usize) -> Vec<f64> {
    (0..dim).map(|i| f64::from(i == axis)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

fn times(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The covariance, up to a constant factor.
fn covariance(points: &[f32], dim: usize) -> Vec<Vec<f64>> {
    let count = (points.len() / dim).max(1) as f64;
    let mean: Vec<f64> = (0..dim)
        .map(|i| {
            points
                .iter()
                .skip(i)
                .step_by(dim)
                .map(|&x| f64::from(x))
                .sum::<f64>()
                / count
        })
        .collect();
    let mut sums = vec![vec![0.0; dim]; dim];
    for point in points.chunks_exact(dim) {
        let centered: Vec<f64> = point
            .iter()
            .zip(&mean)
            .map(|(&x, mean)| f64::from(x) - mean)
            .collect();
        for (row, a) in sums.iter_mut().zip(&centered) {
            row.iter_mut()
                .zip(&centered)
                .for_each(|(sum, b)| *sum += a * b);
        }
    }
    sums
}

/// The direction of most variance at right angles to `taken`, by power iteration.
fn principal_axis(covariance: &[Vec<f64>], taken: &[f64]) -> Vec<f64> {
    let orthonormal = |mut vector: Vec<f64>| {
        let (before, along) = (dot(&vector, &vector).sqrt(), dot(&vector, taken));
        vector
            .iter_mut()
            .zip(taken)
            .for_each(|(x, t)| *x -= along * t);
        let length = dot(&vector, &vector).sqrt();
        (length > 1e-9 * before).then(|| vector.iter().map(|x| x / length).collect::<Vec<f64>>())
    };
    // An uneven start is at right angles to no axis that symmetric data could have.
    let start = (0..taken.len())
        .map(|i| 1.0 / (i as f64 + std::f64::consts::E))
        .collect();
    let mut axis = orthonormal(start)
        .or_else(|| orthonormal(unit(0, taken.len())))
        .unwrap_or_default();
    for _ in 0..POWER_STEPS {
        match orthonormal(times(covariance, &axis)) {
            Some(next) => axis = next,
            None => break,
        }
    }
    axis
}
