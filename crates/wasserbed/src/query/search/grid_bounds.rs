//! Lower bounds on a map, from the points within a radius r of the query's own.
//!
//! With the cost c, Wᵖ ≥ meanᵢ minⱼ c(xᵢ, yⱼ) ≥ c(r) − meanᵢ gainᵢ, where gainᵢ = max(0, c(r) − minⱼ
//! c(xᵢ, yⱼ)). An item with no point within r has no gain, so it is never visited.

use foldhash::{HashMap, HashMapExt};
use wasserbed_map::Point;

use crate::model::grid::Grid;

/// Each is tried if the one before did not settle the answer. Beyond the last, a gain is as small as
/// the rounding error.
pub(super) const RADII: [f32; 4] = [4.0, 14.0, 45.0, 150.0];
/// Leaves room for the solver's tolerance. The far items need none, as every plan has a mass of 1.
const MARGIN: f32 = 0.998;
const ROUNDING: f32 = 1.5e-5;

/// An item's gains.
#[derive(Default)]
struct Gains {
    /// The sum over the query's points before `point`.
    earlier: f32,
    point: usize,
    /// The gain of `point` so far.
    current: f32,
}

/// Bounds on W before the model's scale: `(row, bound)` for the rows with a point within `radius`, in
/// no order, and one bound for all others.
pub(super) fn within(grid: &Grid, query: &[Point], p: f32, radius: f32) -> (Vec<(u32, f32)>, f32) {
    let cost = |square: f32| match square / (1.0 + square) {
        cost if p == 2.0 => cost,
        cost => cost.powf(p / 2.0),
    };
    let far = cost(radius * radius);
    let mut gains = HashMap::<u32, Gains>::with_capacity(128);
    for (point, &centre) in query.iter().enumerate() {
        let mut keep = |(row, square): (u32, f32)| {
            let gains = gains.entry(row).or_default();
            if std::mem::replace(&mut gains.point, point) != point {
                gains.earlier += std::mem::take(&mut gains.current);
            }
            gains.current = gains.current.max(far - cost(square));
        };
        // An item's points in one square follow each other, so one look-up serves them all.
        let last = grid.around(centre, radius).reduce(|run, next| {
            if run.0 == next.0 {
                return (run.0, run.1.min(next.1));
            }
            keep(run);
            next
        });
        last.into_iter().for_each(keep);
    }
    let root = |gain: f32| (far - ROUNDING * p - gain).max(0.0).powf(1.0 / p);
    let bound = |(row, gains): (u32, Gains)| {
        let mean = (gains.earlier + gains.current) / query.len() as f32;
        (row, MARGIN * root(mean))
    };
    (gains.into_iter().map(bound).collect(), root(0.0))
}
