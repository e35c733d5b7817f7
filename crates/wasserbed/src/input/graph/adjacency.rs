use std::collections::VecDeque;
use std::ops::Range;

use rand::seq::SliceRandom;

use super::PathFinder;
use crate::base::memory::prefetch;
use crate::base::random::Random;

/// Each node's arcs, in compressed rows.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    starts: Vec<usize>,
    ends: Vec<u32>,
    /// `None` if every length is 1.
    lengths: Option<Vec<f64>>,
}

/// The connected components, numbered by their first nodes.
#[derive(Clone)]
pub(crate) struct Components {
    pub of_node: Vec<u32>,
    pub sizes: Vec<usize>,
}

impl Components {
    /// The number of unordered pairs of nodes that a path joins.
    pub fn pairs(&self) -> u64 {
        self.sizes
            .iter()
            .map(|&size| size as u64 * (size as u64 - 1) / 2)
            .sum()
    }

    pub fn size_around(&self, node: u32) -> usize {
        self.sizes[self.of_node[node as usize] as usize]
    }
}

impl Adjacency {
    /// Both arcs of each edge. Sorted edges give sorted neighbours.
    pub fn new(nodes: usize, edges: &[(u32, u32, f64)]) -> Self {
        let mut starts = vec![0; nodes + 1];
        for &(a, b, _) in edges {
            starts[a as usize + 1] += 1;
            starts[b as usize + 1] += 1;
        }
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut next = starts.clone();
        let mut ends = vec![0; 2 * edges.len()];
        let mut lengths = edges
            .iter()
            .any(|edge| edge.2 != 1.0)
            .then(|| vec![0.0; ends.len()]);
        for (from, to, length) in edges
            .iter()
            .flat_map(|&(a, b, length)| [(a, b, length), (b, a, length)])
        {
            let slot = &mut next[from as usize];
            ends[*slot] = to;
            if let Some(lengths) = &mut lengths {
                lengths[*slot] = length;
            }
            *slot += 1;
        }
        Self {
            starts,
            ends,
            lengths,
        }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn arc_count(&self) -> usize {
        self.ends.len()
    }

    pub fn has_lengths(&self) -> bool {
        self.lengths.is_some()
    }

    pub fn neighbors(&self, node: u32) -> &[u32] {
        &self.ends[self.slots(node)]
    }

    /// Asks the cache for where the arcs of `node` are.
    pub fn prefetch_bounds(&self, node: u32) {
        prefetch(&self.starts[node as usize..][..1]);
    }

    /// `(neighbour, length)`.
    pub fn arcs(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        self.slots(node).map(|slot| {
            (
                self.ends[slot],
                self.lengths.as_ref().map_or(1.0, |lengths| lengths[slot]),
            )
        })
    }

    fn slots(&self, node: u32) -> Range<usize> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// Each node's `most` shortest arcs, ties at random. A search for the nearest `most` nodes finds
    /// the true distances here, and does not pay for a hub's other arcs.
    pub fn trimmed(&self, most: usize, random: &mut Random) -> Self {
        let (mut starts, mut ends, mut lengths) = (vec![0], Vec::new(), Vec::new());
        let mut arcs = Vec::new();
        for node in 0..self.node_count() as u32 {
            arcs.extend(self.arcs(node));
            arcs.shuffle(random);
            arcs.sort_by(|a, b| a.1.total_cmp(&b.1));
            for (to, length) in arcs.drain(..).take(most) {
                ends.push(to);
                lengths.extend(self.has_lengths().then_some(length));
            }
            starts.push(ends.len());
        }
        Self {
            starts,
            ends,
            lengths: self.has_lengths().then_some(lengths),
        }
    }

    /// For each node, the node fewest hops away that `is_wanted`, if a path leads to one.
    pub fn nearest_where(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<Option<u32>> {
        let nodes = 0..self.node_count() as u32;
        let mut nearest: Vec<_> = nodes.map(|node| is_wanted(node).then_some(node)).collect();
        let mut waiting: VecDeque<u32> = nearest.iter().flatten().copied().collect();
        while let Some(node) = waiting.pop_front() {
            for &neighbor in self.neighbors(node) {
                if nearest[neighbor as usize].is_none() {
                    nearest[neighbor as usize] = nearest[node as usize];
                    waiting.push_back(neighbor);
                }
            }
        }
        nearest
    }

    pub fn components(&self) -> Components {
        let mut of_node = vec![u32::MAX; self.node_count()];
        let mut sizes = Vec::new();
        let mut finder = PathFinder::new(self);
        for first in 0..self.node_count() {
            if of_node[first] == u32::MAX {
                let reached = finder.by_hops(first as u32, usize::MAX);
                reached
                    .iter()
                    .for_each(|&(node, _)| of_node[node as usize] = sizes.len() as u32);
                sizes.push(reached.len());
            }
        }
        Components { of_node, sizes }
    }
}
