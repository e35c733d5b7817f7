//! Shortest paths of a graph that has too many pairs to hold.

use std::borrow::Cow;
use std::ops::Range;

use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::block_order::{BLOCK, visits};
use super::near;
use crate::Result;
use crate::base::team::Team;
use crate::base::{random, stop};
use crate::input::graph::{Adjacency, Components, PathFinder};
use crate::train::loss::NearAndFar;
use crate::train::{Batch, Draw, Sampler};

/// A visit pairs a node with this many others, so its row is moved once for all. They are sources,
/// except that every second visit ends with near nodes: two visits are one group of the loss.
const VISIT_PAIRS: usize = NearAndFar::GROUP / 2;
const NEAR_PAIRS: usize = NearAndFar::NEAR;
/// The visits to each node in a round, and the pairs of each kind that they have.
const VISITS: usize = 8;
const ROUND_NEAR_PAIRS: usize = VISITS / 2 * NEAR_PAIRS;
const ROUND_FAR_PAIRS: usize = VISITS * VISIT_PAIRS - ROUND_NEAR_PAIRS;
/// Near pairs are drawn for this many nodes from one stream.
const CHUNK: usize = 1024;
/// Near pairs are a tiny share of all pairs. More weight keeps neighbourhoods better, and the mean
/// distortion worse.
const NEAR_WEIGHT: f32 = 0.055;

/// Trains in rounds, each on new sources and new near pairs.
pub(super) struct SampledPaths<'a> {
    adjacency: &'a Adjacency,
    components: Components,
    near_arcs: Cow<'a, Adjacency>,
    /// The nodes that have an edge.
    connected: Vec<u32>,
    /// The same, by component.
    members: Vec<Vec<u32>>,
    unit: f64,
    seed: u64,
    team: Team,
    /// The parts that `connected` is [divided](Sampler::divide) into, or 1.
    parts: usize,
    round: Option<u64>,
    /// For each far pair of a round: a source in each component.
    sources: Vec<Vec<u32>>,
    /// `[far pairs, nodes]`: each node's distance from its own source.
    distances: Vec<f32>,
    /// `[connected, ROUND_NEAR_PAIRS]`: a near node and its distance.
    near_pairs: Vec<(u32, f32)>,
}

impl<'a> SampledPaths<'a> {
    pub fn bytes(components: &Components) -> f64 {
        let (nodes, components) = (components.of_node.len(), components.sizes.len());
        (4 * ROUND_FAR_PAIRS * (nodes + components) + 8 * ROUND_NEAR_PAIRS * nodes) as f64
    }

    pub fn new(
        adjacency: &'a Adjacency,
        components: Components,
        unit: f64,
        seed: u64,
        team: &Team,
    ) -> Self {
        let connected = adjacency.nodes().filter(|&node| adjacency.degree(node) > 0);
        let (members, connected) = (
            components.group(connected.clone()),
            Vec::from_iter(connected),
        );
        Self {
            adjacency,
            components,
            near_arcs: near::arcs(adjacency, seed),
            members,
            unit,
            seed,
            team: team.clone(),
            parts: 1,
            round: None,
            sources: Vec::new(),
            distances: Vec::new(),
            near_pairs: vec![(0, 0.0); connected.len() * ROUND_NEAR_PAIRS],
            connected,
        }
    }

    fn draw_far(&mut self, round: u64) -> Result<()> {
        let choose = |index: usize| {
            let mut random = random::stream(self.seed, "far pairs", [round, index as u64]);
            let source = |members: &Vec<u32>| *members.choose(&mut random).unwrap_or(&0);
            self.members.iter().map(source).collect()
        };
        self.sources = (0..ROUND_FAR_PAIRS).map(choose).collect();
        let (nodes, own) = (self.adjacency.node_count(), self.team.own(ROUND_FAR_PAIRS));
        let mut distances = std::mem::take(&mut self.distances);
        distances.resize(own.len() * nodes, 0.0);
        let searches = distances.par_chunks_mut(nodes).zip(&self.sources[own]);
        searches.try_for_each_init(
            || PathFinder::new(self.adjacency),
            |finder, (distances, sources)| {
                let each = sources.iter().zip(&self.members);
                for (&source, members) in each.filter(|(_, members)| !members.is_empty()) {
                    for &(node, distance) in finder.from(source, members.len()) {
                        distances[node as usize] = (distance / self.unit) as f32;
                    }
                }
                stop::check()
            },
        )?;
        self.distances = self.team.join(distances)?;
        Ok(())
    }

