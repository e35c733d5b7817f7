//! The `f32` path: one pair in each SIMD lane, written once and compiled for every level.

// Kernels index several small arrays in step, which iterators would only obscure.
#![allow(clippy::needless_range_loop)]

mod aligned;
mod assignment;
mod bounded;
mod converge;
mod coupling;
mod direct;
mod fixed;
mod flat;
mod group;
mod hyperbolic;
mod implicit;
mod lanes;
mod laplacian;
mod map;
mod matching;
mod matrix;
#[cfg(test)]
mod tests;
mod tolerance;
mod transpose;
mod vectors;

use fearless_simd::Level;

use crate::job::{Job, Results};
use crate::{Ground, Pairs, Settings, Shape};
use group::Group;
use lanes::Lanes;
pub use lanes::MOST_LANES;
use vectors::Vectors;

/// The most vectors of working memory. Larger problems go to `f64`, one pair at a time.
const MOST_VECTORS: usize = (128 << 20) / (4 * MOST_LANES);

/// The solver for one shape at one SIMD level.
pub trait Engine: Send + Sync {
    fn solve(&mut self, job: &Job, results: Results);
    fn lower_bounds(&mut self, settings: &Settings, pairs: Pairs, bounds: &mut [f32]);
}

/// The engine of the best level that this processor has, unless the problem needs `f64`.
pub fn engine(settings: &Settings, shape: Shape) -> Option<Box<dyn Engine>> {
    let Shape { left, right, dim } = shape;
    let steps = settings.iterations.unwrap_or(0) as usize;
    let vectors = (left + right)
        .saturating_mul(4 * dim + 2 * steps + right)
        .saturating_add(10 * left * right);
    let reg_fits = settings.reg == 0.0 || (1e-25..1e25).contains(&settings.reg);
    let p_fits = settings.p <= 64.0 || matching::suits(settings, shape);
    (vectors <= MOST_VECTORS && reg_fits && p_fits).then(|| best(settings.ground, shape))
}

/// A name for the instructions that are used on this processor. Others may differ in the last digits.
pub fn simd_level() -> String {
    let level = format!("{:?}", Level::new());
    level
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect()
}

fn boxed<V: Lanes>(isa: V::Isa, ground: Ground, shape: Shape) -> Box<dyn Engine> {
    if Vectors::<V::Isa>::suits(ground, shape) {
        Box::new(Vectors::new(isa, shape.dim))
    } else {
        Box::new(Group::<V>::new(isa, shape))
    }
}

fn best(ground: Ground, shape: Shape) -> Box<dyn Engine> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        if let Some(isa) = Level::new().as_avx512() {
            return boxed::<fearless_simd::f32x16<_>>(isa, ground, shape);
        }
        if let Some(isa) = Level::new().as_avx2() {
            return boxed::<fearless_simd::f32x8<_>>(isa, ground, shape);
        }
    }
    baseline(ground, shape)
}

/// Four lanes of what every processor of the target has: SSE2, NEON, or plain arithmetic.
fn baseline(ground: Ground, shape: Shape) -> Box<dyn Engine> {
    #[cfg(target_feature = "sse2")]
    let isa = Level::baseline().as_sse2().expect("the target has SSE2");
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    let isa = Level::baseline().as_neon().expect("the target has NEON");
    #[cfg(not(any(
        target_feature = "sse2",
        all(target_arch = "aarch64", target_feature = "neon")
    )))]
    let isa = fearless_simd::Fallback::new();
    boxed::<fearless_simd::f32x4<_>>(isa, ground, shape)
}
