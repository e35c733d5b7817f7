use std::collections::VecDeque;
use std::ops::Range;

use rand::seq::SliceRandom;

use crate::Kinds;
use crate::base::memory::prefetch;
use crate::base::random::Random;

/// Each node's arcs, in compressed sparse rows.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    starts: Vec<usize>,
    ends: Vec<u32>,
    /// Empty if every length is 1.
    lengths: Vec<f64>,
    /// Empty unless the graph is directed, when each of its nodes is two here, a source and a target,
    /// and an edge joins one of each. Then this is each one's other role.
    twins: Vec<Option<u32>>,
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
        let (mut next, mut ends) = (starts.clone(), vec![0; 2 * edges.len()]);
        let has_lengths = edges.iter().any(|edge| edge.2 != 1.0);
        let mut lengths = vec![0.0; if has_lengths { ends.len() } else { 0 }];
        for &(a, b, length) in edges {
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                ends[next[from]] = to;
                if has_lengths {
                    lengths[next[from]] = length;
                }
                next[from] += 1;
            }
        }
        Self {
            starts,
            ends,
            lengths,
            twins: Vec::new(),
        }
    }

    /// If the `kinds` are two roles, pairs up the `labels` of each node, and makes paths follow directions.
    pub fn set_roles<'a>(&mut self, kinds: Option<&Kinds>, labels: impl Iterator<Item = &'a str>) {
        let Some(kinds) = kinds.filter(|kinds| kinds.directed) else {
            return;
        };
        self.twins = vec![None; self.node_count()];
        for (a, b) in kinds.twins(labels) {
            (self.twins[a as usize], self.twins[b as usize]) = (Some(b), Some(a));
        }
    }

    pub fn is_directed(&self) -> bool {
        !self.twins.is_empty()
    }

    pub fn twin(&self, node: u32) -> Option<u32> {
        self.twins.get(node as usize).copied().flatten()
    }

    /// The lower of a node and its twin, which stands for both.
    pub fn first_role(&self, node: u32) -> u32 {
        node.min(self.twin(node).unwrap_or(node))
    }

    /// The node whose arcs a path takes once it has come to `node`. So a path from a source comes only
    /// to targets, and one from a target runs backwards and comes only to sources.
    pub fn onward(&self, node: u32) -> Option<u32> {
        self.twins.get(node as usize).copied().unwrap_or(Some(node))
    }

    /// Edges `(a, b, length)` in any order. Of repeated ones the shortest is kept.
    pub fn simple(nodes: usize, edges: impl Iterator<Item = (u32, u32, f64)>) -> Self {
        let mut edges = Vec::from_iter(edges.map(|(a, b, length)| (a.min(b), a.max(b), length)));
        edges.sort_unstable_by_key(|&(a, b, length)| (a, b, length.to_bits()));
        edges.dedup_by_key(|&mut (a, b, _)| (a, b));
        Self::new(nodes, &edges)
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.node_count() as u32
    }

    pub fn arc_count(&self) -> usize {
        self.ends.len()
    }

    pub fn has_lengths(&self) -> bool {
        !self.lengths.is_empty()
    }

    pub fn neighbors(&self, node: u32) -> &[u32] {
        &self.ends[self.slots(node)]
    }

    pub fn degree(&self, node: u32) -> usize {
        self.slots(node).len()
    }

    /// Whether an edge joins two nodes.
    pub fn joins(&self, a: u32, b: u32) -> bool {
        self.neighbors(a).binary_search(&b).is_ok()
    }

    /// Prefetches the offsets of the arcs of `node`.
    pub fn prefetch_bounds(&self, node: u32) {
        prefetch(&self.starts[node as usize..][..1]);
    }

    /// `(neighbour, length)`.
    pub fn arcs(&self, node: u32) -> impl Iterator<Item = (u32, f64)> {
        (self.slots(node)).map(|slot| (self.ends[slot], *self.lengths.get(slot).unwrap_or(&1.0)))
    }

    /// Each edge once, as `(lower node, higher node, length)`.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        self.nodes().flat_map(move |from| {
            let onward = self.arcs(from).filter(move |&(to, _)| to > from);
            onward.map(move |(to, length)| (from, to, length))
        })
    }

    fn slots(&self, node: u32) -> Range<usize> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// Each node's `most` shortest arcs, ties at random. A search for the nearest `most` nodes finds
    /// the true distances here, and does not pay for a hub's other arcs.
    pub fn trimmed(&self, most: usize, random: &mut Random) -> Self {
        let (mut trimmed, mut arcs) = (Self::new(0, &[]), Vec::new());
        for node in self.nodes() {
            arcs.extend(self.arcs(node));
            arcs.shuffle(random);
            arcs.sort_by(|a, b| a.1.total_cmp(&b.1));
            for (to, length) in arcs.drain(..).take(most) {
                trimmed.ends.push(to);
                trimmed.lengths.push(length);
            }
            trimmed.starts.push(trimmed.ends.len());
        }
        trimmed.twins.clone_from(&self.twins);
        trimmed
    }

    /// The nodes that are one step from `node`, whatever the direction.
    pub(super) fn around(&self, node: u32) -> impl Iterator<Item = u32> {
        self.twin(node)
            .into_iter()
            .chain(self.neighbors(node).iter().copied())
    }

    /// `(node, parent)` for each node that a breadth-first search from all the roots finds, in the
    /// order of finding. It ignores directions.
    pub fn forest(&self, is_root: impl Fn(u32) -> bool) -> Vec<(usize, usize)> {
        let mut seen = Vec::from_iter(self.nodes().map(is_root));
        let mut queue = VecDeque::from_iter(self.nodes().filter(|&node| seen[node as usize]));
        let mut forest = Vec::new();
        while let Some(parent) = queue.pop_front() {
            for node in self.around(parent) {
                if !std::mem::replace(&mut seen[node as usize], true) {
                    forest.push((node as usize, parent as usize));
                    queue.push_back(node);
                }
            }
        }
        forest
    }

    /// For each node, the value of the node fewest hops away that has one, if a path leads to it.
    pub fn nearest<T: Copy>(&self, value: impl Fn(u32) -> Option<T>) -> Vec<Option<T>> {
        let mut nearest = Vec::from_iter(self.nodes().map(value));
        for (node, parent) in self.forest(|node| nearest[node as usize].is_some()) {
            nearest[node] = nearest[parent];
        }
        nearest
    }
}
