//! Pairs from links and short random walks, against pairs drawn uniformly.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::anchors::Anchors;
use super::transitions::Transitions;
use crate::base::random::Random;
use crate::input::graph::Network;
use crate::train::{Batch, Draw, Sampler};

/// Gives an anchor with a neighbour, the end of a walk, and several negatives. The neighbour
/// keeps links shortest, and the walk orders the rest, which is what predicts unseen links.
pub(super) struct Walks<'a> {
    network: &'a Network,
    anchors: Anchors,
    transitions: Transitions<'a>,
}

/// The chance that a walk takes another step, which makes it about seven steps long.
const ONWARD: f32 = 0.85;

impl<'a> Walks<'a> {
    /// The pairs that share an anchor.
    pub const GROUP: usize = 8;

    /// Anchors are the rows from `first` on, with chances in proportion to √degree.
    pub fn new(network: &'a Network, first: usize) -> Self {
        let links = &network.links;
        let weight = |row| (links.degree(row) as f64).sqrt();
        Self {
            network,
            anchors: Anchors::new(first, links.nodes().skip(first).map(weight)),
            transitions: Transitions::new(links),
        }
    }

    /// The last row of a walk that is neither the anchor nor listed as having no link to it.
    fn walk(&self, anchor: u32, random: &mut Random) -> u32 {
        let mut row = self.transitions.step(anchor, random);
        let mut end = row;
        while random.random::<f32>() < ONWARD {
            row = self.transitions.step(row, random);
            if row != anchor && !self.network.non_links.joins(anchor, row) {
                end = row;
            }
        }
        end
    }

    /// Any other row; half of the time one of the anchor's listed non-links, if it has some.
    fn negative(&self, anchor: u32, random: &mut Random) -> u32 {
        let listed = self.network.non_links.neighbors(anchor).choose(random);
        if let Some(&row) = listed.filter(|_| random.random()) {
            return row;
        }
        let row = random.random_range(1..self.network.links.node_count() as u32);
        row - u32::from(row <= anchor)
    }
}

impl Sampler for Walks<'_> {
    fn divide(&mut self, parts: usize) -> Option<Vec<usize>> {
        self.anchors.divide(parts)
    }

    fn sample(&self, mut draw: Draw, batch: &mut Batch) {
        let random = &mut draw.random;
        for _ in 0..draw.pairs / Self::GROUP {
            let anchor = self.anchors.draw(draw.part, random);
            batch.push(anchor, self.transitions.step(anchor, random), 1.0);
            batch.push(anchor, self.walk(anchor, random), 1.0);
            // A draw that hits a link is labelled as one, so nothing is retried in a dense graph.
            for _ in 2..Self::GROUP {
                let other = self.negative(anchor, random);
                batch.push(anchor, other, self.transitions.strength(anchor, other));
            }
        }
    }
}
