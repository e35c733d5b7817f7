use super::adjacency::Adjacency;
use super::paths::PathFinder;
use crate::Result;
use crate::base::stop;

/// A partition of the nodes.
#[derive(Clone)]
pub(crate) struct Components {
    pub of_node: Vec<u32>,
    pub sizes: Vec<usize>,
}

impl Components {
    /// From each node's component, where those are numbered from 0 with no gap.
    pub fn new(of_node: Vec<u32>) -> Self {
        let mut sizes = vec![0; of_node.iter().max().map_or(0, |&last| last as usize + 1)];
        of_node.iter().for_each(|&it| sizes[it as usize] += 1);
        Self { of_node, sizes }
    }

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
    /// Those that are connected if directions are ignored, in the order of their lowest nodes.
    pub fn components(&self) -> Components {
        let (mut of_node, mut sizes) = (vec![u32::MAX; self.node_count()], Vec::new());
        let mut stack = Vec::new();
        for first in self.nodes() {
            let (component, mut size) = (sizes.len() as u32, 0);
            stack.push(first);
            while let Some(node) = stack.pop() {
                if of_node[node as usize] == u32::MAX {
                    (of_node[node as usize], size) = (component, size + 1);
                    stack.extend(
                        self.around(node)
                            .filter(|&it| of_node[it as usize] == u32::MAX),
                    );
                }
            }
            sizes.extend((size > 0).then_some(size));
        }
        Components { of_node, sizes }
    }

    /// The number of pairs that a path joins, or any number above `most` if they are more. `components` are
    /// [`Self::components`].
    pub fn joined_pairs(&self, components: &Components, most: u64) -> Result<u64> {
        if !self.is_directed() {
            return Ok(components.pairs());
        }
        let (mut finder, mut pairs) = (PathFinder::new(self), 0);
        for node in self.nodes().filter(|&node| self.leads_onward(node)) {
            stop::check()?;
            pairs += finder.from(node, usize::MAX).len() as u64 - 1;
            if pairs > most {
                break;
            }
        }
        Ok(pairs)
    }

    /// Whether `node` has an edge, and in a directed graph is a source: those come before the targets.
    pub fn leads_onward(&self, node: u32) -> bool {
        let first = self.neighbors(node).first();
        first.is_some_and(|&other| !self.is_directed() || other > node)
    }
}
