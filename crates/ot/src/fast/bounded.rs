//! The bound `d = r / sqrt(1 + r²)` on any ground's distances `r`.

use super::lanes::{Lanes, vectorized};

/// Beyond this distance the bound's derivative is nearly 0, and would lead to subnormal numbers.
const FLAT: f32 = 1e6;

#[inline(always)]
fn cost<V: Lanes>(r: V, p: f32) -> V {
    let held = r.smaller(r.all(FLAT));
    let grown = held.mul_add(held, 1.0);
    match p {
        2.0 => held * held / grown,
        _ => (held / grown.sqrt()).power(p),
    }
}

/// Writes `d^p`, and returns it for the `largest` distance; or NaN if that is not finite, since
/// only `f64` can tell an overflow from a point at infinity.
pub fn costs<V: Lanes>(distances: &[V], largest: V, p: f32, out: &mut [V]) -> V {
    vectorized!(largest.token(), {
        for (entry, &r) in out.iter_mut().zip(distances) {
            *entry = cost(r, p);
        }
        largest.mul_add(0.0, cost(largest, p))
    })
}

/// Multiplies `grads` by `outer · d^(p - 1) · ∂d/∂r`, which is `outer · d^p / (r + r³)`.
pub fn chain<V: Lanes>(outer: V, costs: &[V], distances: &[V], grads: &mut [V]) {
    vectorized!(outer.token(), {
        for ((grad, &cost), &r) in grads.iter_mut().zip(costs).zip(distances) {
            let held = r.larger(r.all(1e-30)).smaller(r.all(FLAT));
            let derivative = cost / (held * held.mul_add(held, 1.0));
            *grad *= outer * derivative.zero_where(r.simd_gt(FLAT));
        }
    })
}
