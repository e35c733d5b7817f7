//! The nodes that a node has no edge to, reached by number, so that no sampler retries.

use rand::Rng;

use super::Adjacency;
use crate::base::random::Random;

impl Adjacency {
    /// The number of other nodes that are not neighbours.
    pub fn stranger_count(&self, node: u32) -> u32 {
        (self.node_count() - 1 - self.neighbors(node).len()) as u32
    }

    /// The stranger that has `rank` others before it. Neighbours must be sorted and distinct.
    pub fn stranger(&self, node: u32, rank: u32) -> u32 {
        let neighbors = self.neighbors(node);
        // Among the nodes other than `node`, numbered without a gap.
        let strangers_before =
            |at: usize| neighbors[at] - u32::from(neighbors[at] > node) - at as u32;
        let (mut low, mut high) = (0, neighbors.len());
        while low < high {
            let middle = (low + high) / 2;
            if strangers_before(middle) <= rank {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let other = rank + low as u32;
        other + u32::from(other >= node)
    }

    /// Any stranger with equal chance; `None` if the node is linked to all.
    pub fn random_stranger(&self, node: u32, random: &mut Random) -> Option<u32> {
        let count = self.stranger_count(node);
        (count > 0).then(|| self.stranger(node, random.random_range(0..count)))
    }

    /// Every stranger, in rising order.
    pub fn strangers(&self, node: u32) -> impl Iterator<Item = u32> {
        (0..self.stranger_count(node)).map(move |rank| self.stranger(node, rank))
    }

    /// Whether an edge joins two nodes.
    pub fn joins(&self, a: u32, b: u32) -> bool {
        self.neighbors(a).binary_search(&b).is_ok()
    }

    /// Edges `(a, b, length)` in any order. Of repeated ones the shortest is kept.
    pub fn simple(nodes: usize, edges: impl Iterator<Item = (u32, u32, f64)>) -> Self {
        let mut edges: Vec<_> = edges
            .map(|(a, b, length)| (a.min(b), a.max(b), length))
            .collect();
        edges.sort_unstable_by_key(|&(a, b, length)| (a, b, length.to_bits()));
        edges.dedup_by_key(|&mut (a, b, _)| (a, b));
        Self::new(nodes, &edges)
    }
}

#[cfg(test)]
mod tests {
    use super::Adjacency;

    #[test]
    fn strangers_are_the_complement_in_every_graph_of_five_nodes() {
        let pairs: Vec<_> = (0..5)
            .flat_map(|a| (0..a).map(move |b| (a, b, 1.0)))
            .collect();
        for chosen in 0..1 << pairs.len() {
            let edges = (0..pairs.len())
                .filter(|at| chosen >> at & 1 == 1)
                .map(|at| pairs[at]);
            let graph = Adjacency::simple(5, edges);
            for node in 0..5 {
                let expected = (0..5).filter(|&other| other != node && !graph.joins(node, other));
                assert!(
                    graph.strangers(node).eq(expected),
                    "graph {chosen}, node {node}"
                );
            }
        }
    }
}
