//! A plan between two items of a map, place by place. The explorer's comparison.js does the same.

use serde::Serialize;

use super::Move;
use crate::model::grid::squared_distance;
use crate::query::places;
use crate::{Model, Result};

const DESCRIBERS: usize = 3;

/// One of an item's [meanings](Model::meanings).
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// Its share of the item's points.
    pub share: f64,
    /// Those points, as indices into the item's cloud.
    pub points: Vec<usize>,
    /// The items that describe it.
    pub neighbors: Vec<String>,
}

/// Mass that two items have in one place, or that only one of them has in a place.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Part {
    /// The place of the first item, from 0, unless the mass is the second's alone.
    pub from: Option<usize>,
    /// The place of the second item, unless the mass is the first's alone.
    pub to: Option<usize>,
    /// The masses of the parts that an item is in sum to 1.
    pub mass: f64,
    /// Its share of the whole cost. A move gives half of its cost to each end.
    pub share: f64,
}

impl Model {
    pub(super) fn places(&self, item: &str) -> Result<Vec<Place>> {
        let meanings = self.meanings(item, DESCRIBERS)?.into_iter();
        let places = meanings.map(|meaning| Place {
            share: meaning.share,
            points: meaning.points,
            neighbors: meaning.neighbors.into_iter().map(String::from).collect(),
        });
        Ok(places.collect())
    }

    /// What is shared comes first, then the first item's own, then the second's. Two places that touch
    /// share the smaller of their masses.
    pub(super) fn parts(
        &self,
        rows: [usize; 2],
        places: &[Vec<Place>; 2],
        moves: &[Move],
    ) -> Vec<Part> {
        let [x, y] = rows.map(|row| self.cloud(row).as_chunks::<2>().0);
        let step = places::meaning_step(self);
        let touch = |a: &Place, b: &Place| {
            (a.points.iter()).any(|&a| {
                b.points
                    .iter()
                    .any(|&b| squared_distance(x[a], y[b]) <= step * step)
            })
        };
        let mut accounts = places
            .each_ref()
            .map(|own| Vec::from_iter(own.iter().map(Account::new)));
        let mut shared = Vec::new();
        for (from, a) in places[0].iter().enumerate() {
            for (to, b) in places[1].iter().enumerate() {
                let is_between =
                    |each: &&Move| a.points.contains(&each.from) && b.points.contains(&each.to);
                let (is_shared, [first, second]) = (touch(a, b), &mut accounts);
                let points = usize::from(is_shared) * first[from].own.min(second[to].own);
                shared.extend((points > 0).then_some((from, to, points)));
                for account in [&mut first[from], &mut second[to]] {
                    account.own -= points;
                    moves
                        .iter()
                        .filter(is_between)
                        .for_each(|each| account.add(each, is_shared));
                }
            }
        }
        let mass = |points: usize| points as f64 / x.len() as f64;
        let mut parts = Vec::new();
        for (from, to, points) in shared {
            let of = |end: &Account| {
                (end.cost - end.own_cost(mass(end.own))) * points as f64
                    / (end.points - end.own) as f64
            };
            let share = of(&accounts[0][from]) + of(&accounts[1][to]);
            parts.push(Part {
                from: Some(from),
                to: Some(to),
                mass: mass(points),
                share,
            });
        }
        for (side, accounts) in accounts.iter().enumerate() {
            for (place, account) in accounts.iter().enumerate().filter(|own| own.1.own > 0) {
                let [from, to] = [0, 1].map(|end| (end == side).then_some(place));
                let mass = mass(account.own);
                parts.push(Part {
                    from,
                    to,
                    mass,
                    share: account.own_cost(mass),
                });
            }
        }
        parts
    }
}

/// One place's half of the cost of its moves.
#[derive(Default)]
struct Account {
    points: usize,
    /// The points that the other item has no match for.
    own: usize,
    cost: f64,
    /// Of the moves to places that it does not touch.
    far_mass: f64,
    far_cost: f64,
}

impl Account {
    fn new(place: &Place) -> Self {
        let points = place.points.len();
        Self {
            points,
            own: points,
            ..Self::default()
        }
    }

    fn add(&mut self, each: &Move, is_near: bool) {
        self.cost += each.share / 2.0;
        if !is_near {
            self.far_mass += each.mass;
            self.far_cost += each.share / 2.0;
        }
    }

    /// Unmatched mass pays at the rate of the far moves, and the matched mass pays the rest.
    fn own_cost(&self, own_mass: f64) -> f64 {
        match self.own {
            0 => 0.0,
            own if own == self.points => self.cost,
            _ => self.far_cost * (own_mass / self.far_mass).min(1.0),
        }
    }
}
