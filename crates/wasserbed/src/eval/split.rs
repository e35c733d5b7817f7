//! Hiding some of a graph's edges, to predict them later.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::base::random::{self, Random};
use crate::{Error, Graph, Observer, Result};

/// The options of [`split_edges`].
#[derive(Clone, Copy, Debug)]
pub struct SplitOptions {
    /// The share of the edges to hold out.
    pub share: f64,
    /// Chooses the edges.
    pub seed: u64,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self {
            share: 0.1,
            seed: 0,
        }
    }
}

/// A graph's edges in two parts.
#[derive(Clone, Debug)]
pub struct Split {
    /// Every node, with the edges to train on.
    pub train: Graph,
    /// The held-out edges, with their ends.
    pub test: Graph,
}

/// Holds out random edges, passing over any whose loss would cut the graph that is left. A graph
/// with few cycles gives fewer than were asked for, with a warning. With two kinds of node,
/// about that share is held out of each first-kind node's edges.
pub fn split_edges(
    graph: &Graph,
    options: &SplitOptions,
    observer: &mut dyn Observer,
) -> Result<Split> {
    let SplitOptions { share, seed } = *options;
    if !(share > 0.0 && share < 1.0) {
        let problem = format!("must be above 0 and below 1, not {share}");
        return Err(Error::option("share", problem));
    }
    (graph.diagnostics().iter()).for_each(|each| observer.report(each.clone()));
    let mut edges: Vec<_> = graph.oriented_edges().collect();
    let random = &mut random::stream(seed, "split", [0, 0]);
    edges.shuffle(random);
    let wanted = ((share * edges.len() as f64).round() as usize).max(1);

    // Union-find: a spanning forest stays in training, and any other edge may be held out.
    // A node's two roles count as connected.
    let first_role = |node| graph.adjacency().first_role(node);
    let mut parents = Vec::from_iter(graph.adjacency().nodes().map(first_role));
    let (mut train, mut spare): (Vec<_>, Vec<_>) = edges.into_iter().partition(|&(a, b, _)| {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a as usize] = b;
        a != b
    });
    if spare.is_empty() {
        let cause = "the graph has no cycle, so hiding any edge would cut it in two and leave nothing to predict that edge from";
        return Err(Error::data(cause));
    }
    if spare.len() < wanted {
        observer.warn(format!(
            "only {} edges, not {wanted}, can be held out without cutting the graph",
            spare.len()
        ));
    }
    if graph.kinds().is_some() {
        order_by_share(graph, &mut spare, random);
    }
    train.extend(spare.drain(..spare.len().saturating_sub(wanted)));
    Ok(Split {
        train: graph.subgraph(&train, 0..graph.node_count() as u32)?,
        test: graph.subgraph(&spare, [])?,
    })
}

/// Orders shuffled edges so that any number of the last ones are about the same share of each
/// first node's edges.
fn order_by_share(graph: &Graph, edges: &mut [(u32, u32, f64)], random: &mut Random) {
    let mut taken = Vec::from_iter((0..graph.node_count()).map(|_| random.random::<f64>()));
    let mut ordered = Vec::from_iter(edges.iter().map(|&edge| {
        let taken = &mut taken[edge.0 as usize];
        *taken += 1.0;
        ((*taken - 1.0) / graph.neighbors(edge.0).len() as f64, edge)
    }));
    ordered.sort_by(|a, b| b.0.total_cmp(&a.0));
    (edges.iter_mut().zip(ordered)).for_each(|(slot, (_, edge))| *slot = edge);
}

/// The node that stands for a component, halving the path to it.
fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
