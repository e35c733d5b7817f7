//! New items, fitted against clouds that stay fixed.

use super::extension::Extension;
use super::input::Input;
use super::problem::{Problem, Start, default_epochs};
use super::scales::Scales;
use super::score;
use super::targets::Target;
use crate::base::error::option;
use crate::input::graph::Source;
use crate::model::Fit;
use crate::query::distortion;
use crate::task::related;
use crate::train::{FitScore, Identity, Plan, Setup, Task};
use crate::{Diagnostic, Model, Remedy, Result, Trained};

/// Old clouds are out of date once their distortion has grown by this factor.
const OUTDATED: f64 = 1.25;

pub(in crate::task) struct AddDistances<'a> {
    extension: Extension<'a>,
    /// For each new item, the row of the known one that is fewest hops away.
    nearest: Vec<Option<usize>>,
    /// The pairs that have a new item.
    pairs: Vec<Target>,
    problem: Problem<'a>,
}

impl<'a> AddDistances<'a> {
    pub fn new(model: &'a Model, source: Source<'a>, setup: &Setup) -> Result<Self> {
        let (unit, seed) = (model.geometry().scale, setup.options.seed);
        let extension = Extension {
            model,
            input: Input::new(source, Some(unit))?,
            mapping: setup.map_rows(source.labels())?,
        };
        let Extension { input, mapping, .. } = &extension;
        let nearest = input.adjacency.nearest(|item| extension.known_row(item));
        let nearest = Vec::from_iter(mapping.new.iter().map(|&item| nearest[item as usize]));
        // A new component has distances of its own to fit.
        let has_edge = |&item: &u32| input.adjacency.degree(item) > 0;
        let can_fit = mapping.new.len() < mapping.rows.len() && mapping.new.iter().any(has_edge);
        let unjoined = nearest.iter().filter(|row| row.is_none()).count();
        related::check_joined(can_fit, unjoined, setup)?;

        let pairs = extension.targets(seed, setup.run)?;
        // The sampler's copy and the score's, and the graph with the links that the model keeps.
        let bytes = 4 * size_of_val(&pairs[..]) + 40 * input.adjacency.arc_count();
        setup.check_memory(mapping.labels.len(), model.geometry(), bytes as f64)?;
        let distances = pairs.iter().map(|pair| f64::from(pair.distance) * unit);
        let scales = Scales::of(input.near, distances);
        Ok(Self {
            problem: Problem::listed(pairs.clone(), unit, scales, seed),
            extension,
            nearest,
            pairs,
        })
    }
}

impl Task for AddDistances<'_> {
    type Prepared = ();

    fn identity(&self) -> Identity {
        (self.extension.input.source).identity(Fit::Distances, None, None)
    }

    fn prepare(&mut self, _: &Setup) -> Result<()> {
        Ok(())
    }

    fn plan<'a>(&'a mut self, (): &'a (), setup: &Setup) -> Result<Plan<'a>> {
        let (model, mapping) = (self.extension.model, &self.extension.mapping);
        let (old, geometry, options) = (model.points(), model.geometry(), setup.options);
        let new = (self.problem).points_beside(old, geometry, &self.nearest, options.seed);
        let mut counts = model.counts().unwrap_or_default().to_vec();
        counts.resize(mapping.labels.len(), 0);
        for (item, &row) in (0..).zip(&mapping.rows) {
            let degree = self.extension.input.adjacency.degree(item) as u64;
            counts[row as usize] = counts[row as usize].max(degree);
        }
        let start = Model::new(&mapping.labels, [old, &new].concat(), *geometry)?;
        let start = start.with_counts(counts);
        let epochs = options.epochs.unwrap_or(default_epochs(mapping.new.len()));
        Ok(self.problem.plan(start, model.len(), Start::Warm, epochs))
    }

    fn finish(self, (): (), trained: &mut Trained, setup: &Setup) -> Result<()> {
        let (model, source) = (self.extension.model, self.extension.input.source);
        let has_ratios = self.pairs.iter().any(|pair| pair.distance > 0.0);
        let measured = self.problem.distortion(&trained.model, &self.pairs);
        let measured = measured.map(|distortion| FitScore {
            distortion: has_ratios.then_some(distortion),
            estimate: false,
        });
        drop((self.problem, self.pairs));
        trained.report.figures.fit = Some(score::check(measured, source, setup.run));

        // New nodes can fit no better than the old clouds, whose paths they may have shortened.
        if matches!(source, Source::Graph(_))
            && self.extension.has_old_edges()
            && let Some(before) = model.training().distortion
            && let Ok(after) = distortion::measure(model, source, setup.options.seed, setup.run)
            && after.distortion > OUTDATED * before + 0.001
        {
            let warning = Diagnostic::warning(format!(
                "the paths between old nodes have changed: their distortion was {before:.4} and is now {:.4}, \
                 which limits the new nodes too",
                after.distortion
            ));
            let sentence = "to let every cloud move, train on the graph with {}";
            (setup.run).report(warning.with(Remedy::new(sentence, [option("init")])));
        }
        Ok(())
    }
}
