//! A new model of distances.

use serde::{Deserialize, Serialize};

use super::apart::set_apart;
use super::fitter::{EPOCH_PAIRS_AN_ITEM, Fitter, MOST_TYPICAL, Start, default_epochs, scored};
use super::landmarks::Landmarks;
use super::survey::Survey;
use super::{budget, failure};
use crate::input::graph::Source;
use crate::model::{Fit, TaskSettings};
use crate::query::distortion;
use crate::task::related;
use crate::train::{Batch, Candidate, Fingerprint, FitScore, Plan, Setup, Task, Work};
use crate::{Geometry, Ground, Model, Result, Trained};

/// An existing model whose distances are within these shares of the input's keeps its scale.
const SAME_UNITS: std::ops::Range<f64> = 0.8..1.25;

/// See [`Work::preparing`].
const SEARCHING_AN_ARC: f64 = 0.01;

pub(in crate::task) struct Distances<'a> {
    survey: Survey<'a>,
    fitter: Fitter<'a>,
    budget: Option<usize>,
    shapes: Vec<Geometry>,
    epochs: usize,
}

/// The first clouds, which may have taken many trials.
#[derive(Serialize, Deserialize)]
pub(in crate::task) struct Beginning {
    geometry: Geometry,
    points: Vec<f32>,
    start: Start,
    candidates: Option<Vec<Candidate>>,
}

impl<'a> Distances<'a> {
    pub fn new(source: Source<'a>, budget: Option<usize>, setup: &Setup) -> Result<Self> {
        let Setup { options, run, .. } = *setup;
        let survey = Survey::new(source, None)?;
        let (sizes, items) = (survey.sizes, source.labels().len());
        let components = survey.components.sizes.len();
        if components > 1 {
            run.warn(format!("{components} components: pairs in different ones are left out, and their distances mean nothing"));
        }
        let (shapes, length) = match budget {
            Some(budget) => (budget::shapes(budget, options)?, budget::LENGTH),
            None => (vec![setup.geometry(related::default_geometry())?], 1),
        };
        setup.check_memory(items, &shapes[0], survey.bytes())?;
        let epochs = options.epochs.unwrap_or(length * default_epochs(items));
        let pairs = epochs as f64 * (EPOCH_PAIRS_AN_ITEM * items as u64) as f64;
        // A search for shortest paths serves a pair of every node.
        let arcs_a_node = survey.adjacency.arc_count() as f64 / items as f64;
        let preparing = f64::from(survey.is_sampled()) * pairs * arcs_a_node * SEARCHING_AN_ARC;
        setup.forecast(&shapes[0], Work { pairs, preparing })?;
        let unit = sizes.near.max(sizes.typical / MOST_TYPICAL);
        let fitter = Fitter {
            sampler: survey.sampler(unit, options.seed, run)?,
            unit,
            sizes,
            frozen: 0,
            is_grouped: survey.is_sampled(),
        };
        Ok(Self {
            survey,
            fitter,
            budget,
            shapes,
            epochs,
        })
    }
}

