//! The start of a large graph. A fit of a few random nodes, the landmarks, gives the global layout
//! at little cost, and every other node begins beside the nearest of them.

use rand::seq::SliceRandom;

use super::budget;
use super::input::Input;
use super::problem::{Initial, Problem, Start};
use super::targets::Target;
use super::trials::Trials;
use crate::base::random;
use crate::input::graph::Components;
use crate::train::Setup;
use crate::{Diagnostic, Geometry, Remedy, Result, Setting, SettingValue};

const LANDMARKS: usize = 2000;
/// The memory that their pairs take.
pub(super) const BYTES: f64 = (LANDMARKS * LANDMARKS * size_of::<Target>()) as f64;
/// Landmarks spread over more components than this would have too few pairs in each.
const MOST_COMPONENTS: u64 = 8;
const MOST_EPOCHS: usize = 40;
/// Tried after the default. Where few pairs are near, as in a large small world, a blurred plan
/// loses little, and its distance is smoother and so learned from fewer pairs.
const HIGHER_REGS: [f64; 2] = [0.5, 2.0];
/// A higher `reg` must leave less than this share of the distortion, since it costs the nearest pairs more.
const WORTHWHILE: f64 = 0.99;

/// The first clouds for a run of `epochs` on the `whole` graph, or `None` if it is all small
/// components. The landmarks choose among the `tried` shapes, if there are any, or else take `shape`.
pub(super) fn start(
    input: &Input,
    whole: &Problem,
    (shape, tried): (Geometry, Option<&[Geometry]>),
    epochs: usize,
    setup: &Setup,
) -> Result<Option<Initial>> {
    let (seed, epochs) = (setup.options.seed, MOST_EPOCHS.min(2 * epochs));
    let nodes = choose(&input.components, seed);
    if nodes.len() < LANDMARKS {
        return Ok(None);
    }
    let pairs = input.paths_among(&nodes, whole.unit, &setup.run.team, setup.run)?;
    let problem = &mut Problem::listed(pairs, whole.unit, whole.scales, seed);
    let search = |shapes| budget::search(problem, LANDMARKS, shapes, epochs, setup);
    let best = tried.map(search).transpose()?;
    let (shape, candidates) = best.map_or((shape, None), |best| (best.geometry, best.candidates));
    let mut first = fit(problem, shape, epochs, setup)?;
    let nearest = (input.adjacency).nearest(|node| nodes.binary_search(&node).ok());
    first.points = problem.points_beside(&first.points, &first.geometry, &nearest, seed);
    (first.start, first.candidates) = (Start::Coarse, candidates);
    Ok(Some(first))
}

/// The landmarks' clouds, at the `reg` that fits them best unless the user has set it.
fn fit(problem: &mut Problem, shape: Geometry, epochs: usize, setup: &Setup) -> Result<Initial> {
    let Setup { options, run, .. } = *setup;
    let mut regs = vec![shape.reg];
    if options.reg.is_none() && shape.points > 1 {
        regs.extend(HIGHER_REGS);
    }
    let own = &regs[run.team.own(regs.len())];
    let stage = ("placing landmarks", own.len() * epochs);
    let mut trials = Trials::new(problem, LANDMARKS, stage, setup)?;
    let trial = |&reg: &f64| trials.run(Geometry { reg, ..shape }, epochs, 1);
    let own = own.iter().map(trial).collect::<Result<_>>()?;
    let mut results = run.team.collect(own)?.into_iter();
    let mut best = results.next().expect("the default is tried");
    for next in results {
        if next.0 < WORTHWHILE * best.0 {
            best = next;
        }
    }
    let reg = best.1.geometry.reg;
    if reg != shape.reg {
        let text = format!("chose reg {reg}, which fits a sample of the nodes better");
        let default = Setting::to("reg", SettingValue::Number(shape.reg));
        let remedy = Remedy::new("{} fits the nearest pairs better", [default]);
        run.report(Diagnostic::note(text).with(remedy));
    }
    Ok(best.1)
}

/// Random nodes of the components that hold the most pairs, in order.
fn choose(components: &Components, seed: u64) -> Vec<u32> {
    let least = 2 * components.pairs() / MOST_COMPONENTS;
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
