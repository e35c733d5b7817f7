//! Which strongly connected components of a directed graph lead to which.

use foldhash::HashSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::lists::Lists;
use super::tensors::{Tensor, TensorFile};
use crate::Result;

const NAMES: [&str; 2] = ["component_link_offsets", "component_links"];

/// The acyclic graph of the components. It shows edges of the input, so it is part of the source.
#[derive(Debug)]
pub(crate) struct Condensation {
    forward: Lists,
    backward: Lists,
}

impl Condensation {
    /// Each node's strongly connected component, and the arcs between those.
    pub fn new(nodes: usize, arcs: &[(u32, u32)]) -> (Vec<u32>, Self) {
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes, arcs.len());
        (0..nodes).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(arcs);
        let (components, mut of_node) = (kosaraju_scc(&graph), vec![0; nodes]);
        for (component, members) in (0..).zip(&components) {
            (members.iter()).for_each(|node| of_node[node.index()] = component);
        }
        let between =
            (arcs.iter()).map(|&(from, to)| (of_node[from as usize], of_node[to as usize]));
        let forward = Lists::of_pairs(components.len(), between.filter(|(from, to)| from != to));
        (of_node, Self::of(forward))
    }

    fn of(forward: Lists) -> Self {
        let reversed = forward.pairs().map(|(from, to)| (to, from));
        let backward = Lists::of_pairs(forward.len(), reversed);
        Self { forward, backward }
    }

    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.forward.pairs()
    }

    /// The other components that a path from `component` comes to or, unless `is_forward`, from which
    /// one comes to it.
    pub fn reached(&self, component: u32, is_forward: bool) -> HashSet<u32> {
        let arcs = if is_forward {
            &self.forward
        } else {
            &self.backward
        };
        let mut stack = Vec::from_iter(Some(component).filter(|&it| (it as usize) < arcs.len()));
        let mut reached = HashSet::default();
        while let Some(from) = stack.pop() {
            stack.extend(
                arcs.get(from as usize)
                    .iter()
                    .filter(|&&to| reached.insert(to)),
            );
        }
        reached
    }

    pub(super) fn tensors(&self) -> [Tensor<'_>; 2] {
        self.forward.tensors(NAMES)
    }

    pub(super) fn read(file: &TensorFile) -> Result<Option<Self>> {
        if !file.has(NAMES[0]) {
            return Ok(None);
        }
        let count = (file.shape::<u64>(NAMES[0])?.first()).map_or(0, |it| it.saturating_sub(1));
        Ok(Some(Self::of(Lists::read(file, NAMES, count, count)?)))
    }
}
