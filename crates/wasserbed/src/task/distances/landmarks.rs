//! The start of a large graph. A few of its nodes find the overall shape at little cost, and every
//! other node begins beside the nearest of them.

use rand::seq::SliceRandom;
use wasserbed_io::{Remedy, Setting, SettingValue};

use super::fitter::{Fitter, Start};
use super::survey::Survey;
use super::targets::{Target, Targets};
use crate::base::random;
use crate::base::run::Run;
use crate::input::graph::Components;
use crate::train::{self, Setup};
use crate::{Diagnostic, Geometry, Model, Result};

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

/// Some nodes of a large graph, and all their pairs.
pub(super) struct Landmarks {
    /// In order.
    nodes: Vec<u32>,
    pub labels: Vec<String>,
    pub fitter: Fitter<'static>,
    /// The length of a run on them.
    pub epochs: usize,
}

impl Landmarks {
    /// For a run of `epochs` on the `whole` graph; `None` if that is all small components.
    pub fn new(
        survey: &Survey,
        whole: &Fitter,
        epochs: usize,
        seed: u64,
        run: &Run,
    ) -> Result<Option<Self>> {
        let nodes = choose(&survey.components, seed);
        if nodes.len() < LANDMARKS {
            return Ok(None);
        }
        let pairs = survey.paths_among(&nodes, whole.unit, &run.team, run)?;
        let typical = (whole.sizes.typical / whole.unit) as f32;
        Ok(Some(Self {
            nodes,
            labels: (0..LANDMARKS).map(|row| row.to_string()).collect(),
            fitter: Fitter {
                sampler: Box::new(Targets::shuffled(pairs, typical, seed)),
                unit: whole.unit,
                sizes: whole.sizes,
                frozen: 0,
                is_grouped: false,
            },
            epochs: MOST_EPOCHS.min(2 * epochs),
        }))
    }

    /// Every node beside its nearest landmark, and the nodes of other components at random.
    pub fn start(mut self, survey: &Survey, shape: Geometry, setup: &Setup) -> Result<Model> {
        let placed = self.place(shape, setup)?;
        let row_of = |node: u32| self.nodes.binary_search(&node).ok();
        let nearest = (survey.adjacency).nearest_where(|node| row_of(node).is_some());
        let beside = nearest.into_iter().map(|node| node.and_then(row_of));
        let points = self
            .fitter
            .points_beside(&placed, beside, setup.options.seed);
        Model::new(survey.source.labels(), points, *placed.geometry())
    }

    /// The landmarks' clouds, at the `reg` that fits them best unless the user has set it.
    fn place(&mut self, shape: Geometry, setup: &Setup) -> Result<Model> {
        let options = setup.options;
        let is_open = options.reg.is_none() && shape.points > 1;
        let higher = if is_open { &HIGHER_REGS[..] } else { &[] };
        let (fitter, epochs) = (&mut self.fitter, self.epochs);
        let scored = fitter.sample(1 << 17, options.seed)?;
        let regs = Vec::from_iter([shape.reg].iter().chain(higher).copied());
        let trial = |index: usize| {
            let reg = regs[index];
            let geometry = fitter.scaled(Geometry { reg, ..shape });
            let points = fitter.random_points(LANDMARKS, &geometry, options.seed, 1);
            let share = 1.0 / (1 + higher.len()) as f64;
            let done = index as f64 * share..(index + 1) as f64 * share;
            let start = Model::new(&self.labels, points, geometry)?;
            let plan = fitter.plan(start, Start::Free, epochs);
            let model = train::trial(plan, "placing landmarks", done, setup)?;
            Ok((
                fitter.distortion(&model, &scored)?,
                *model.geometry(),
                model.points().to_vec(),
            ))
        };
        let own: Result<_> = setup.run.team.own(regs.len()).map(trial).collect();
        let trials = setup.run.team.collect(own?)?.into_iter();
        let best = trials.reduce(|best, next| {
            if next.0 < WORTHWHILE * best.0 {
                next
            } else {
                best
            }
        });
        let (_, geometry, points) = best.expect("the default is tried");
        let best = Model::new(&self.labels, points, geometry)?;
        let (reg, default) = (best.geometry().reg, shape.reg);
        if reg != default {
            let setting = Setting::to("reg", SettingValue::Number(default));
            setup.run.report(
                Diagnostic::note(format!(
                    "chose reg {reg}, which fits a sample of the nodes better"
                ))
                .with(Remedy::new("{} keeps the nearest pairs truer", [setting])),
            );
        }
        Ok(best)
    }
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
