//! A plan between two items of a map, with one row for each place.

use serde::Serialize;
use wasserbed_map::{Point, squared_distance};

use super::moves::Move;
use crate::{Geometry, Model, Result};

/// In points, the overlap that makes two places one: if they are side by side, and if either holds the
/// other's middle. One pair of points gives at most 1, and two about 1.6 under a map's entropy.
pub(super) const LEAST_OVERLAPS: [f64; 2] = [1.25, 0.1];

/// A place that one of two items is in, or both.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PlaceMass {
    /// Its number among the first item's places, if that is there.
    pub from: Option<usize>,
    /// Its number among the second item's.
    pub to: Option<usize>,
    /// The share of the first item's points that are there. These sum to 1.
    pub from_mass: f64,
    /// The same for the second item.
    pub to_mass: f64,
    /// Its share of the whole cost. A move gives half of its cost to each end.
    pub share: f64,
}

/// The shared places come first, then the first item's own, then the second's. `places` has the
/// points of each.
pub(super) fn split(
    model: &Model,
    rows: [usize; 2],
    places: &[Vec<&[usize]>; 2],
    moves: &[Move],
) -> Result<Vec<PlaceMass>> {
    let size = model.geometry().points;
    let part = |ends: [Option<usize>; 2]| {
        let [from, to] = [0, 1].map(|side| ends[side].map_or(&[][..], |at| places[side][at]));
        let ends_here =
            |it: &Move| u8::from(from.contains(&it.from)) + u8::from(to.contains(&it.to));
        let cost = |it: &Move| it.share * f64::from(ends_here(it)) / 2.0;
        PlaceMass {
            from: ends[0],
            to: ends[1],
            from_mass: from.len() as f64 / size as f64,
            to_mass: to.len() as f64 / size as f64,
            share: moves.iter().map(cost).sum(),
        }
    };
    let shared = &shared_places(model, rows, places, moves)?;
    let own = |side: usize| {
        let own = (0..places[side].len()).filter(move |&at| shared.iter().all(|it| it[side] != at));
        own.map(move |at| [0, 1].map(|end| (end == side).then_some(at)))
    };
    let both = shared.iter().map(|ends| ends.map(Some));
    Ok(both.chain(own(0)).chain(own(1)).map(part).collect())
}

/// The overlap of two places is Σ mass · (1 − length²) over the moves between them, so all overlaps
/// sum to 1 − distance². Two places are one if theirs is large enough, and a place takes the partner
/// that it overlaps most. The places of sets are made by regions, and so are one if those are.
fn shared_places(
    model: &Model,
    rows: [usize; 2],
    [first, second]: &[Vec<&[usize]>; 2],
    moves: &[Move],
) -> Result<Vec<[usize; 2]>> {
    let Geometry { points, scale, .. } = *model.geometry();
    let clouds = rows.map(|row| model.cloud(row).as_chunks().0);
    let (membership, places) = (
        model
            .has_members()
            .then(|| model.membership())
            .transpose()?,
        model.places(),
    );
    let region = |side: usize, place: usize| {
        membership
            .as_ref()?
            .of_place(&places, rows[side], place as u16)
            .last()
    };
    let mut candidates = Vec::new();
    for (from, a) in first.iter().enumerate() {
        for (to, b) in second.iter().enumerate() {
            let is_between = |it: &&Move| a.contains(&it.from) && b.contains(&it.to);
            let overlap = |it: &Move| it.mass * (1.0 - (it.length / scale).powi(2));
            let overlap: f64 = moves.iter().filter(is_between).map(overlap).sum();
            let [(x, u), (y, v)] = [moments(clouds[0], a), moments(clouds[1], b)];
            let holds_middle = squared_distance(x, y) <= 1.0 + u.max(v);
            let do_overlap = overlap * points as f64 >= LEAST_OVERLAPS[usize::from(holds_middle)];
            if region(0, from)
                .zip(region(1, to))
                .map_or(do_overlap, |(a, b)| a == b)
            {
                candidates.push((overlap, [from, to]));
            }
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut shared: Vec<[usize; 2]> = Vec::new();
    for (_, [from, to]) in candidates {
        if shared.iter().all(|it| it[0] != from && it[1] != to) {
            shared.push([from, to]);
        }
    }
    shared.sort_unstable();
    Ok(shared)
}

/// The mean of a place's points, and their mean squared distance from it.
fn moments(cloud: &[Point], place: &[usize]) -> (Point, f32) {
    let mean = |of: &dyn Fn(Point) -> f32| {
        place.iter().map(|&at| of(cloud[at])).sum::<f32>() / place.len() as f32
    };
    let middle = [0, 1].map(|axis| mean(&|point| point[axis]));
    (middle, mean(&|point| squared_distance(point, middle)))
}
