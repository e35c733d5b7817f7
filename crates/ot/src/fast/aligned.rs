//! Clouds whose points are already in matching order, as a network's or a trained table's often are.
//!
//! If potentials `g` have `C[i][j] - C[i][i] + g[i] - g[j] >= margin` for all `i != j`, the identity
//! is the cheapest matching, and the entropic plan moves at most `n · exp(-margin / reg)` elsewhere.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::lanes::{Lanes, vectorized};
use super::tolerance::SHARPEST_PLAN;
use crate::{Accuracy, Settings};

/// Passes of Bellman and Ford's search for `g`. A lane that is still changing is not aligned.
const PASSES: usize = 6;
/// The plan moves at most `e` to minus this elsewhere, which costs about `2e-6 · reg`.
const SHARPNESS: f32 = 16.0;
/// So the cost must be at least this times `reg`.
const LEAST_TOTAL: f32 = 0.02;

/// The lanes whose plan is the identity, and its cost.
pub struct Aligned<V: Lanes> {
    pub lanes: V::Mask,
    pub total: V,
    size: usize,
}

impl<V: Lanes> Aligned<V> {
    /// For equal masses, and costs of `bases^exponent`. `g` has room for a row. `None` if no lane is.
    pub fn find(settings: &Settings, bases: &[V], exponent: f32, g: &mut [V]) -> Option<Self> {
        // Training shuffles its points, and other powers are too slow to take in each pass.
        if settings.accuracy == Accuracy::Training || !(exponent == 1.0 || exponent == 2.0) {
            return None;
        }
        vectorized!(bases[0].token(), {
            let (size, zero, reg) = (g.len(), bases[0].all(0.0), settings.reg as f32);
            let margin = reg * (SHARPNESS + (size as f32).ln());
            let cost = Costs(bases, exponent, size);
            let mut total = zero;
            // A swap of neighbours rules out nearly all clouds that are in no order.
            let mut lanes = V::Mask::splat(zero.token(), true);
            for i in 0..size {
                let j = if i == 0 { size - 1 } else { i - 1 };
                let kept = cost.at(i, i) + cost.at(j, j);
                lanes &= (cost.at(i, j) + cost.at(j, i)).simd_ge(kept + 2.0 * margin);
                total += cost.at(i, i);
            }
            total *= 1.0 / size as f32;
            lanes &= match reg > 0.0 {
                true => total.simd_ge(reg * LEAST_TOTAL) & total.simd_lt(reg * SHARPEST_PLAN),
                false => total.is_finite(),
            };
            g.fill(zero);
            let mut changed = lanes;
            for _ in 0..PASSES {
                if !(changed & lanes).any_true() {
                    break;
                }
                changed = V::Mask::splat(zero.token(), false);
                for (i, row) in bases.chunks_exact(size).enumerate() {
                    // The row's own entry must not lower its potential.
                    let own = std::mem::replace(&mut g[i], zero.all(f32::NEG_INFINITY));
                    let start = own - cost.at(i, i) - margin;
                    for (g, base) in g.iter_mut().zip(row) {
                        let reached = start
                            + if exponent == 2.0 {
                                *base * *base
                            } else {
                                *base
                            };
                        changed |= reached.simd_lt(*g);
                        *g = reached.min(*g);
                    }
                    g[i] = own;
                }
            }
            lanes &= !changed;
            lanes.any_true().then_some(Self { lanes, total, size })
        })
    }

    /// Puts the identity plan into those lanes of a matrix.
    pub fn write(&self, matrix: &mut [V]) {
        vectorized!(self.total.token(), {
            let mass = self.total.all(1.0 / self.size as f32);
            // Hidden from the compiler, which would make masked stores of it: some cores are slow at those.
            let ones = V::from_bits(!mass.all(0.0).to_bits());
            let kept = black_box(ones.zero_where(self.lanes)).to_bits();
            for entry in &mut *matrix {
                *entry = V::from_bits(entry.to_bits() & kept);
            }
            for entry in matrix.iter_mut().step_by(self.size + 1) {
                *entry += mass.zero_where(!self.lanes);
            }
        })
    }

    /// Likewise the derivative of `W` by each distance `d`: the plan times `(d / W)^(p - 1)`.
    pub fn differentiate(&self, distances: &[V], distance: V, p: f32, matrix: &mut [V]) {
        self.write(matrix);
        vectorized!(distance.token(), {
            let diagonal = matrix.iter_mut().zip(distances).step_by(self.size + 1);
            for (entry, &length) in diagonal.filter(|_| p == 2.0) {
                *entry *= self.lanes.select(length / distance, distance.all(1.0));
            }
        })
    }
}

/// Bases, their exponent of 1 or 2, and the length of a row.
struct Costs<'a, V>(&'a [V], f32, usize);

impl<V: Lanes> Costs<'_, V> {
    #[inline(always)]
    fn at(&self, i: usize, j: usize) -> V {
        let base = self.0[i * self.2 + j];
        if self.1 == 2.0 { base * base } else { base }
    }
}
