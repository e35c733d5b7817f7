//! The near pairs of a large graph: a node's neighbour, and negatives that must be farther than it.

use std::borrow::Cow;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::base::random::{self, Random};
use crate::input::graph::{Adjacency, PathFinder};
use crate::train::loss::NearAndFar;

/// Where edges have lengths, near pairs come from a node's nearest this many.
const NEAREST: usize = 32;
/// A negative is two steps away, or with this chance three.
const THIRD_STEP: f32 = 0.3;

/// The arcs that near pairs are found on: with lengths, only each node's shortest.
pub(super) fn arcs(adjacency: &Adjacency, seed: u64) -> Cow<'_, Adjacency> {
    match adjacency.has_lengths() {
        true => Cow::Owned(adjacency.trimmed(NEAREST, &mut random::stream(seed, "trim", [0, 0]))),
        false => Cow::Borrowed(adjacency),
    }
}

/// Fills `groups` of [`NearAndFar::NEAR`] with other nodes and their distances, in multiples of
/// `unit`, from `node`, which has an edge.
pub(super) fn draw(
    arcs: &Adjacency,
    finder: &mut PathFinder,
    node: u32,
    groups: &mut [(u32, f32)],
    unit: f64,
    random: &mut Random,
) {
    if arcs.has_lengths() {
        let reached = finder.from(node, NEAREST);
        return groups.fill_with(|| {
            // Log-uniform in rank, so that the very nearest are not outnumbered.
            let rank = (reached.len() as f32).powf(random.random()) as usize;
            let (other, distance) = reached[rank.clamp(1, reached.len() - 1)];
            (other, (distance / unit) as f32)
        });
    }
    for group in groups.chunks_mut(NearAndFar::NEAR) {
        group[0] = (step(arcs, node, node, random), (1.0 / unit) as f32);
        for negative in &mut group[1..] {
            let steps = 2 + usize::from(random.random::<f32>() < THIRD_STEP);
            let (other, hops) = walk(arcs, node, steps, random);
            *negative = (other, (hops as f64 / unit) as f32);
        }
    }
}

/// A uniformly random neighbour of `node` other than `back`, if it has one.
fn step(arcs: &Adjacency, node: u32, back: u32, random: &mut Random) -> u32 {
    let all = arcs.neighbors(node);
    let (&last, others) = all.split_last().expect("the node has an edge");
    let choices = if back == node { all } else { others };
    (choices.choose(random).copied().filter(|&next| next != back)).unwrap_or(last)
}

/// The end of a non-backtracking walk, and a bound on its hops that is exact for 1 and 2.
fn walk(arcs: &Adjacency, node: u32, steps: usize, random: &mut Random) -> (u32, usize) {
    let (mut back, mut end, mut hops) = (node, step(arcs, node, node, random), 1);
    for _ in 1..steps {
        let Some(from) = arcs.onward(end).filter(|&from| arcs.degree(from) > 0) else {
            break;
        };
        let next = step(
            arcs,
            from,
            if arcs.is_directed() { from } else { back },
            random,
        );
        if next == back || next == node || arcs.twin(node) == Some(next) {
            break;
        }
        hops = if arcs.joins(node, next) { 1 } else { hops + 1 };
        (back, end) = (end, next);
    }
    (end, hops)
}
