//! The start of a large graph. A fit of a few random nodes, the landmarks, gives the global layout
//! at little cost, and every other node begins beside the nearest of them.

use rand::seq::SliceRandom;

use super::input::Input;
use super::problem::{Initial, Problem, Start};
use super::targets::Target;
use super::trials::{SCORED_PAIRS, Trials};
use super::{budget, regularization};
use crate::base::random;
use crate::input::graph::Components;
use crate::train::Setup;
use crate::{Geometry, Result};

const LANDMARKS: usize = 2000;
/// The memory that their pairs take.
pub(super) const BYTES: f64 = (LANDMARKS * LANDMARKS * size_of::<Target>()) as f64;
/// Landmarks spread over more components than this would have too few pairs in each.
const MOST_COMPONENTS: u64 = 8;
const MOST_EPOCHS: usize = 40;
/// A higher `reg` must leave less than this share of the distortion, since it costs the nearest pairs more.
const WORTHWHILE: f64 = 0.99;

/// The first clouds for a run of `epochs` on the `whole` graph, or `None` if it is all small
/// `components`. The landmarks choose among the `tried` shapes, if there are any, or else take `shape`.
pub(super) fn start(
    (input, components): (&Input, &Components),
    whole: &Problem,
    (shape, tried): (Geometry, Option<&[Geometry]>),
    epochs: usize,
    setup: &Setup,
) -> Result<Option<Initial>> {
    let (seed, epochs) = (setup.options.seed, MOST_EPOCHS.min(2 * epochs));
    let nodes = choose(components, seed);
    if nodes.len() < LANDMARKS {
        return Ok(None);
    }
    let pairs = input.pairs_among(
        (&nodes, LANDMARKS.pow(2) / 2),
        whole.unit,
        &setup.run.team,
        setup.run,
    )?;
    let problem = &mut Problem::listed(pairs, whole.unit, whole.scales, seed);
    let search = |shapes| budget::search(problem, LANDMARKS, shapes, epochs, setup);
    let best = tried.map(search).transpose()?;
    let (shape, candidates) = best.map_or((shape, None), |best| (best.geometry, best.candidates));
    let mut first = fit(problem, shape, epochs, setup)?;
    // In a directed graph, a source starts beside a source and a target beside a target.
    let (labels, roles) = (input.source.labels(), input.source.roles());
    let role = |node: u32| usize::from(roles.is_some_and(|it| it.is_first(&labels[node as usize])));
    let by_role = [0, 1].map(|wanted| {
        (input.adjacency).nearest(|node| {
            nodes
                .binary_search(&node)
                .ok()
                .filter(|_| role(node) == wanted)
        })
    });
    let nearest = Vec::from_iter(
        input
            .adjacency
            .nodes()
            .map(|node| by_role[role(node)][node as usize]),
    );
    first.points = problem.points_beside(&first.points, &first.geometry, &nearest, seed);
    (first.start, first.candidates) = (Start::Coarse, candidates);
    Ok(Some(first))
}

/// The landmarks' clouds, at the `reg` that fits them best unless the user has set it.
fn fit(problem: &mut Problem, shape: Geometry, epochs: usize, setup: &Setup) -> Result<Initial> {
    let shapes = regularization::candidates(shape, setup)?;
    let own = &shapes[setup.run.team.own(shapes.len())];
    let stage = ("placing landmarks", own.len() * epochs);
    let mut trials = Trials::new(problem, (LANDMARKS, SCORED_PAIRS), stage, setup)?;
    let own = own.iter().map(|&shape| trials.run(shape, epochs, 1));
    let all = setup.run.team.collect(own.collect::<Result<_>>()?)?;
    Ok(regularization::best(all, |best| WORTHWHILE * best, setup))
}

/// Random nodes of the components that hold the most pairs, in order.
fn choose(components: &Components, seed: u64) -> Vec<u32> {
    let least = (2 * components.pairs() / MOST_COMPONENTS).max(LANDMARKS as u64);
    let mut nodes: Vec<_> = (0..components.of_node.len() as u32)
        .filter(|&node| (components.size_around(node) as u64).pow(2) >= least)
        .collect();
    nodes.shuffle(&mut random::stream(seed, "landmarks", [0, 0]));
    nodes.truncate(LANDMARKS);
    nodes.sort_unstable();
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn landmarks_are_where_the_pairs_are() {
        let chosen = |sizes: Vec<usize>| {
            let of_node = (0..).zip(&sizes).flat_map(|(at, &size)| vec![at; size]);
            let of_node = of_node.collect();
            choose(&Components { of_node, sizes }, 0)
        };
        let among_lone_edges = chosen([vec![6000], vec![2; 50_000]].concat());
        assert_eq!(among_lone_edges.len(), LANDMARKS);
        assert!(among_lone_edges.iter().all(|&node| node < 6000));
        assert!(chosen(vec![1600; 14]).is_empty());
    }
}
