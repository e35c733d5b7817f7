//! The edges of each family of random graphs.

use std::collections::HashSet;
use std::ops::Range;

use rand::Rng;
use rand_distr::{Distribution, Geometric};
use wasserbed::random::Random;

type Edges = Vec<(u32, u32)>;

/// Grows a star by preferential attachment, `links` edges a node.
pub(super) fn scale_free(nodes: u32, links: u32, random: &mut Random) -> Edges {
    let mut edges: Edges = (1..=links).map(|leaf| (0, leaf)).collect();
    let mut last_chosen_by = vec![0; nodes as usize];
    for node in links + 1..nodes {
        let before = edges.len();
        while edges.len() < before + links as usize {
            // An end of a random edge is a node drawn by its degree.
            let (a, b) = edges[random.random_range(0..before as u64) as usize];
            let other = if random.random() { a } else { b };
            if std::mem::replace(&mut last_chosen_by[other as usize], node) != node {
                edges.push((other, node));
            }
        }
    }
    edges
}

/// A ring with `reach` neighbours on each side, whose edges move with the chance `rewire`.
pub(super) fn small_world(nodes: u32, reach: u32, rewire: f64, random: &mut Random) -> Edges {
    const TRIES: usize = 64;
    let key = |(a, b): (u32, u32)| (a.min(b), a.max(b));
    let ahead =
        |node: u32, hops: u32| ((u64::from(node) + u64::from(hops)) % u64::from(nodes)) as u32;
    let mut edges: Edges = (1..=reach)
        .flat_map(|hops| (0..nodes).map(move |node| (node, ahead(node, hops))))
        .collect();
    let mut present: HashSet<_> = edges.iter().copied().map(key).collect();
    for edge in &mut edges {
        if random.random_bool(rewire) {
            // In a nearly complete graph there may be nowhere to go, and the edge stays.
            let mut moves =
                (0..TRIES).map(|_| (edge.0, ahead(edge.0, random.random_range(1..nodes))));
            if let Some(moved) = moves.find(|&moved| present.insert(key(moved))) {
                present.remove(&key(std::mem::replace(edge, moved)));
            }
        }
    }
    edges
}

/// Each pair is an edge with one chance inside a run of consecutive nodes, and another across runs.
pub(super) fn community(
    nodes: u32,
    communities: u32,
    degree: u32,
    mixing: f64,
    random: &mut Random,
) -> Edges {
    let size = f64::from(nodes) / f64::from(communities);
    // The gaps between edges are geometric, so the time is linear in the edges.
    let gaps = |share: f64, partners: f64| {
        let chance = share * f64::from(degree) / partners.max(1.0);
        // A smaller chance is lost when it is taken from 1.
        (Geometric::new(chance.min(1.0)).ok()).filter(|_| chance > 1e-15)
    };
    let mixing = if communities == 1 { 0.0 } else { mixing };
    let inside = gaps(1.0 - mixing, size - 1.0);
    let across = gaps(mixing, f64::from(nodes) - size);
    let mut edges = Edges::new();
    let mut link = |node: u32, others: Range<u32>, gaps: Option<Geometric>| {
        let mut next = u64::from(others.start);
        while let Some(gaps) = gaps {
            next = next.saturating_add(gaps.sample(random));
            if next >= others.end.into() {
                break;
            }
            edges.push((node, next as u32));
            next += 1;
        }
    };
    let first_of =
        |community: u32| (u64::from(community) * u64::from(nodes) / u64::from(communities)) as u32;
    for community in 0..communities {
        let end = first_of(community + 1);
        for node in first_of(community)..end {
            link(node, node + 1..end, inside);
            link(node, end..nodes, across);
        }
    }
    edges
}

/// Aldous and Broder's walk on the complete graph: the edge by which each node is first entered.
pub(super) fn tree(nodes: u32, random: &mut Random) -> Edges {
    let mut entered = vec![false; nodes as usize];
    entered[0] = true;
    let (mut edges, mut here) = (Edges::new(), 0);
    while edges.len() + 1 < entered.len() {
        let next = random.random_range(0..nodes);
        if !std::mem::replace(&mut entered[next as usize], true) {
            edges.push((here, next));
        }
        here = next;
    }
    edges
}
