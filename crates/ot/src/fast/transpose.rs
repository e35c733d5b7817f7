//! Between rows of a table and vectors with one row a lane.
//!
//! A tile is four numbers of every row. Each run of four lanes is transposed by itself, which
//! every level does with its cheapest shuffles.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, MOST_LANES, vectorized};
use super::matrix::{blocks, window};

/// Transposes each run of four lanes. The compiler folds the slides and choices into shuffles.
#[inline(always)]
fn flip<V: Lanes>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ((ab_even, ab_odd), (cd_even, cd_odd)) = (swap_singles(a, b), swap_singles(c, d));
    let ((first, third), (second, fourth)) =
        (swap_doubles(ab_even, cd_even), swap_doubles(ab_odd, cd_odd));
    [first, second, third, fourth]
}

/// `[a0, b0, a2, b2]` and `[a1, b1, a3, b3]`.
#[inline(always)]
fn swap_singles<V: Lanes>(a: V, b: V) -> (V, V) {
    let even = V::Mask::from_bitmask(a.token(), 0x5555);
    (
        even.select(a, b.slide_within_blocks::<3>(b)),
        even.select(a.slide_within_blocks::<1>(a), b),
    )
}

/// `[a0, a1, b0, b1]` and `[a2, a3, b2, b3]`.
#[inline(always)]
fn swap_doubles<V: Lanes>(a: V, b: V) -> (V, V) {
    let (low, middle) = (
        V::Mask::from_bitmask(a.token(), 0x3333),
        a.slide_within_blocks::<2>(b),
    );
    (low.select(a, middle), low.select(middle, b))
}

/// Fills lane `t` of `out` from row `rows[t]` of `table`. Spare lanes repeat the last row.
pub fn gather<V: Lanes>(isa: V::Isa, table: &[f32], rows: &[u32], out: &mut [V]) {
    vectorized!(isa, {
        let len = out.len();
        let mut sources = [table; MOST_LANES];
        for lane in 0..V::LEN {
            sources[lane] = &table[rows[lane.min(rows.len() - 1)] as usize * len..][..len];
        }
        if len < 4 {
            for (at, vector) in out.iter_mut().enumerate() {
                for lane in 0..V::LEN {
                    vector[lane] = sources[lane][at];
                }
            }
            return;
        }
        for at in blocks::<4>(len) {
            let mut tile = [V::splat(isa, 0.0); 4];
            for row in 0..4 {
                tile[row] = V::from_runs(
                    #[inline(always)]
                    |run| f32x4::load_array_ref(isa, window(sources[4 * run + row], at)),
                );
            }
            out[at..][..4].copy_from_slice(&flip(tile));
        }
    })
}

/// Writes lane `t` of `vectors` to row `t` of `out`, for as many rows as it has.
pub fn scatter<V: Lanes>(isa: V::Isa, vectors: &[V], out: &mut [f32]) {
    vectorized!(isa, {
        let len = vectors.len();
        if len < 4 || out.len() < V::LEN * len {
            for (lane, row) in out.chunks_mut(len).enumerate() {
                for (entry, vector) in row.iter_mut().zip(vectors) {
                    *entry = vector[lane];
                }
            }
            return;
        }
        let (mut rest, mut targets) = (out, <[&mut [f32]; MOST_LANES]>::default());
        for lane in 0..V::LEN {
            (targets[lane], rest) = rest.split_at_mut(len);
        }
        for at in blocks::<4>(len) {
            let tile = flip(*window::<V, 4>(vectors, at));
            for lane in 0..V::LEN {
                tile[lane % 4]
                    .run(lane / 4)
                    .store_slice(&mut targets[lane][at..][..4]);
            }
        }
    })
}
