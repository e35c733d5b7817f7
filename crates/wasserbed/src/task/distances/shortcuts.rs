//! The paths that a graph with new nodes has between the old ones.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::extension::Extension;
use crate::input::graph::{Adjacency, PathFinder, Source};
use crate::{Result, Weights};

/// Paths through a new node are followed from this many of the old ones nearest to it. By the triangle
/// inequality, a far shorter path between any others shows on one of those too.
const ENTRIES: usize = 8;

/// Two rows of the model, and the length of a path from one to the other.
pub(super) type Path = (u32, u32, f64);

/// The edges between old nodes, and paths between two that lead only through new ones.
pub(super) fn paths_between_old(extension: &Extension) -> Vec<Path> {
    let adjacency = &extension.input.adjacency;
    let path = |from, to, length| (extension.row(from), extension.row(to), length);
    // Dijkstra's algorithm from all old nodes at once, on (distance.to_bits(), new node, entry).
    let (mut frontier, mut paths) = (BinaryHeap::new(), Vec::new());
    let old = adjacency.nodes().filter(|&node| !extension.is_new(node));
    for entry in old.filter(|&node| adjacency.leads_onward(node)) {
        for (node, length) in adjacency.arcs(entry) {
            if extension.is_new(node) {
                frontier.push(Reverse((length.to_bits(), node, entry)));
            } else if entry < node {
                paths.push(path(entry, node, length));
            }
        }
    }
    let mut entries = vec![Vec::new(); adjacency.node_count()];
    while let Some(Reverse((bits, node, entry))) = frontier.pop() {
        let own = &mut entries[node as usize];
        if own.len() == ENTRIES || own.contains(&entry) {
            continue;
        }
        own.push(entry);
        let Some(onward) = adjacency.onward(node) else {
            continue;
        };
        for (next, length) in adjacency.arcs(onward) {
            let distance = f64::from_bits(bits) + length;
            if extension.is_new(next) {
                frontier.push(Reverse((distance.to_bits(), next, entry)));
            } else if next != entry {
                paths.push(path(entry, next, distance));
            }
        }
    }
    paths
}

/// The graph that the model was trained on. It keeps no lengths, so any must come from a whole input.
pub(super) fn old_graph(extension: &Extension) -> Result<Option<Adjacency>> {
    let (model, source) = (extension.model, extension.input.source);
    let Some(kept) = model.links()?.filter(|_| model.task() == Some("graph")) else {
        return Ok(None);
    };
    let mut graph = Adjacency::simple(model.len(), kept.pairs().map(|(a, b)| (a, b, 1.0)));
    if model
        .training()
        .weights()
        .is_some_and(|it| it != Weights::Ignore)
    {
        if matches!(source, Source::Table(_)) || !extension.has_old_edges() {
            return Ok(None);
        }
        let edges = extension.rows(|has_new| !has_new);
        graph = Adjacency::simple(model.len(), edges.filter(|&(a, b, _)| graph.joins(a, b)));
    }
    graph.set_roles(model.kinds(), model.labels().iter());
    Ok(Some(graph))
}

/// Whether the graph of `finder` has a path with the same ends that is no longer.
pub(super) fn has_path(finder: &mut PathFinder, (from, to, length): Path) -> bool {
    let (length, mut most) = (length * (1.0 + 1e-9), 64);
    loop {
        let reached = finder.from(from, most);
        let within = &reached[..reached.partition_point(|it| it.1 <= length)];
        let is_found = within.iter().any(|it| it.0 == to);
        if is_found || within.len() < most {
            return is_found;
        }
        most *= 4;
    }
}
