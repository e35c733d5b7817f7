//! A new model of distances.

use super::connectivity::Connectivity;
use super::input::Input;
use super::problem::{Initial, MOST_TYPICAL, Problem, Start, default_epochs};
use super::sampled::SampledPaths;
use super::targets::Target;
use super::{budget, high_p, landmarks, packing, refusals, regularization, score};
use crate::input::graph::Source;
use crate::model::Fit;
use crate::query::distortion;
use crate::task::related::{self, EPOCH_PAIRS_AN_ITEM};
use crate::train::{FitScore, Identity, Plan, Setup, Task, Work};
use crate::{Geometry, Model, Result, Team, Trained};

/// An existing model whose median W / d is in this range keeps its scale.
const SAME_UNITS: std::ops::Range<f64> = 0.8..1.25;
/// See [`Work::preparing`].
const SEARCHING_AN_ARC: f64 = 0.01;

pub(in crate::task) struct Distances<'a> {
    input: Input<'a>,
    connectivity: Connectivity,
    problem: Problem<'a>,
    budget: Option<usize>,
    /// Those that the budget tries, or else just one.
    shapes: Vec<Geometry>,
    epochs: usize,
}

impl<'a> Distances<'a> {
    pub fn new(source: Source<'a>, budget: Option<usize>, setup: &Setup) -> Result<Self> {
        let Setup { options, run, .. } = *setup;
        let (input, items) = (Input::new(source, None)?, source.labels().len());
        if let components @ 2.. = input.components.sizes.len() {
            run.warn(format!(
                "{components} components: items in different ones are infinitely far apart"
            ));
        }
        let (mut shapes, length) = match budget {
            Some(budget) => (budget::shapes(budget, options)?, budget::LENGTH),
            None => {
                let shape = setup.geometry(related::default_geometry())?;
                (vec![high_p::resolve(shape, options)], 1)
            }
        };
        let held = input.held_pairs()?;
        let bytes = match held {
            None => SampledPaths::bytes(&input.adjacency, &input.components) + landmarks::BYTES,
            Some(pairs) => 1.5 * pairs as f64 * size_of::<Target>() as f64,
        };
        setup.check_memory(items, &shapes[0], bytes)?;
        let epochs = options.epochs.unwrap_or(length * default_epochs(items));
        let pairs = epochs as f64 * (EPOCH_PAIRS_AN_ITEM * items as u64) as f64;
        // One search for shortest paths gives a pair to every node.
        let arcs_a_node = input.adjacency.arc_count() as f64 / items as f64;
        let preparing = f64::from(held.is_none()) * pairs * arcs_a_node * SEARCHING_AN_ARC;
        setup.forecast(&shapes[0], Work { pairs, preparing })?;
        let problem = problem(&input, held, setup)?;
        let check = |shape: &Geometry| high_p::check(shape, problem.reach(&problem.scaled(*shape)));
        check(&shapes[0])?;
        shapes.retain(|shape| check(shape).is_ok());
        Ok(Self {
            problem,
            connectivity: Connectivity::of(&input),
            input,
            budget,
            shapes,
            epochs,
        })
    }

    /// Random clouds, or those of `init` in the input's units.
    fn start(&mut self, shape: Geometry, setup: &Setup) -> Result<Initial> {
        let (labels, seed) = (self.input.source.labels(), setup.options.seed);
        let problem = &mut self.problem;
        let mut geometry = problem.scaled(shape);
        let mut points = problem.random_points(labels.len(), &geometry, seed, 0);
        if setup.options.init.is_none() {
            return Ok(Initial::new(geometry, points, Start::Cold));
        }
        let known = setup.copy_known_clouds(labels, &mut points)?;
        let mut sample = problem.sample(1 << 14, seed)?;
        sample.retain(|pair| known[pair.left as usize] && known[pair.right as usize]);
        let mut ratios = problem.ratios(&Model::new(labels, points.clone(), shape)?, &sample)?;
        ratios.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        match ratios.get(ratios.len() / 2) {
            Some((ratio, _)) if SAME_UNITS.contains(ratio) => geometry.scale = shape.scale,
            Some(&(ratio, _)) if ratio.is_normal() => {
                let rounded: f64 = format!("{ratio:.2e}").parse().unwrap_or(ratio);
                setup.run.warn(format!("the existing model's distances are about {} times the input's, so it is rescaled", rounded));
                geometry.scale = shape.scale / ratio;
            }
            _ => {}
        }
        let is_warm = 2 * known.iter().filter(|&&known| known).count() > known.len();
        let start = if is_warm { Start::Warm } else { Start::Cold };
        Ok(Initial::new(geometry, points, start))
    }
}