    fn draw_near(&mut self, round: u64) {
        let own = match self.parts {
            1 => 0..self.connected.len(),
            parts => self.places(self.team.own(parts)),
        };
        let each = ROUND_NEAR_PAIRS;
        let chunks =
            (self.near_pairs.par_chunks_mut(CHUNK * each)).zip(self.connected.par_chunks(CHUNK));
        let is_own = |index: usize| index * CHUNK < own.end && (index + 1) * CHUNK > own.start;
        let chunks = chunks.enumerate().filter(|chunk| is_own(chunk.0));
        chunks.for_each_init(
            || PathFinder::new(&self.near_arcs),
            |finder, (index, (pairs, nodes))| {
                let random = &mut random::stream(self.seed, "near pairs", [round, index as u64]);
                for (groups, &node) in pairs.chunks_mut(each).zip(nodes) {
                    near::draw(&self.near_arcs, finder, node, groups, self.unit, random);
                }
            },
        );
    }

    /// The places in `connected` of some parts.
    fn places(&self, parts: Range<usize>) -> Range<usize> {
        let bound = |part: usize| self.connected.len() * part / self.parts;
        bound(parts.start)..bound(parts.end)
    }

    /// Pushes the pairs of the round's `visit` to the node at `place` in `connected`.
    fn visit(&self, place: usize, visit: usize, batch: &mut Batch) {
        let (node, nodes) = (self.connected[place], self.adjacency.node_count());
        let component = self.components.of_node[node as usize] as usize;
        let first_far = |visit: usize| visit * VISIT_PAIRS - visit / 2 * NEAR_PAIRS;
        for far in first_far(visit)..first_far(visit + 1) {
            let source = self.sources[far][component];
            batch.push(node, source, self.distances[far * nodes + node as usize]);
            batch.weights.push(f32::from(source != node));
        }
        let near = &self.near_pairs[place * ROUND_NEAR_PAIRS + visit / 2 * NEAR_PAIRS..];
        for &(other, distance) in &near[..visit % 2 * NEAR_PAIRS] {
            batch.push(node, other, distance);
            batch.weights.push(NEAR_WEIGHT);
        }
    }
}

impl Sampler for SampledPaths<'_> {
    fn prepare(&mut self, position: u64) -> Result<()> {
        let visited = self.connected.len().next_multiple_of(BLOCK);
        let round = position / (visited * VISITS * VISIT_PAIRS) as u64;
        if self.round != Some(round) {
            self.round = None;
            self.draw_far(round)?;
            self.draw_near(round);
            self.round = Some(round);
        }
        Ok(())
    }

    /// Sources get no gradient. Each is in a pair with every node, and would absorb the errors that
    /// those nodes must correct to fit each other.
    fn moves_right(&self) -> bool {
        false
    }

    fn divide(&mut self, parts: usize) -> Option<Vec<usize>> {
        if self.connected.len() < parts {
            return None;
        }
        (self.parts, self.round) = (parts, None);
        let first_row = |part: usize| self.connected[self.places(part..part).start] as usize;
        let (inner, end) = ((1..parts).map(first_row), self.adjacency.node_count());
        Some([0].into_iter().chain(inner).chain([end]).collect())
    }

    fn sample(&self, draw: Draw, batch: &mut Batch) {
        let places = self.places(draw.part..draw.part + 1);
        let (first, count, done) = (
            places.start,
            places.len(),
            draw.position / VISIT_PAIRS as u64,
        );
        let visits = visits(self.seed, count, done / BLOCK as u64).flat_map(|each| {
            // At any one time, different blocks meet different sources.
            let visit = ((each.pass + each.block as u64) % VISITS as u64) as usize;
            // Two nodes in a row have an even visit and an odd one, and swap in the next pass.
            let (even, swap) = (visit / 2 * 2, visit % 2);
            let place = move |at: usize| first + (each.block * BLOCK + (at ^ swap)) % count;
            (0..BLOCK).map(move |at| (place(at), even + at % 2))
        });
        let visits = visits.skip((done % BLOCK as u64) as usize);
        for (place, visit) in visits.take(draw.pairs / VISIT_PAIRS) {
            self.visit(place, visit, batch);
        }
    }
}
