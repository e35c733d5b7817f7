//! The neighbours of a graph's nodes: of those that short random walks reach most, the ones
//! whose own walks go to the same nodes.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;
use wasserbed_map::parts::{Circle, circles};
use wasserbed_map::{Item, MapParams, Neighbors, Part, conditional_probabilities};

use crate::Result;
use crate::base::run::Run;
use crate::input::graph::Adjacency;

/// The chance that a walk takes another step.
const ONWARD: f32 = 0.9;
const MOST_STEPS: usize = 10;
/// After each step, only this many of the likeliest nodes are followed.
const FOLLOWED: usize = 64;
/// A step that is less likely than this is not taken, which spares most of a hub's.
const LEAST_CHANCE: f32 = 2e-5;
const NODES_AT_ONCE: usize = 4096;
/// In a table of distances, a node is linked to this many of its nearest when its circles are sought.
const LINKED: usize = 20;
/// The reaches of two circles that are apart have a cosine below this.
const APART: f32 = 0.2;

/// Where the walks from one node go: a vector of length 1, as `(node, root of its share of visits)`.
type Reach = Vec<(u32, f32)>;

/// What an arc's length says.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Closeness {
    /// A distance, which orders the listed neighbours itself.
    Distances,
    /// The inverse of a strength, or nothing if all are 1.
    Strengths,
}

/// An item and its novelty for each node from `first` on. If that is above 0, neighbours are only nodes
/// before it, a walk leaves those only if its source is joined to none of them, and novelty is the
/// chance that a first step leaves them.
pub(crate) fn items_by_walks(
    adjacency: &Adjacency,
    closeness: Closeness,
    first: usize,
    run: &Run,
) -> Result<(Vec<Item>, Vec<f32>)> {
    let nodes = adjacency.node_count();
    let listed = if first == 0 { nodes } else { first };
    let walks = Walks::new(adjacency, closeness, listed);
    let detours = (listed < nodes).then(|| Walks::new(adjacency, closeness, nodes));
    let mut reaches = Vec::new();
    if closeness == Closeness::Strengths {
        reaches = run.collect("walking", (listed, NODES_AT_ONCE), |block| {
            let reach = |node: usize| walks.reach(node as u32, &walks.steps[node]);
            block.into_par_iter().map(reach).collect()
        })?;
    }
    let item = |at: usize| {
        let (node, own) = ((first + at) as u32, &walks.steps[first + at]);
        let detours = detours.as_ref().filter(|_| own.is_empty());
        let walking = detours.unwrap_or(&walks);
        let neighbors = |steps: &[(u32, f32)], reach: Option<&Reach>| match (closeness, reach) {
            (Closeness::Distances, _) => walking.listed_then_visited(node, steps, listed),
            (_, Some(reach)) => most_alike(node, reach, &reaches),
            (_, None) => most_alike(node, &walking.reach(node, steps), &reaches),
        };
        let part = |circle: &Circle| Part {
            share: circle.share,
            evidence: circle.evidence,
            neighbors: neighbors(&circle.members, None),
        };
        let linked = |node: u32| match (closeness, &walks.steps[node as usize][..]) {
            (Closeness::Distances, steps) => &steps[..LINKED.min(steps.len())],
            (Closeness::Strengths, steps) => steps,
        };
        let mut circles = circles(node, linked);
        if !walking.are_apart(node, &circles) {
            circles.clear();
        }
        Item {
            neighbors: neighbors(&walking.steps[node as usize], reaches.get(node as usize)),
            parts: circles.iter().map(part).collect(),
        }
    };
    let items = run.collect(
        "finding neighbours",
        (nodes - first, NODES_AT_ONCE),
        |block| block.into_par_iter().map(item).collect(),
    )?;
    let novelty = |node: usize| {
        let steps = detours.iter().flat_map(|all| &all.steps[node]);
        steps
            .filter(|step| step.0 as usize >= first)
            .fold(0.0, |sum, step| f32::min(sum + step.1, 1.0))
    };
    Ok((items, (first..nodes).map(novelty).collect()))
}

/// The nodes in the reach of `source` that have one of `reaches`, by the cosine of that with its `own`.
fn most_alike(source: u32, own: &Reach, reaches: &[Reach]) -> Neighbors {
    let cosine = cosine_with(own);
    let others = own.iter().filter(|other| other.0 != source);
    let mut others = Vec::from_iter(
        others.filter_map(|&(node, _)| Some((node, cosine(reaches.get(node as usize)?)))),
    );
    keep_likeliest(&mut others, Neighbors::MOST, source);
    Neighbors::new(
        others
            .into_iter()
            .map(|(node, cosine)| (node, -cosine.clamp(1e-9, 1.0).ln())),
    )
}

fn cosine_with(own: &Reach) -> impl Fn(&Reach) -> f32 + use<> {
    let roots = HashMap::from_iter(own.iter().copied());
    move |reach| {
        (reach.iter())
            .filter_map(|(node, root)| Some(root * roots.get(node)?))
            .sum()
    }
}

