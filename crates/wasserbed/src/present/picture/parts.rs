//! A plan between two items of a map, place by place. The explorer's comparison.js does the same.

use serde::Serialize;
use wasserbed_map::squared_distance;

use super::moves::Move;
use crate::Model;

/// Mass that two items have in one place, or that only one of them has in a place.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PlaceMass {
    /// The place of the first item, from 0, unless the mass is the second's alone.
    pub from: Option<usize>,
    /// The place of the second item, unless the mass is the first's alone.
    pub to: Option<usize>,
    /// The masses of the parts that an item is in sum to 1.
    pub mass: f64,
    /// Its share of the whole cost. A move gives half of its cost to each end.
    pub share: f64,
}

/// What is shared comes first, then the first item's own, then the second's. Two places that touch
/// share the smaller of their masses. `places` has the points of each.
pub(super) fn split(
    model: &Model,
    rows: [usize; 2],
    places: &[Vec<&[usize]>; 2],
    moves: &[Move],
) -> Vec<PlaceMass> {
    let [x, y] = rows.map(|row| model.cloud(row).as_chunks::<2>().0);
    let step = model.place_step();
    let is_near = |a: usize, b: usize| squared_distance(x[a], y[b]) <= step * step;
    let [mut first, mut second] = places
        .each_ref()
        .map(|own| vec![PlaceCost::default(); own.len()]);
    let mut shared = Vec::new();
    for (from, a) in places[0].iter().enumerate() {
        for (to, b) in places[1].iter().enumerate() {
            let touch = a.iter().any(|&a| b.iter().any(|&b| is_near(a, b)));
            let is_between = |each: &&Move| a.contains(&each.from) && b.contains(&each.to);
            let free = (a.len() - first[from].matched).min(b.len() - second[to].matched);
            let points = if touch { free } else { 0 };
            shared.extend((points > 0).then_some((from, to, points)));
            for (end, size) in [(&mut first[from], a.len()), (&mut second[to], b.len())] {
                end.matched += points;
                end.unmatched_mass = (size - end.matched) as f64 / x.len() as f64;
                for each in moves.iter().filter(is_between) {
                    end.cost += each.share / 2.0;
                    if !touch {
                        end.far_mass += each.mass;
                        end.far_cost += each.share / 2.0;
                    }
                }
            }
        }
    }
    let part = |[from, to]: [_; 2], mass, share| PlaceMass {
        from,
        to,
        mass,
        share,
    };
    let mut parts = Vec::new();
    for (from, to, points) in shared {
        let of = |end: &PlaceCost| {
            (end.cost - end.unmatched_cost()) * points as f64 / end.matched as f64
        };
        let mass = points as f64 / x.len() as f64;
        let share = of(&first[from]) + of(&second[to]);
        parts.push(part([Some(from), Some(to)], mass, share));
    }
    for (side, costs) in [first, second].iter().enumerate() {
        for (place, own) in costs.iter().enumerate() {
            let ends = [0, 1].map(|end| (end == side).then_some(place));
            parts.push(part(ends, own.unmatched_mass, own.unmatched_cost()));
        }
    }
    parts.retain(|part| part.mass > 0.0);
    parts
}

/// One place's half of the cost of its moves.
#[derive(Clone, Default)]
struct PlaceCost {
    /// How many of its points are shared with the other item, and the mass of the rest.
    matched: usize,
    unmatched_mass: f64,
    cost: f64,
    /// Of the moves to places that it does not touch.
    far_mass: f64,
    far_cost: f64,
}

impl PlaceCost {
    /// far_cost · min(unmatched_mass / far_mass, 1), or the whole cost if nothing is matched.
    fn unmatched_cost(&self) -> f64 {
        match (self.matched, self.unmatched_mass) {
            (0, _) => self.cost,
            (_, 0.0) => 0.0,
            (_, mass) => self.far_cost * (mass / self.far_mass).min(1.0),
        }
    }
}
