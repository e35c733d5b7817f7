//! The pairs of new nodes in a large graph: a fixed number of searches serves them all.

use foldhash::HashMap;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::survey::Survey;
use super::targets::Target;
use crate::Result;
use crate::base::random;
use crate::base::run::Run;
use crate::input::graph::PathFinder;

/// A new node is also paired with this many of its nearest.
const NEAREST: usize = 16;
/// The weight of those pairs, which would otherwise decide where it goes.
const NEAR_WEIGHT: f32 = 0.25;

/// For each of the `new` nodes, pairs with `sources` nodes of its component and with its nearest.
/// `rows` has each node's row, and a distance of 1 is `unit` long.
pub(super) fn targets(
    survey: &Survey,
    (new, rows): (&[u32], &[u32]),
    sources: usize,
    unit: f64,
    seed: u64,
    run: &Run,
) -> Result<Vec<Target>> {
    let Survey {
        adjacency,
        components,
        ..
    } = survey;
    let (mut is_new, mut members) = (vec![false; rows.len()], HashMap::default());
    for &node in new {
        is_new[node as usize] = true;
        members.insert(components.of_node[node as usize], Vec::new());
    }
    for (node, component) in (0..).zip(&components.of_node) {
        members
            .get_mut(component)
            .into_iter()
            .for_each(|members| members.push(node));
    }
    let mut members = Vec::from_iter(members.into_values());
    members.sort_unstable();
    let random = &mut random::stream(seed, "added sources", [0, 0]);
    let chosen =
        (members.iter()).flat_map(|members| members.choose_multiple(random, sources).copied());
    // Each search has its start, and whether it is for that node's nearest.
    let searches =
        (chosen.map(|source| (source, false))).chain(new.iter().map(|&node| (node, true)));
    let target = |node: u32, other: u32, distance: f64| {
        Target::new(rows[node as usize], rows[other as usize], distance / unit)
    };
    let mut targets = Vec::new();
    let searches = Vec::from_iter(searches);
    for (index, block) in searches.chunks(64).enumerate() {
        run.progress(
            "finding shortest paths",
            64.0 * index as f64 / searches.len() as f64,
        )?;
        let found = block.par_iter().with_min_len(16).map_init(
            || PathFinder::new(adjacency),
            |finder, &(start, is_near)| -> Vec<_> {
                match is_near {
                    true => (finder.from(start, 1 + NEAREST)[1..].iter())
                        .map(|&(other, distance)| Target {
                            weight: NEAR_WEIGHT,
                            ..target(start, other, distance)
                        })
                        .collect(),
                    false => (finder.from(start, components.size_around(start))[1..].iter())
                        .filter(|reached| is_new[reached.0 as usize])
                        .map(|&(node, distance)| target(node, start, distance))
                        .collect(),
                }
            },
        );
        targets.extend(found.collect::<Vec<_>>().into_iter().flatten());
    }
    Ok(targets)
}
