//! Shortest paths of a graph that has too many pairs to hold.

use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;

use super::targets::{Target, Targets};
use crate::graph::{Adjacency, Components, PathFinder};
use crate::train::{Batch, Draw, Sampler};
use crate::{Result, random};

/// A round draws far pairs from this many new sources, and near pairs around every node.
const SOURCES: usize = 64;
const FAR_PAIRS_A_NODE: usize = 30;
const NEAR_PAIRS_A_NODE: usize = 2;
/// Near pairs come from a node's nearest this many.
const NEAR: usize = 32;
/// Near pairs are a tiny share of all pairs, and keep the neighbourhoods right at a small weight.
const NEAR_WEIGHT: f32 = 0.25;

/// Trains in rounds, each on a new sample of pairs.
pub(super) struct SampledPaths<'a> {
    adjacency: &'a Adjacency,
    trimmed: Adjacency,
    /// Nodes by the number of pairs that they are in, so that far pairs are uniform.
    sources: WeightedIndex<f64>,
    connected: Vec<u32>,
    unit: f64,
    round: Option<u64>,
    targets: Targets,
}

impl<'a> SampledPaths<'a> {
    pub fn bytes(nodes: usize) -> f64 {
        (nodes * (FAR_PAIRS_A_NODE + NEAR_PAIRS_A_NODE) * size_of::<Target>()) as f64
    }

    pub fn new(adjacency: &'a Adjacency, components: &Components, unit: f64, seed: u64) -> Self {
        let nodes = 0..adjacency.node_count() as u32;
        let partners = nodes
            .clone()
            .map(|node| (components.size_around(node) - 1) as f64);
        let connected: Vec<_> = nodes
            .filter(|&node| components.size_around(node) > 1)
            .collect();
        let far = (connected.len() * FAR_PAIRS_A_NODE).next_multiple_of(SOURCES);
        Self {
            adjacency,
            trimmed: adjacency.trimmed(NEAR, &mut random::stream(seed, "trim", [0, 0])),
            sources: WeightedIndex::new(partners).expect("a large graph has pairs"),
            unit,
            round: None,
            targets: Targets {
                list: vec![Target::default(); far + connected.len() * NEAR_PAIRS_A_NODE],
                seed,
            },
            connected,
        }
    }

    fn draw_round(&mut self, round: u64) {
        let Self {
            adjacency,
            trimmed,
            sources,
            connected,
            unit,
            targets: Targets { list, seed },
            ..
        } = self;
        let (near, far) = list.split_at_mut(connected.len() * NEAR_PAIRS_A_NODE);
        let far = far.par_chunks_mut(far.len() / SOURCES).enumerate();
        far.for_each_init(
            || PathFinder::new(adjacency),
            |finder, (index, targets)| {
                let mut random = random::stream(*seed, "far pairs", [round, index as u64]);
                let source = sources.sample(&mut random) as u32;
                let reached = finder.from(source, usize::MAX);
                targets.fill_with(|| {
                    let (node, distance) = reached[random.random_range(1..reached.len())];
                    Target::new(source, node, distance / *unit)
                });
            },
        );
        const CHUNK: usize = 4096;
        let near = near
            .par_chunks_mut(CHUNK * NEAR_PAIRS_A_NODE)
            .zip(connected.par_chunks(CHUNK))
            .enumerate();
        near.for_each_init(
            || PathFinder::new(trimmed),
            |finder, (index, (targets, sources))| {
                let mut random = random::stream(*seed, "near pairs", [round, index as u64]);
                for (targets, &source) in targets.chunks_mut(NEAR_PAIRS_A_NODE).zip(sources) {
                    let reached = finder.from(source, NEAR);
                    targets.fill_with(|| {
                        // Log-uniform in rank, so that the very nearest are not outnumbered.
                        let rank = (reached.len() as f32).powf(random.random()) as usize;
                        let (node, distance) = reached[rank.clamp(1, reached.len() - 1)];
                        Target {
                            weight: NEAR_WEIGHT,
                            ..Target::new(source, node, distance / *unit)
                        }
                    });
                }
            },
        );
    }
}

impl Sampler for SampledPaths<'_> {
    fn prepare(&mut self, position: u64) -> Result<()> {
        let round = position / self.targets.list.len() as u64;
        if self.round.replace(round) != Some(round) {
            self.draw_round(round);
        }
        Ok(())
    }

    /// A round's sources are in far more pairs than other nodes.
    fn most_touches(&self, step_pairs: usize) -> f32 {
        4.0 + 2.0 * step_pairs as f32 / self.connected.len() as f32
    }

    fn sample(&self, draw: Draw, batch: &mut Batch) {
        self.targets.sample(draw, batch);
    }
}
