//! A node's non-neighbours, indexed by rank, so that negative sampling needs no rejection.

use rand::Rng;

use super::adjacency::Adjacency;
use crate::base::random::Random;

impl Adjacency {
    /// The number of other nodes that are not neighbours.
    pub fn non_neighbor_count(&self, node: u32) -> u32 {
        (self.node_count() - 1 - self.degree(node)) as u32
    }

    /// The non-neighbour that has `rank` others before it. Neighbours must be sorted and distinct.
    fn non_neighbor(&self, node: u32, rank: u32) -> u32 {
        let neighbors = self.neighbors(node);
        // The non-neighbours below neighbour `at`, with the nodes numbered as if `node` were absent.
        let below = |at: usize| neighbors[at] - u32::from(neighbors[at] > node) - at as u32;
        let (mut low, mut high) = (0, neighbors.len());
        while low < high {
            let middle = (low + high) / 2;
            if below(middle) <= rank {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let other = rank + low as u32;
        other + u32::from(other >= node)
    }

    /// A uniformly random non-neighbour; `None` if the node is linked to all.
    pub fn random_non_neighbor(&self, node: u32, random: &mut Random) -> Option<u32> {
        let count = self.non_neighbor_count(node);
        (count > 0).then(|| self.non_neighbor(node, random.random_range(0..count)))
    }

    /// Every non-neighbour, in rising order.
    pub fn non_neighbors(&self, node: u32) -> impl Iterator<Item = u32> {
        (0..self.non_neighbor_count(node)).map(move |rank| self.non_neighbor(node, rank))
    }
}

#[cfg(test)]
mod tests {
    use super::Adjacency;

    #[test]
    fn non_neighbors_are_the_complement_in_every_graph_of_five_nodes() {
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
                    graph.non_neighbors(node).eq(expected),
                    "graph {chosen}, node {node}"
                );
            }
        }
    }
}
