//! The neighbours of a graph's nodes: of those that short random walks reach most, the ones
//! whose own walks go to the same nodes.

use foldhash::HashMap;
use rayon::prelude::*;
use wasserbed_stats::attractions;

use super::circles::{Reach, keep_likeliest, most_alike};
use super::ranked::PERPLEXITY;
use super::{Nearest, Ranked};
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
/// Walks order this many times the mean degree. On a sparse graph, later nodes are met by chance.
const TRUSTED_DEGREES: usize = 3;
const LEAST_TRUSTED: usize = 14;

/// What an arc's length says.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Closeness {
    /// A distance, which orders the listed neighbours itself.
    Distances,
    /// The inverse of a strength, or nothing if all are 1.
    Strengths,
}

/// Lists for the nodes from `first` on. If that is above 0, they hold only nodes before it, and a
/// walk leaves those only if its source is joined to none of them.
pub(crate) fn rank_by_walks(
    adjacency: &Adjacency,
    closeness: Closeness,
    first: usize,
    run: &Run,
) -> Result<Ranked> {
    let nodes = adjacency.node_count();
    let listed = if first == 0 { nodes } else { first };
    let walks = Walks::new(adjacency, closeness, listed);
    let detours = (listed < nodes).then(|| Walks::new(adjacency, closeness, nodes));
    let (mut ranked, mut reaches) = (Ranked::default(), Vec::new());
    if closeness == Closeness::Strengths {
        reaches = run.collect("walking", (listed, NODES_AT_ONCE), |block| {
            let block = block.into_par_iter();
            block.map(|node| walks.reach(node as u32)).collect()
        })?;
        let arcs: usize = walks.steps[..listed].iter().map(Vec::len).sum();
        ranked.trusted = Some((TRUSTED_DEGREES * arcs / listed.max(1)).max(LEAST_TRUSTED));
    }
    let list = |at: usize| {
        let node = first + at;
        let detours = detours.as_ref().filter(|_| walks.steps[node].is_empty());
        let walks = detours.unwrap_or(&walks);
        match (closeness, reaches.get(node)) {
            (Closeness::Distances, _) => walks.listed_then_visited(node as u32, listed),
            (_, Some(own)) => most_alike(node as u32, own, &reaches),
            (_, None) => most_alike(node as u32, &walks.reach(node as u32), &reaches),
        }
    };
    run.share_out(
        ("finding neighbours", 0.0..1.0),
        (nodes - first, NODES_AT_ONCE),
        |block| Ok(block.into_par_iter().map(list).collect()),
        |lists| ranked.extend(lists),
    )?;
    Ok(ranked)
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
                    arcs.truncate(Ranked::MOST);
                    let unit = arcs.last().map_or(1.0, |arc| arc.1.max(f64::MIN_POSITIVE));
                    attractions(
                        &Vec::from_iter(arcs.iter().map(|arc| (arc.1 / unit).powi(2) as f32)),
                        PERPLEXITY,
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

    fn reach(&self, source: u32) -> Reach {
        let mut visits = self.visits(source);
        *visits.entry(source).or_default() += 1.0;
        let mut reach = Vec::from_iter(visits);
        keep_likeliest(&mut reach, Ranked::MOST + 1, source);
        let total: f32 = reach.iter().map(|visited| visited.1).sum();
        let root = |&(node, visits): &(u32, f32)| (node, (visits / total).sqrt());
        reach.iter().map(root).collect()
    }

    /// The nodes below `listed` that `source` lists, in order, and then those that it visits most.
    fn listed_then_visited(&self, source: u32, listed: usize) -> Nearest {
        let given = self.steps[source as usize].iter().map(|step| step.0);
        let mut visits = match given.len() >= Ranked::MOST {
            true => HashMap::default(),
            false => self.visits(source),
        };
        (given.clone().chain([source])).for_each(|node| _ = visits.remove(&node));
        // A hub is met by every walk, and is no closer for that.
        let degree = |node: u32| self.steps[node as usize].len().max(1) as f32;
        let mut others: Vec<_> = visits
            .into_iter()
            .filter(|other| (other.0 as usize) < listed)
            .map(|(node, visits)| (node, visits / degree(node).sqrt()))
            .collect();
        keep_likeliest(&mut others, Ranked::MOST, source);
        let given = given.filter(|&node| (node as usize) < listed);
        let all = given.chain(others.into_iter().map(|other| other.0));
        Nearest::new(
            all.zip(1..)
                .map(|(node, rank)| (node, (rank as f32).sqrt())),
        )
    }

    /// How often a walk from `source` is expected at each node.
    fn visits(&self, source: u32) -> HashMap<u32, f32> {
        let (mut visits, mut here) = (HashMap::default(), vec![(source, 1.0)]);
        let mut next = HashMap::<u32, f32>::default();
        for step in 0..MOST_STEPS {
            let least = if step == 0 {
                f32::MIN_POSITIVE
            } else {
                LEAST_CHANCE
            };
            for (node, chance) in here.drain(..) {
                let onward = self.steps[node as usize]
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
