//! A group is one item against eight of the other kind, in the order of how likely their links are.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::factors::Factors;
use crate::base::random::Random;
use crate::input::graph::Network;
use crate::task::links::anchors::Anchors;
use crate::task::links::transitions::Transitions;
use crate::train::{Batch, Draw, Sampler};

/// For each pair of a group, the steps that lead to its other item; 0 is an item at random.
const STEPS: [usize; 8] = [1, 3, 3, 3, 3, 0, 0, 0];
pub(super) const GROUP: usize = STEPS.len();
/// A pair's target is its share of the group's scores: u·v + LINKED strength + WALKED + FLOOR, where
/// only the end of a walk gets WALKED. In a sparse graph, whose factors say little, the constants decide.
const LINKED: f32 = 0.02;
const WALKED: f32 = 0.01;
const FLOOR: f32 = 1e-4;

pub(super) struct Groups<'a> {
    network: &'a Network,
    is_first: &'a [bool],
    transitions: Transitions<'a>,
    factors: Factors,
    /// The rows of the second kind, and of the first.
    sides: [Vec<u32>; 2],
    frozen: u32,
    /// Over the rows after the frozen ones.
    anchors: Anchors,
}

impl<'a> Groups<'a> {
    /// At least one row from `frozen` on must have a link.
    pub fn new(
        network: &'a Network,
        is_first: &'a [bool],
        factors: Factors,
        frozen: usize,
    ) -> Self {
        let rows = 0..is_first.len() as u32;
        let side = |row: u32| usize::from(is_first[row as usize]);
        let weight = |row| (network.links.degree(row) as f64).sqrt();
        // Each kind gets half of the groups, however few its items are.
        let (moving, mut totals) = (rows.clone().skip(frozen), [f64::MIN_POSITIVE; 2]);
        (moving.clone()).for_each(|row| totals[side(row)] += weight(row));
        let chances = moving.map(|row| weight(row) / totals[side(row)]);
        Self {
            network,
            is_first,
            transitions: Transitions::new(&network.links),
            factors,
            sides: rows.partition(|&row| side(row) == 0).into(),
            frozen: frozen as u32,
            anchors: Anchors::new(frozen, chances),
        }
    }

    fn other(&self, anchor: u32, steps: usize, random: &mut Random) -> u32 {
        if steps > 0 {
            return (0..steps).fold(anchor, |row, _| self.transitions.step(row, random));
        }
        let listed = self.network.non_links.neighbors(anchor);
        let others = match !listed.is_empty() && random.random() {
            true => listed,
            false => &self.sides[usize::from(!self.is_first[anchor as usize])],
        };
        *others.choose(random).unwrap_or(&anchor)
    }

    fn score(&self, anchor: u32, other: u32, steps: usize) -> f32 {
        if self.network.non_links.joins(anchor, other) {
            return FLOOR;
        }
        // An added link may join two of one kind.
        let is_across = self.is_first[anchor as usize] != self.is_first[other as usize];
        self.factors.product(anchor, other) * f32::from(is_across)
            + LINKED * self.transitions.strength(anchor, other)
            + WALKED * f32::from(steps > 0)
            + FLOOR
    }

    /// An anchor, and perhaps one of its others with its place in the group.
    fn anchor(&self, part: usize, random: &mut Random) -> (u32, Option<(usize, u32)>) {
        let moving = self.anchors.draw(part, random);
        // An added item must also find its rank among the old ones, in the others' groups.
        if self.frozen > 0 && random.random() {
            let place = random.random_range(0..GROUP);
            let anchor = self.other(moving, STEPS[place], random);
            if !self.network.links.neighbors(anchor).is_empty() {
                return (anchor, Some((place, moving)));
            }
        }
        (moving, None)
    }
}

impl Sampler for Groups<'_> {
    fn divide(&mut self, parts: usize) -> Option<Vec<usize>> {
        self.anchors.divide(parts)
    }

    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        let random = &mut draw.random;
        for _ in 0..draw.pairs / GROUP {
            let (anchor, given) = self.anchor(draw.part, random);
            let mut others = STEPS.map(|steps| self.other(anchor, steps, random));
            if let Some((place, other)) = given {
                others[place] = other;
            }
            let scores: [f32; GROUP] =
                std::array::from_fn(|at| self.score(anchor, others[at], STEPS[at]));
            let total: f32 = scores.iter().sum();
            for (other, score) in others.into_iter().zip(scores) {
                batch.push(anchor, other, score / total);
            }
        }
    }
}