/// In one order, whatever order a hash table gave. Ties, to rounding, are shuffled for each `source`:
/// in the order of their labels, a node between two equal circles would see only the first.
fn keep_likeliest(nodes: &mut Vec<(u32, f32)>, most: usize, source: u32) {
    const GOLDEN: u32 = 0x9e37_79b9;
    let key = |&(node, chance): &(u32, f32)| {
        (
            Reverse(chance.to_bits() >> 8),
            node.wrapping_add(source).wrapping_mul(GOLDEN),
        )
    };
    if nodes.len() > most {
        nodes.select_nth_unstable_by_key(most, key);
        nodes.truncate(most);
    }
    nodes.sort_unstable_by_key(key);
}

struct Walks {
    /// Each node's `(neighbour, chance)`, the closest first.
    steps: Vec<Vec<(u32, f32)>>,
}

impl Walks {
    /// Walks that never step onto a node from `reached` on.
    fn new(adjacency: &Adjacency, closeness: Closeness, reached: usize) -> Self {
        let steps = (0..adjacency.node_count() as u32)
            .into_par_iter()
            .map(|node| {
                let mut arcs: Vec<_> = adjacency
                    .arcs(node)
                    .filter(|arc| (arc.0 as usize) < reached)
                    .collect();
                arcs.sort_by(|a, b| a.1.total_cmp(&b.1));
                let chances = if closeness == Closeness::Distances {
                    arcs.truncate(Neighbors::MOST);
                    let unit = arcs.last().map_or(1.0, |arc| arc.1.max(f64::MIN_POSITIVE));
                    conditional_probabilities(
                        &Vec::from_iter(arcs.iter().map(|arc| (arc.1 / unit).powi(2) as f32)),
                        MapParams::default().perplexity(),
                    )
                } else {
                    let strengths = arcs.iter().map(|arc| (arcs[0].1 / arc.1) as f32);
                    let total: f32 = strengths.clone().sum();
                    strengths.map(|strength| strength / total).collect()
                };
                arcs.iter().map(|arc| arc.0).zip(chances).collect()
            });
        Self {
            steps: steps.collect(),
        }
    }

    /// Of walks from `source` that begin with one of the steps `first`.
    fn reach(&self, source: u32, first: &[(u32, f32)]) -> Reach {
        let mut visits = self.visits(source, first);
        *visits.entry(source).or_default() += 1.0;
        let mut reach = Vec::from_iter(visits);
        keep_likeliest(&mut reach, Neighbors::MOST + 1, source);
        let total: f32 = reach.iter().map(|visited| visited.1).sum();
        let root = |&(node, visits): &(u32, f32)| (node, (visits / total).sqrt());
        reach.iter().map(root).collect()
    }

    /// Whether the walks from some two of a node's circles go separate ways. On a smooth surface, chance
    /// can part a node's neighbours, but their walks soon meet.
    fn are_apart(&self, node: u32, circles: &[Circle]) -> bool {
        let reach = |circle: &Circle| {
            let mut reach = self.reach(node, &circle.members);
            reach.retain(|visited| visited.0 != node);
            reach
        };
        let reaches = Vec::from_iter(circles.iter().map(reach));
        (reaches.iter().enumerate()).any(|(at, own)| {
            let mut cosines = reaches[..at].iter().map(cosine_with(own));
            cosines.any(|cosine| cosine < APART)
        })
    }

    /// The nodes below `listed` that are among the steps `first`, in order, and then those that
    /// walks from `source` visit most.
    fn listed_then_visited(&self, source: u32, first: &[(u32, f32)], listed: usize) -> Neighbors {
        let given = first.iter().map(|step| step.0);
        let mut visits = match given.len() >= Neighbors::MOST {
            true => HashMap::default(),
            false => self.visits(source, first),
        };
        (given.clone().chain([source])).for_each(|node| _ = visits.remove(&node));
        // A hub is met by every walk, and is no closer for that.
        let degree = |node: u32| self.steps[node as usize].len().max(1) as f32;
        let mut others: Vec<_> = visits
            .into_iter()
            .filter(|other| (other.0 as usize) < listed)
            .map(|(node, visits)| (node, visits / degree(node).sqrt()))
            .collect();
        keep_likeliest(&mut others, Neighbors::MOST, source);
        let given = given.filter(|&node| (node as usize) < listed);
        let all = given.chain(others.into_iter().map(|other| other.0));
        Neighbors::new(
            all.zip(1..)
                .map(|(node, rank)| (node, (rank as f32).sqrt())),
        )
    }

    /// How often a walk from `source` is expected at each node.
    fn visits(&self, source: u32, first: &[(u32, f32)]) -> HashMap<u32, f32> {
        let (mut visits, mut here) = (HashMap::default(), vec![(source, 1.0)]);
        let mut next = HashMap::<u32, f32>::default();
        for step in 0..MOST_STEPS {
            let least = if step == 0 {
                f32::MIN_POSITIVE
            } else {
                LEAST_CHANCE
            };
            for (node, chance) in here.drain(..) {
                let steps = if node == source {
                    first
                } else {
                    &self.steps[node as usize]
                };
                let onward = steps
                    .iter()
                    .map(|&(to, share)| (to, ONWARD * chance * share));
                for (to, chance) in onward.take_while(|step| step.1 >= least) {
                    *next.entry(to).or_default() += chance;
                }
            }
            here.extend(next.drain());
            (here.iter()).for_each(|&(node, chance)| *visits.entry(node).or_default() += chance);
            keep_likeliest(&mut here, FOLLOWED, source);
        }
        visits
    }
}
