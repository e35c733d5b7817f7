//! The sampler's vectors, quantized for cosines, since reading random rows is bound by memory.

use multiversion::multiversion;
use wasserbed_stats::{SparseMatrix, squared_distance};

use super::Target;
use crate::base::memory::prefetch;
use crate::input::vectors::View;

pub(super) struct Table<'a> {
    dim: usize,
    rows: Rows<'a>,
}

enum Rows<'a> {
    /// The order of close neighbours needs every digit.
    Exact(&'a [f32]),
    Sparse(&'a SparseMatrix),
    /// A byte a number keeps the cosine of unit vectors to about 0.001.
    Bytes {
        codes: Vec<i8>,
        steps: Vec<f32>,
    },
}

impl<'a> Table<'a> {
    pub fn new(vectors: View<'a>, target: Target) -> Self {
        let vectors = match vectors {
            View::Dense(table) => table,
            View::Sparse(matrix) => {
                let (dim, rows) = (matrix.shape().1, Rows::Sparse(matrix));
                return Self { dim, rows };
            }
        };
        let (values, dim) = (
            vectors.to_slice().expect("the layout is standard"),
            vectors.ncols(),
        );
        if target != Target::Cosines {
            return Self {
                dim,
                rows: Rows::Exact(values),
            };
        }
        let (mut codes, mut steps) = (Vec::with_capacity(values.len()), Vec::new());
        for row in values.chunks_exact(dim) {
            let step = row.iter().fold(f32::MIN_POSITIVE, |most, value| {
                most.max(value.abs() / 127.0)
            });
            codes.extend(row.iter().map(|value| (value / step).round() as i8));
            steps.push(step);
        }
        Self {
            dim,
            rows: Rows::Bytes { codes, steps },
        }
    }

    pub fn prefetch(&self, row: u32) {
        match &self.rows {
            Rows::Exact(values) => prefetch(self.row(values, row)),
            Rows::Sparse(matrix) => prefetch(matrix.row(row as usize)),
            Rows::Bytes { codes, .. } => prefetch(self.row(codes, row)),
        }
    }

    /// With [`Target::Cosines`], a vector of zeros is at right angles to every other.
    pub fn squared_distance(&self, a: u32, b: u32) -> f32 {
        match &self.rows {
            Rows::Exact(values) => squared_distance(self.row(values, a), self.row(values, b)),
            Rows::Sparse(matrix) => matrix.squared_distance(a as usize, b as usize),
            Rows::Bytes { codes, steps } => {
                let product = dot(self.row(codes, a), self.row(codes, b)) as f32;
                (2.0 - 2.0 * product * steps[a as usize] * steps[b as usize]).max(0.0)
            }
        }
    }

    fn row<'b, T>(&self, all: &'b [T], row: u32) -> &'b [T] {
        &all[row as usize * self.dim..][..self.dim]
    }
}

#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
fn dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter()
        .zip(b)
        .map(|(&a, &b)| i32::from(a) * i32::from(b))
        .sum()
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::base::random;

    #[test]
    fn bytes_keep_the_distances_of_unit_vectors() {
        let values = random::normal(&mut random::stream(0, "test", [0, 0]), 20 * 250, 1.0);
        let mut vectors = Array2::from_shape_vec((20, 250), values).unwrap();
        wasserbed_stats::normalize_rows(&mut vectors);
        let view = View::Dense(vectors.view());
        let [exact, bytes] =
            [Target::RANKS, Target::Cosines].map(|target| Table::new(view, target));
        for (a, b) in (0..400).map(|at| (at / 20, at % 20)) {
            assert!((exact.squared_distance(a, b) - bytes.squared_distance(a, b)).abs() < 0.01);
        }
    }
}
