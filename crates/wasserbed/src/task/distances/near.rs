//! The near pairs of a large graph: a node's neighbour, and rivals that must not come before it.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::base::random::{self, Random};
use crate::input::graph::{Adjacency, PathFinder};
use crate::train::loss::NearAndFar;

/// Where edges have lengths, near pairs come from a node's nearest this many.
const NEAREST: usize = 32;

/// A rival is two steps away, or with this chance three.
const THIRD_STEP: f32 = 0.3;

pub(super) enum Near<'a> {
    Hops(&'a Adjacency),
    /// Each node's shortest arcs.
    Lengths(Adjacency),
}

impl<'a> Near<'a> {
    pub fn new(adjacency: &'a Adjacency, seed: u64) -> Self {
        match adjacency.has_lengths() {
            true => {
                Self::Lengths(adjacency.trimmed(NEAREST, &mut random::stream(seed, "trim", [0, 0])))
            }
            false => Self::Hops(adjacency),
        }
    }

    pub fn finder(&self) -> PathFinder<'_> {
        PathFinder::new(match self {
            Self::Hops(adjacency) => adjacency,
            Self::Lengths(trimmed) => trimmed,
        })
    }

    /// Fills `groups` of [`NearAndFar::NEAR`] with other nodes and their distances from `node`, which has an edge.
    pub fn draw(
        &self,
        node: u32,
        groups: &mut [(u32, f32)],
        unit: f64,
        finder: &mut PathFinder,
        random: &mut Random,
    ) {
        match self {
            Self::Hops(adjacency) => {
                for group in groups.chunks_mut(NearAndFar::NEAR) {
                    group[0] = (step(adjacency, node, node, random), (1.0 / unit) as f32);
                    for rival in &mut group[1..] {
                        let steps = 2 + usize::from(random.random::<f32>() < THIRD_STEP);
                        let (other, hops) = walk(adjacency, node, steps, random);
                        *rival = (other, (hops as f64 / unit) as f32);
                    }
                }
            }
            Self::Lengths(_) => {
                let reached = finder.from(node, NEAREST);
                groups.fill_with(|| {
                    // Log-uniform in rank, so that the very nearest are not outnumbered.
                    let rank = (reached.len() as f32).powf(random.random()) as usize;
                    let (other, distance) = reached[rank.clamp(1, reached.len() - 1)];
                    (other, (distance / unit) as f32)
                });
            }
        }
    }
}

/// A neighbour of `node` other than `back`, if it has one.
fn step(adjacency: &Adjacency, node: u32, back: u32, random: &mut Random) -> u32 {
    let (&last, others) = (adjacency.neighbors(node).split_last()).expect("the node has an edge");
    let choices = if back == node {
        adjacency.neighbors(node)
    } else {
        others
    };
    (choices.choose(random).copied().filter(|&next| next != back)).unwrap_or(last)
}

/// Where a walk ends, and how many hops away that is at most. It is exact for 1 and 2.
fn walk(adjacency: &Adjacency, node: u32, steps: usize, random: &mut Random) -> (u32, usize) {
    let (mut back, mut end, mut hops) = (node, step(adjacency, node, node, random), 1);
    for _ in 1..steps {
        let next = step(adjacency, end, back, random);
        if next == back || next == node {
            break;
        }
        hops = if adjacency.joins(node, next) {
            1
        } else {
            hops + 1
        };
        (back, end) = (end, next);
    }
    (end, hops)
}
