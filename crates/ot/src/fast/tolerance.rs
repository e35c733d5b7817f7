//! When an `f32` result can be trusted.
//!
//! Correcting marginals that are off by `error` in all moves half that much mass, at a price of at
//! most `spread` a unit, the range of a row of the cost. So the tolerance on the marginals is
//! tighter where the spread is far above the cost of the plan.

use super::lanes::Lanes;
use crate::{Accuracy, Settings};

/// What rounding may hide in the total error of the marginals.
pub const ROUNDING: f32 = 1e-7;
/// The largest cost over `reg` at which rounding the cost still leaves the plan alone.
pub const SHARPEST_PLAN: f32 = 2e4;
/// The same for the distance, which is far less sensitive.
pub const SHARPEST_VALUE: f32 = 1e6;
/// Below this, a cost may have lost digits to underflow.
pub const LEAST_COST: f32 = 1e-14;
pub const LARGEST_COST: f32 = 1e25;
/// The masses' gradients depend on a plan's weakest links, so its marginals must be this close.
pub const MASS_GOAL: f32 = 1e-5;
/// Keeps a lower bound below a distance that is itself off by its tolerance.
pub const BOUND_MARGIN: f32 = 0.998;

/// The lanes whose costs `f32` holds with room to spare.
#[inline(always)]
pub fn in_range<V: Lanes>(total: V, largest: V) -> V::Mask {
    total.simd_gt((largest * 1e-20).max(LEAST_COST)) & largest.simd_lt(LARGEST_COST)
}

/// The lanes whose result is accurate enough. A training step accepts a total of nearly 0.
#[inline(always)]
pub fn holds<V: Lanes>(settings: &Settings, total: V, largest: V) -> V::Mask {
    match settings.accuracy {
        Accuracy::Reported => in_range(total, largest),
        Accuracy::Training => in_range(largest, largest),
    }
}

/// The lanes raise each mass to about 1e-8. These are the ones where moving that much the longest
/// way is within a thousandth of the cost.
#[inline(always)]
pub fn outweighs_least_masses<V: Lanes>(total: V, largest: V, points: usize) -> V::Mask {
    total.simd_ge(largest * (1e-5 * points as f32))
}

/// `p` times the derivative of `distance = total^(1/p)`, or 0 where the cost has too few digits.
#[inline(always)]
pub fn root_derivative<V: Lanes>(distance: V, total: V) -> V {
    (distance / total).zero_where(total.simd_lt(LEAST_COST))
}

/// The total error of the marginals that is allowed for a plan of cost `total`.
#[inline(always)]
fn allowed<V: Lanes>(settings: &Settings, total: V, spread: V, largest: V) -> V {
    let p = settings.p as f32;
    // Near zero, errors count relative to a thousandth of the largest distance between points.
    let near_zero = largest * if p == 1.0 { 1e-3 } else { 1e-3_f32.powf(p) };
    let ratio = total.max(near_zero) * p / spread.max(LEAST_COST);
    match settings.accuracy {
        Accuracy::Reported => (ratio * 1e-3).min(5e-4),
        Accuracy::Training => (ratio * 0.1).max(4e-3).min(0.04),
    }
}

/// The error to aim for, given a lower `bound` on the cost.
#[inline(always)]
pub fn goal<V: Lanes>(settings: &Settings, bound: V, spread: V, largest: V) -> V {
    (allowed(settings, bound, spread, largest) * 0.9 - ROUNDING).max(4.0 * ROUNDING)
}

/// The lanes that are within the tolerance.
#[inline(always)]
pub fn met<V: Lanes>(settings: &Settings, error: V, total: V, spread: V, largest: V) -> V::Mask {
    (error + ROUNDING).simd_le(allowed(settings, total, spread, largest))
}
