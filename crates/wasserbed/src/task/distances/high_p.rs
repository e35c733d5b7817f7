//! The fit with a high p, where W is nearly the longest move of the best matching. As with a Chebyshev
//! vector, each point is then free to set apart the pairs that the others leave too near.

use crate::train::Anneal;
use crate::{Error, Geometry, Ground, Result, TrainOptions};

/// The p that a budget and the capacity study try.
pub const HIGH_P: f64 = 64.0;
/// From here on no one `reg` suits the costs, which are d^p, so transport is exact.
const LEAST_P: f64 = 4.0;
/// The gradient is at first spread over a pair's moves, and narrows to the longest as p rises.
const FIRST_P: f32 = 6.0;
/// Every cloud starts on one lattice, whose spacing is this many reaches. A point then keeps to its
/// own node, where from a heap it would be matched anew as it moves.
const SPACING: f32 = 4.0;
/// The powers of ten that `f64` holds on either side of 1, with room to spare.
const MOST_DIGITS: f64 = 300.0;

/// `shape` with exact transport, if its p is high and the options leave `reg` to the fit.
pub(super) fn resolve(shape: Geometry, options: &TrainOptions) -> Geometry {
    let is_free = options.reg.is_none() && options.init.is_none() && options.iterations.is_none();
    match is_free && shape.p >= LEAST_P {
        true => Geometry { reg: 0.0, ..shape },
        false => shape,
    }
}

/// Whether these clouds get this fit.
pub(super) fn suits(shape: &Geometry) -> bool {
    shape.points > 1 && shape.p >= LEAST_P && shape.reg == 0.0
}

/// The cloud that random ones are scattered around. Far from the origin, a small step on the
/// hyperbolic ground is a long way.
pub(super) fn centre(shape: &Geometry, reach: f32) -> Vec<f32> {
    let has_lattice = suits(shape) && shape.ground != Ground::Hyperbolic;
    shape.lattice(if has_lattice { SPACING * reach } else { 0.0 })
}

/// The p of a run's steps. Clouds that fit already do so only at their own p.
pub(super) fn schedule(shape: &Geometry, is_fitted: bool) -> Option<Anneal> {
    let last = shape.p as f32;
    let first = if is_fitted { last } else { FIRST_P.min(last) };
    suits(shape).then_some(Anneal(first, last))
}

/// Refuses a p at which d^p leaves `f64`, for a hundredth of a unit or for the lattice's width. Plans
/// and the explorer's distances are computed there.
pub(super) fn check(shape: &Geometry, reach: f32) -> Result<()> {
    let widest = f64::from(SPACING * reach) * shape.points as f64;
    let (p, most) = (shape.p, (MOST_DIGITS / widest.log10().max(2.0)).floor());
    if suits(shape) && p > most {
        let problem = format!(
            "must be at most {most} for these distances, not {p}, as their powers would leave 64-bit numbers"
        );
        return Err(Error::option("p", problem).with("lower it"));
    }
    Ok(())
}
