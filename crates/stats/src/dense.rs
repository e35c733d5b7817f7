//! Dense products, split over threads in blocks of a fixed size so that sums keep their order.

use multiversion::multiversion;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

const BLOCK_ROWS: usize = 1024;
/// Partial products held at once, which bounds their memory.
const BLOCKS_AT_ONCE: usize = 64;
const LANES: usize = 16;

/// `a · b`.
pub(crate) fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f32> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    let blocks: Vec<_> = a
        .axis_chunks_iter(Axis(0), BLOCK_ROWS)
        .zip(out.axis_chunks_iter_mut(Axis(0), BLOCK_ROWS))
        .collect();
    blocks
        .into_par_iter()
        .for_each(|(a, mut out)| general_mat_mul(1.0, &a, &b, 0.0, &mut out));
    out
}

/// `aᵀ · b` for two tall matrices, summed over blocks in double precision.
pub(crate) fn transposed_product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f64> {
    let blocks: Vec<_> = a
        .axis_chunks_iter(Axis(0), BLOCK_ROWS)
        .zip(b.axis_chunks_iter(Axis(0), BLOCK_ROWS))
        .collect();
    let mut sum = Array2::zeros((a.ncols(), b.ncols()));
    for group in blocks.chunks(BLOCKS_AT_ONCE) {
        let parts: Vec<_> = group.par_iter().map(|(a, b)| a.t().dot(b)).collect();
        for part in parts {
            sum.zip_mut_with(&part, |sum, &x| *sum += f64::from(x));
        }
    }
    sum
}

/// Scales each row to length 1, after which Euclidean distance ranks as the cosine does. Rows of
/// zeros stay as they are.
pub fn normalize_rows(vectors: &mut Array2<f32>) {
    for mut row in vectors.rows_mut() {
        let squares: f64 = row.iter().map(|&x| f64::from(x).powi(2)).sum();
        if squares > 0.0 {
            let scale = squares.sqrt().recip();
            row.mapv_inplace(|x| (f64::from(x) * scale) as f32);
        }
    }
}

#[inline(always)]
fn sum_over_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    sums.iter().sum::<f32>() + rest
}

/// `Σ aᵢ·bᵢ`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over_pairs(a, b, |a, b| a * b)
}

/// `Σ (aᵢ − bᵢ)²`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_over_pairs(a, b, |a, b| (a - b) * (a - b))
}
