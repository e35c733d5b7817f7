//! Between rows of a table and vectors with one row a lane, in tiles of four by four.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, vectorized};

#[inline(always)]
fn flip<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((a, b), (c, d)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [a, b, c, d]
}

/// Fills lane `t` of `out` from row `rows[t]` of `table`. Spare lanes repeat the last row.
pub fn gather<V: Lanes>(isa: V::Isa, table: &[f32], rows: &[u32], out: &mut [V]) {
    vectorized!(isa, {
        let len = out.len();
        let (tiles, rest) = out.as_chunks_mut::<4>();
        for quad in 0..V::LEN / 4 {
            let row = |lane: usize| {
                let index = rows[(4 * quad + lane).min(rows.len() - 1)];
                table[index as usize * len..][..len].as_chunks::<4>()
            };
            let sources = [row(0), row(1), row(2), row(3)];
            for (at, tile) in tiles.iter_mut().enumerate() {
                let mut block = [f32x4::splat(isa, 0.0); 4];
                for lane in 0..4 {
                    block[lane] = f32x4::load_array_ref(isa, &sources[lane].0[at]);
                }
                for (vector, part) in tile.iter_mut().zip(&flip(block)) {
                    part.store_slice(&mut vector.as_mut_slice()[4 * quad..][..4]);
                }
            }
            for (at, vector) in rest.iter_mut().enumerate() {
                for lane in 0..4 {
                    vector[4 * quad + lane] = sources[lane].1[at];
                }
            }
        }
    })
}

/// Writes lane `t` of `vectors` to row `t` of `out`, for as many rows as it has.
pub fn scatter<V: Lanes>(isa: V::Isa, vectors: &[V], out: &mut [f32]) {
    vectorized!(isa, {
        let len = vectors.len();
        let (tiles, rest) = vectors.as_chunks::<4>();
        let (mut out, mut first) = (out, 0);
        while first < V::LEN && out.len() >= 4 * len {
            let mut row = || {
                out.split_off_mut(..len)
                    .unwrap_or_default()
                    .as_chunks_mut::<4>()
            };
            let mut targets = [row(), row(), row(), row()];
            for (at, tile) in tiles.iter().enumerate() {
                let mut block = [f32x4::splat(isa, 0.0); 4];
                for (part, vector) in block.iter_mut().zip(tile) {
                    *part = f32x4::from_slice(isa, &vector.as_slice()[first..][..4]);
                }
                for (target, part) in targets.iter_mut().zip(&flip(block)) {
                    part.store_array(&mut target.0[at]);
                }
            }
            for (at, vector) in rest.iter().enumerate() {
                for lane in 0..4 {
                    targets[lane].1[at] = vector[first + lane];
                }
            }
            first += 4;
        }
        for (row, lane) in out.chunks_mut(len).zip(first..) {
            for (entry, vector) in row.iter_mut().zip(vectors) {
                *entry = vector[lane];
            }
        }
    })
}
