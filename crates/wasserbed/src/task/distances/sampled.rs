//! Shortest paths of a graph that has too many pairs to hold.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::block_order::{BLOCK, visits};
use super::far::FarPairs;
use super::near;
use crate::Result;
use crate::base::random;
use crate::base::team::Team;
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
    far_pairs: FarPairs<'a>,
    near_arcs: Cow<'a, Adjacency>,
    /// The nodes that have an edge.
    connected: Vec<u32>,
    unit: f64,
    seed: u64,
    team: Team,
    /// The parts that `connected` is [divided](Sampler::divide) into, or 1.
    parts: usize,
    round: Option<u64>,
    /// `[connected, ROUND_NEAR_PAIRS]`: a near node and its distance.
    near_pairs: Vec<(u32, f32)>,
}

impl<'a> SampledPaths<'a> {
    pub fn bytes(adjacency: &Adjacency, components: &Components) -> f64 {
        let (nodes, partners) = (
            adjacency.node_count(),
            FarPairs::width(adjacency, components),
        );
        (4 * ROUND_FAR_PAIRS * (nodes + partners) + 8 * ROUND_NEAR_PAIRS * nodes) as f64
    }

    pub fn new(
        adjacency: &'a Adjacency,
        components: Components,
        unit: f64,
        seed: u64,
        team: &Team,
    ) -> Self {
        let connected = adjacency.nodes().filter(|&node| adjacency.degree(node) > 0);
        let connected = Vec::from_iter(connected);
        Self {
            adjacency,
            far_pairs: FarPairs::new(adjacency, components, unit),
            near_arcs: near::arcs(adjacency, seed),
            unit,
            seed,
            team: team.clone(),
            parts: 1,
            round: None,
            near_pairs: vec![(0, 0.0); connected.len() * ROUND_NEAR_PAIRS],
            connected,
        }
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
        let node = self.connected[place];
        let first_far = |visit: usize| visit * VISIT_PAIRS - visit / 2 * NEAR_PAIRS;
        for far in first_far(visit)..first_far(visit + 1) {
            let (source, distance) = self.far_pairs.get(far, node);
            batch.push(node, source, distance);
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
            let stream = |draw: usize| random::stream(self.seed, "far pairs", [round, draw as u64]);
            self.far_pairs.draw(ROUND_FAR_PAIRS, stream, &self.team)?;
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
