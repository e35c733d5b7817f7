//! How likely each link between two kinds of item is, by a truncated SVD of A / (d_row^a d_column^b).
//!
//! Clouds that are fitted to the links alone overfit them, and predict fewer new ones.

use ndarray::Array2;
use wasserbed_stats::{SparseMatrix, Svd, dot};

use crate::Result;
use crate::base::run::Run;
use crate::input::graph::Adjacency;

/// The most factors. Factor k is shrunk by 1 - (σ / σ_k)², where σ is the first singular value left out.
pub(super) const RANK: usize = 96;
/// The powers a and b of the weighted degrees, which keep hubs from dominating every factor. The
/// second kind keeps most of its popularity.
const DEGREE_POWERS: [f32; 2] = [0.5, 0.15];

/// A vector for each row, whose product with one of the other kind is about the chance of a link.
pub(super) struct Factors(Array2<f32>);

impl Factors {
    pub fn new(links: &Adjacency, is_first: &[bool], run: &Run) -> Result<Self> {
        let (rows, weight) = (links.nodes(), weights(links));
        let damping = Vec::from_iter(rows.clone().map(|row| {
            let degree: f32 = links.arcs(row).map(|(_, length)| weight(length)).sum();
            let power = DEGREE_POWERS[usize::from(!is_first[row as usize])];
            degree.max(1e-6).powf(power)
        }));
        let entries = |row: u32| {
            let (damping, weight) = (&damping, &weight);
            let across = links.arcs(row).filter(|arc| !is_first[arc.0 as usize]);
            across.map(move |(other, length)| {
                let both = damping[row as usize] * damping[other as usize];
                (other, weight(length) / both)
            })
        };
        let first = Vec::from_iter(rows.filter(|&row| is_first[row as usize]));
        let matrix = first.iter().map(|&row| entries(row).collect()).collect();
        // At its full rank, a small graph would be reproduced exactly.
        let most = RANK.min(first.len().min(is_first.len() - first.len()).div_ceil(4));
        let Svd { left, values } = Svd::of_sparse(
            SparseMatrix::new(matrix, is_first.len()),
            most + 1,
            &wasserbed_stats::Alone,
            &mut |done| run.progress("factorising the links", done),
        )?;
        let (rank, left_out) = (most.min(values.len()), *values.get(most).unwrap_or(&0.0));
        let shrink = |axis: usize| 1.0 - (left_out / values[axis]).powi(2);
        let mut factors = Array2::zeros((is_first.len(), rank));
        for (&row, vector) in first.iter().zip(left.rows()) {
            let vector = vector.slice(ndarray::s![..rank]);
            for axis in 0..rank {
                factors[[row as usize, axis]] = vector[axis] * shrink(axis) * damping[row as usize];
            }
            for (other, entry) in entries(row) {
                let other = other as usize;
                (factors.row_mut(other)).scaled_add(entry * damping[other], &vector);
            }
        }
        Ok(Self(factors))
    }

    /// max(0, u·v).
    pub fn product(&self, a: u32, b: u32) -> f32 {
        let vector = |row: u32| (self.0.row(row as usize).to_slice()).unwrap_or_default();
        dot(vector(a), vector(b)).max(0.0)
    }
}

/// A link's entry of A from its length: √(strength / typical strength), from 0.1 to 10, so that
/// counts of plays or purchases do not outweigh the rest.
fn weights(links: &Adjacency) -> impl Fn(f64) -> f32 + use<> {
    let typical = typical_length(links);
    move |length| ((typical / length.max(f64::MIN_POSITIVE)).sqrt()).clamp(0.1, 10.0) as f32
}

/// The geometric mean.
pub(super) fn typical_length(links: &Adjacency) -> f64 {
    let arcs = links.nodes().flat_map(|row| links.arcs(row));
    let logs: f64 = arcs.map(|arc| arc.1.max(f64::MIN_POSITIVE).ln()).sum();
    (logs / links.arc_count().max(1) as f64).exp()
}