/// All the input's pairs if they are `held`, or else a sampler of them.
fn problem<'a>(input: &Input<'a>, held: Option<u64>, setup: &Setup) -> Result<Problem<'a>> {
    let (scales, seed, run) = (input.scales(), setup.options.seed, setup.run);
    let unit = scales.near.max(scales.typical / MOST_TYPICAL);
    if let (Source::Graph(graph), None) = (input.source, held) {
        let components = input.components.clone();
        let sampler = SampledPaths::new(graph.adjacency(), components, unit, seed, &run.team);
        return Ok(Problem {
            sampler: Box::new(sampler),
            unit,
            scales,
            is_grouped: true,
        });
    }
    let (nodes, pairs) = (Vec::from_iter(input.adjacency.nodes()), held.unwrap_or(0));
    let list = input.pairs_among((&nodes, pairs as usize), unit, &Team::default(), run)?;
    Ok(Problem::listed(list, unit, scales, seed))
}

impl Task for Distances<'_> {
    type Prepared = Initial;

    fn identity(&self) -> Identity {
        (self.input.source).identity(Fit::Distances, self.budget, None)
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Initial> {
        let (input, epochs) = (&self.input, self.epochs);
        let (shape, tried) = (self.shapes[0], self.budget.map(|_| &self.shapes[..]));
        if self.problem.is_grouped && setup.options.init.is_none() {
            let graph = (input, &self.connectivity.strong(input));
            if let Some(first) =
                landmarks::start(graph, &self.problem, (shape, tried), epochs, setup)?
            {
                return Ok(first);
            }
        }
        let (items, problem) = (input.source.labels().len(), &mut self.problem);
        let Some(shapes) = tried else {
            let reg = regularization::choose(input, problem, shape, epochs, setup)?;
            return self.start(Geometry { reg, ..shape }, setup);
        };
        let mut first = budget::search(
            problem,
            items,
            shapes,
            epochs.div_ceil(budget::LENGTH),
            setup,
        )?;
        first.geometry.reg = regularization::choose(input, problem, first.geometry, epochs, setup)?;
        Ok(first)
    }

    fn plan<'a>(&'a mut self, first: &'a Initial, _: &Setup) -> Result<Plan<'a>> {
        let labels = self.input.source.labels();
        let model = Model::new(labels, first.points.clone(), first.geometry)?
            .with_counts(related::degrees(&self.input.adjacency, None));
        let model = self.connectivity.give_to(model);
        let mut plan = self.problem.plan(model, 0, first.start, self.epochs);
        plan.usual_epochs = Some(default_epochs(labels.len()));
        Ok(plan)
    }

    fn finish(self, first: Initial, trained: &mut Trained, setup: &Setup) -> Result<()> {
        drop((self.problem, first.points));
        let (input, model, run) = (self.input, &mut trained.model, setup.run);
        packing::join_unfitted(
            model,
            &input.adjacency,
            &Vec::from_iter(input.adjacency.nodes()),
            0,
        )?;
        packing::separate(model, &input.components, input.near, run)?;
        let measured = distortion::measure(model, input.source, setup.options.seed, run);
        let measured = measured.map(|measured| FitScore {
            distortion: Some(measured.distortion),
            baseline: Some(measured.baseline),
            estimate: measured.estimate,
        });
        let fit = score::check(measured, input.source, setup);
        model.training.distortion = fit.distortion;
        model.training.scored_items = fit.distortion.map(|_| model.len());
        if fit.distortion.is_some() {
            let (edges, count) = (input.source.rows(), input.adjacency.arc_count() / 2);
            model.training.overshoot = refusals::overshoot(model, edges, count).unwrap_or(None);
        }
        trained.report.figures.fit = Some(fit);
        trained.report.figures.candidates = first.candidates;
        Ok(())
    }
}
