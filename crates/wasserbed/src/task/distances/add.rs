//! New items, fitted against clouds that stay fixed.

use super::connectivity::Connectivity;
use super::extension::Extension;
use super::input::Input;
use super::problem::{Problem, Start, default_epochs};
use super::scales::Scales;
use super::targets::Target;
use super::{packing, refusals, score};
use crate::input::graph::Source;
use crate::model::{Fit, Overshoot};
use crate::task::related;
use crate::train::{FitScore, Identity, Plan, Setup, Task};
use crate::{Model, Result, Trained};

pub(in crate::task) struct AddDistances<'a> {
    extension: Extension<'a>,
    connectivity: Connectivity,
    /// The model's own, by which the new edges are judged.
    overshoot: Option<Overshoot>,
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
        let connectivity = Connectivity::grown(&extension)?;

        let pairs = extension.targets(seed, setup.run)?;
        // The sampler's copy and the score's, and the graph with the links that the model keeps.
        let bytes = 4 * size_of_val(&pairs[..]) + 40 * input.adjacency.arc_count();
        setup.check_memory(mapping.labels.len(), model.geometry(), bytes as f64)?;
        let overshoot = refusals::check_input(&extension, seed, setup.run)?;
        let distances = pairs.iter().map(|pair| f64::from(pair.distance) * unit);
        let scales = Scales::of(input.near, distances);
        Ok(Self {
            problem: Problem::listed(pairs.clone(), unit, scales, seed),
            extension,
            connectivity,
            overshoot,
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
        let start = self.connectivity.give_to(start.with_counts(counts));
        let epochs = options.epochs.unwrap_or(default_epochs(mapping.new.len()));
        Ok(self.problem.plan(start, model.len(), Start::Warm, epochs))
    }

    fn finish(self, (): (), trained: &mut Trained, setup: &Setup) -> Result<()> {
        let (model, source) = (self.extension.model, self.extension.input.source);
        let has_ratios = self.pairs.iter().any(|pair| pair.distance > 0.0);
        let measured = self.problem.distortion(&trained.model, &self.pairs);
        let measured = measured.map(|distortion| FitScore {
            distortion: has_ratios.then_some(distortion),
            ..FitScore::default()
        });
        drop(self.problem);
        // A run that the user has cut short, or a stop, says nothing about the old clouds.
        let usual = default_epochs(self.extension.mapping.new.len());
        if measured.is_ok()
            && setup.options.epochs.is_none_or(|epochs| epochs >= usual)
            && let Err(error) =
                refusals::check_fit(&self.extension, self.overshoot, &trained.model, &self.pairs)
            && !error.is_interrupted()
        {
            return Err(error);
        }
        let Extension { input, mapping, .. } = &self.extension;
        packing::join_unfitted(
            &mut trained.model,
            &input.adjacency,
            &mapping.rows,
            model.len(),
        )?;
        let fit = score::check(measured, source, setup);
        trained.report.figures.fit = Some(fit);
        let distortions = fit
            .distortion
            .into_iter()
            .chain(model.training().largest_distortion());
        trained.model.training.distortion = distortions.reduce(f64::max);
        Ok(())
    }
}
