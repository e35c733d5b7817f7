//! The transition probabilities of a random walk along links.

use rand::Rng;

use crate::base::random::Random;
use crate::input::graph::Adjacency;

pub(super) struct Transitions<'a> {
    links: &'a Adjacency,
    /// For each row, the running total of its links' strengths, of which the strongest is 1. Empty
    /// if the links have no strengths.
    strengths: Vec<Box<[f64]>>,
}

impl<'a> Transitions<'a> {
    pub fn new(links: &'a Adjacency) -> Self {
        let running_total = |row| {
            let length = |(_, length): (u32, f64)| length.max(f64::MIN_POSITIVE);
            let shortest = links.arcs(row).map(length).fold(f64::MAX, f64::min);
            let totals = links.arcs(row).scan(0.0, |total, arc| {
                *total += shortest / length(arc);
                Some(*total)
            });
            totals.collect()
        };
        let rows = links.nodes().filter(|_| links.has_lengths());
        let strengths = rows.map(running_total).collect();
        Self { links, strengths }
    }

    /// A neighbour, with a chance in proportion to the strength of its link.
    pub fn step(&self, row: u32, random: &mut Random) -> u32 {
        let (neighbors, totals) = (self.links.neighbors(row), self.strengths.get(row as usize));
        let Some((total, before)) = totals.and_then(|totals| totals.split_last()) else {
            return neighbors[random.random_range(0..neighbors.len() as u32) as usize];
        };
        let drawn = total * random.random::<f64>();
        neighbors[before.partition_point(|&sum| sum <= drawn)]
    }

    /// The strength of a link over that of the anchor's strongest, or 0 if there is none.
    pub fn strength(&self, anchor: u32, other: u32) -> f32 {
        let at = self.links.neighbors(anchor).binary_search(&other);
        match (at, self.strengths.get(anchor as usize)) {
            (Err(_), _) => 0.0,
            (Ok(_), None) => 1.0,
            (Ok(at), Some(totals)) => (totals[at] - totals[..at].last().unwrap_or(&0.0)) as f32,
        }
    }
}