impl Task for Distances<'_> {
    type Prepared = Beginning;

    fn settings(&self) -> TaskSettings {
        self.survey
            .source
            .settings(Fit::Distances, self.budget, None)
    }

    fn fingerprint(&self) -> Fingerprint {
        self.survey.source.fingerprint()
    }

    fn prepare(&mut self, setup: &Setup) -> Result<Beginning> {
        let Setup { options, run, .. } = *setup;
        let (survey, fitter, epochs) = (&self.survey, &mut self.fitter, self.epochs);
        let labels = survey.source.labels();
        let mut landmarks = match survey.is_sampled() && options.init.is_none() {
            true => Landmarks::new(survey, fitter, epochs, options.seed, run)?,
            false => None,
        };
        let (mut shape, mut best, mut candidates) = (self.shapes[0], None, None);
        if self.budget.is_some() {
            let search = |fitter: &mut Fitter, labels: &[String], epochs| {
                budget::search(fitter, labels, &self.shapes, epochs, setup)
            };
            let (model, tried) = match &mut landmarks {
                Some(few) => search(&mut few.fitter, &few.labels, few.epochs)?,
                None => search(fitter, labels, epochs.div_ceil(budget::LENGTH))?,
            };
            run.note(format!("the best trial was {}", model.geometry()));
            (shape, best, candidates) = (*model.geometry(), Some(model), Some(tried));
        }
        let (model, start) = match (landmarks, best) {
            (Some(few), _) => (few.start(survey, shape, setup)?, Start::Rough),
            (None, Some(best)) => (best, Start::Free),
            (None, None) => starting_model(fitter, labels, shape, setup)?,
        };
        Ok(Beginning {
            geometry: *model.geometry(),
            points: model.points().into(),
            start,
            candidates,
        })
    }

    fn plan<'a>(&'a mut self, first: &'a Beginning, _: &Setup) -> Result<Plan<'a>> {
        let labels = self.survey.source.labels();
        let degree = |item| self.survey.adjacency.neighbors(item).len() as u64;
        let model = Model::new(labels, first.points.clone(), first.geometry)?
            .with_counts((0..labels.len() as u32).map(degree).collect());
        let mut plan = self.fitter.plan(model, first.start, self.epochs);
        plan.usual_epochs = Some(default_epochs(labels.len()));
        Ok(plan)
    }

    fn finish(self, first: Beginning, trained: &mut Trained, setup: &Setup) -> Result<()> {
        let Setup { options, run, .. } = *setup;
        let Self { survey, fitter, .. } = self;
        drop((fitter, first.points));
        let gap = (survey.sizes.near / trained.model.geometry().scale) as f32;
        let mut model = set_apart(&trained.model, &survey.components, gap)?;
        if survey.components.sizes.len() > 1 && model.geometry().ground == Ground::Hyperbolic {
            run.warn(
                "hyperbolic components overlap, so an item's neighbours may be from other ones",
            );
        }
        let score = distortion::measure(&model, survey.source, options.seed, run);
        let score = scored(score, run);
        let distortion = score.as_ref().map(|score| score.distortion);
        model.training.distortion = distortion;

        failure::tell(distortion, survey.source, run);
        let figures = &mut trained.report.figures;
        related::count(survey.source, figures);
        figures.candidates = first.candidates;
        figures.fit = Some(FitScore {
            distortion,
            estimate: score.is_some_and(|score| score.estimate),
        });
        trained.model = model;
        Ok(())
    }
}

/// Random clouds, or those of an existing model in the input's units.
fn starting_model(
    fitter: &mut Fitter,
    labels: &[String],
    shape: Geometry,
    setup: &Setup,
) -> Result<(Model, Start)> {
    let Setup { options, run, .. } = *setup;
    let geometry = fitter.scaled(shape);
    let mut points = fitter.random_points(labels.len(), &geometry, options.seed, 0);
    let known = setup.copy_known_clouds(labels, &mut points)?;
    if options.init.is_none() {
        return Ok((Model::new(labels, points, geometry)?, Start::Free));
    }
    let mut model = Model::new(labels, points, shape)?;
    let sample = fitter.sample(1 << 14, options.seed)?;
    let mut between_known = Batch::default();
    for ((&left, &right), &target) in sample.left.iter().zip(&sample.right).zip(&sample.targets) {
        if known[left as usize] && known[right as usize] {
            between_known.push(left, right, target);
            between_known.weights.push(1.0);
        }
    }
    let mut ratios = fitter.ratios(&model, &between_known)?;
    ratios.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let scale = match ratios.get(ratios.len() / 2) {
        Some((ratio, _)) if SAME_UNITS.contains(ratio) => shape.scale,
        Some(&(ratio, _)) if ratio.is_normal() => {
            run.warn(format!("the existing model's distances are {ratio:.3e} times the input's, so it is rescaled"));
            shape.scale / ratio
        }
        _ => geometry.scale,
    };
    model = model.with_clouds(model.points().to_vec(), Geometry { scale, ..shape })?;
    let mostly_known = 2 * known.iter().filter(|&&known| known).count() > known.len();
    Ok((
        model,
        if mostly_known {
            Start::Warm
        } else {
            Start::Free
        },
    ))
}
