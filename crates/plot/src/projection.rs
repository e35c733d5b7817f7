//! One linear map from the space of the points to the plane.

use crate::{Point, add_scaled};

const POWER_STEPS: usize = 200;

/// An orthogonal projection of Rᵏ onto a plane. For k ≤ 2 it leaves coordinates as they are.
#[derive(Clone, Debug)]
pub struct Projection {
    pub(crate) axes: [Vec<f64>; 2],
    /// The share of the points' variance that the plane shows.
    pub variance_kept: f64,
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
        let variance = |axis: &[f64]| dot(axis, &times(&covariance, axis));
        let kept = variance(&axes[0]) + variance(&axes[1]);
        Projection {
            axes,
            // Without any variance the ratio is NaN, which `min` ignores.
            variance_kept: (kept / total).min(1.0),
        }
    }

    /// Projects an `[n, dim]` array.
    pub fn apply(&self, points: &[f32]) -> Vec<Point> {
        let [first, second] = &self.axes;
        let project = |point| [dot(first, point), dot(second, point)];
        points.chunks_exact(first.len()).map(project).collect()
    }
}

fn unit(axis: usize, dim: usize) -> Vec<f64> {
    (0..dim).map(|i| f64::from(i == axis)).collect()
}

fn dot(a: &[f64], b: &[impl Copy + Into<f64>]) -> f64 {
    a.iter().zip(b).map(|(x, &y)| x * y.into()).sum()
}

fn times(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The covariance, up to a constant factor.
fn covariance(points: &[f32], dim: usize) -> Vec<Vec<f64>> {
    let count = (points.len() / dim).max(1) as f64;
    let column = |i| points.iter().skip(i).step_by(dim).map(|&x| f64::from(x));
    let mean: Vec<f64> = (0..dim).map(|i| column(i).sum::<f64>() / count).collect();
    let mut sums = vec![vec![0.0; dim]; dim];
    for point in points.chunks_exact(dim) {
        let centered: Vec<f64> = (0..dim).map(|i| f64::from(point[i]) - mean[i]).collect();
        for (row, &factor) in sums.iter_mut().zip(&centered) {
            add_scaled(row, &centered, factor);
        }
    }
    sums
}

/// The direction of most variance at right angles to `taken`, by power iteration.
fn principal_axis(covariance: &[Vec<f64>], taken: &[f64]) -> Vec<f64> {
    let orthonormal = |mut vector: Vec<f64>| {
        let (before, along) = (dot(&vector, &vector).sqrt(), dot(&vector, taken));
        add_scaled(&mut vector, taken, -along);
        let length = dot(&vector, &vector).sqrt();
        (length > 1e-9 * before).then(|| vector.iter().map(|x| x / length).collect::<Vec<f64>>())
    };
    // An uneven start is at right angles to no axis that symmetric data could have.
    let start = (0..taken.len()).map(|i| 1.0 / (i as f64 + std::f64::consts::E));
    let start = orthonormal(start.collect()).or_else(|| orthonormal(unit(0, taken.len())));
    let mut axis = start.unwrap_or_default();
    for _ in 0..POWER_STEPS {
        match orthonormal(times(covariance, &axis)) {
            Some(next) => axis = next,
            None => break,
        }
    }
    axis
}
