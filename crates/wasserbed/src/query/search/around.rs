//! Lower bounds on a map, from the points around a query's own. All other points cost almost
//! exactly 1, so the items that have none here share one bound, and are never visited.

use foldhash::HashMap;

use crate::Model;
use crate::model::grid::{Grid, Point};

/// Each reach is tried if the one before did not settle the answer. Beyond the last, rounding is as
/// large as what a point saves.
pub(super) const REACHES: [f32; 4] = [4.0, 14.0, 45.0, 150.0];
/// Leaves room for the solver's tolerance.
const MARGIN: f32 = 0.998;
/// An item that is nowhere near needs none, since every plan has a mass of 1. This is for rounding.
const ROUNDING: f32 = 1.5e-5;

/// Numbers that are at most W, before the model's scale.
pub(super) struct Around {
    /// The rows with a point within reach, in no order.
    pub met: Vec<(u32, f32)>,
    pub others: f32,
}

/// What an item's points have saved so far.
struct Saved {
    before: f32,
    /// The latest point of the query that it has met, and the most that this one saves.
    point: usize,
    latest: f32,
}

/// Each point of the query must travel at least to the nearest point of the other cloud.
pub(super) fn around(grid: &Grid, model: &Model, query: &[Point], reach: f32) -> Around {
    let p = model.geometry().p as f32;
    let cost = |square: f32| match square / (1.0 + square) {
        cost if p == 2.0 => cost,
        cost => cost.powf(p / 2.0),
    };
    let far = cost(reach * reach);
    let mut savings = HashMap::<u32, Saved>::with_capacity_and_hasher(128, Default::default());
    for (point, &centre) in query.iter().enumerate() {
        let mut keep = |(row, square): (u32, f32)| {
            let (before, latest) = (0.0, 0.0);
            let saved = savings.entry(row).or_insert(Saved {
                before,
                point,
                latest,
            });
            if std::mem::replace(&mut saved.point, point) != point {
                saved.before += std::mem::take(&mut saved.latest);
            }
            saved.latest = saved.latest.max(far - cost(square));
        };
        // An item's points in one square follow each other.
        let last = grid.around(centre, reach).reduce(|run, next| {
            if run.0 == next.0 {
                return (run.0, run.1.min(next.1));
            }
            keep(run);
            next
        });
        last.into_iter().for_each(keep);
    }
    let least = far - ROUNDING * p;
    let bound = |(row, saved): (u32, Saved)| {
        let total = least - (saved.before + saved.latest) / query.len() as f32;
        (row, MARGIN * total.max(0.0).powf(1.0 / p))
    };
    Around {
        met: savings.into_iter().map(bound).collect(),
        others: least.max(0.0).powf(1.0 / p),
    }
}
