use super::adjacency::Adjacency;
use super::paths::PathFinder;

/// The connected components, in the order of their lowest nodes.
#[derive(Clone)]
pub(crate) struct Components {
    pub of_node: Vec<u32>,
    pub sizes: Vec<usize>,
}

impl Components {
    /// The number of unordered pairs of nodes that a path joins.
    pub fn pairs(&self) -> u64 {
        let pairs = |&size: &usize| size as u64 * (size as u64 - 1) / 2;
        self.sizes.iter().map(pairs).sum()
    }

    /// The size of the component of `node`.
    pub fn size_around(&self, node: u32) -> usize {
        self.sizes[self.of_node[node as usize] as usize]
    }

    /// For each component, those of `nodes` that are in it.
    pub fn group(&self, nodes: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.sizes.len()];
        nodes.for_each(|node| members[self.of_node[node as usize] as usize].push(node));
        members
    }
}

impl Adjacency {
    pub fn components(&self) -> Components {
        let (mut of_node, mut sizes) = (vec![u32::MAX; self.node_count()], Vec::new());
        let mut finder = PathFinder::new(self);
        for first in self.nodes() {
            if of_node[first as usize] == u32::MAX {
                let reached = finder.by_hops(first, usize::MAX);
                for &(node, _) in reached {
                    of_node[node as usize] = sizes.len() as u32;
                }
                sizes.push(reached.len());
            }
        }
        Components { of_node, sizes }
    }
}
