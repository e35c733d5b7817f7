//! Distortion against numbers per node, for clouds and for vectors.

use std::sync::Mutex;

use rayon::prelude::*;

use super::comparison::{Comparison, Space, Trial};
use wasserbed::task::{self, GraphOptions};
use wasserbed::{Error, Geometry, Graph, Ground, Observer, Progress, Result, Run, TrainOptions};

/// The options of [`compare`].
#[derive(Clone, Debug)]
pub struct CompareOptions {
    /// The numbers that a node may take. A cloud takes the most whole points that fit, and is left
    /// out where fewer than two do.
    pub sizes: Vec<usize>,
    /// The runs of each model, with seeds from `seed` upwards.
    pub seeds: usize,
    /// The first seed.
    pub seed: u64,
    /// The length of each run; as in training if `None`.
    pub epochs: Option<usize>,
    /// The number of runs at a time; one a core if `None`.
    pub threads: Option<usize>,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            sizes: vec![8, 16, 32],
            seeds: 3,
            seed: 0,
            epochs: None,
            threads: None,
        }
    }
}

const CLOUD_DIMS: [usize; 3] = [2, 3, 4];
const VECTOR_GROUNDS: [Ground; 4] = [
    Ground::Euclidean,
    Ground::Hyperbolic,
    Ground::Manhattan,
    Ground::Chebyshev,
];
const MOST_SEEDS: usize = 1000;

impl CompareOptions {
    /// Checks the options, before any graph is read.
    pub fn validate(&self) -> Result<()> {
        let most = Geometry::MOST_POINTS * CLOUD_DIMS[0];
        if self.sizes.is_empty() || !self.sizes.iter().all(|size| (1..=most).contains(size)) {
            return Err(Error::option(
                "sizes",
                format!(
                    "must be one or more numbers from 1 to {most}, not {:?}",
                    self.sizes
                ),
            ));
        }
        if !(1..=MOST_SEEDS).contains(&self.seeds) {
            return Err(Error::option(
                "seeds",
                format!("must be from 1 to {MOST_SEEDS}, not {}", self.seeds),
            ));
        }
        TrainOptions {
            epochs: self.epochs,
            threads: self.threads,
            ..TrainOptions::default()
        }
        .validate()
    }

    /// Every model of one graph, with its distortion yet to be measured.
    fn trials(&self, graph: &str) -> Vec<Trial> {
        let mut sizes = self.sizes.clone();
        sizes.sort_unstable();
        sizes.dedup();
        let spaces = CLOUD_DIMS
            .map(Space::Clouds)
            .into_iter()
            .chain(VECTOR_GROUNDS.map(Space::Vector));
        let mut trials = Vec::new();
        for space in spaces {
            for &size in &sizes {
                let Some((points, dim, ground)) = space.within(size) else {
                    continue;
                };
                trials.extend((0..self.seeds as u64).map(|run| Trial {
                    graph: graph.into(),
                    space: space.to_string(),
                    size,
                    points,
                    dim,
                    ground,
                    seed: self.seed.wrapping_add(run),
                    distortion: 0.0,
                    estimate: false,
                    seconds: 0.0,
                }));
            }
        }
        trials
    }
}

/// Fits each named graph's shortest paths with clouds in R², R³ and R⁴, and with Euclidean,
/// hyperbolic, Manhattan and Chebyshev vectors. Every run is what [`task::train_graph`] gives for
/// that shape, ground and seed.
pub fn compare(
    graphs: &[(String, Graph)],
    options: &CompareOptions,
    observer: &mut dyn Observer,
) -> Result<Comparison> {
    options.validate()?;
    check_graphs(graphs)?;
    Run::start(options.threads, observer, |run| {
        let mut jobs = Vec::new();
        for (name, graph) in graphs {
            for mut diagnostic in graph.diagnostics().iter().cloned() {
                diagnostic.text.insert_str(0, &format!("{name}: "));
                run.report(diagnostic);
            }
            jobs.extend(options.trials(name).into_iter().map(|trial| (graph, trial)));
        }
        let total = jobs.iter().map(|(graph, trial)| cost(graph, trial)).sum();
        let meter = Meter {
            run,
            total,
            done: Mutex::new(0.0),
        };
        // The longest go first, so that no core is left with one at the end.
        let mut queue: Vec<_> = jobs.iter_mut().collect();
        queue.sort_by(|a, b| cost(b.0, &b.1).total_cmp(&cost(a.0, &a.1)));
        queue
            .into_iter()
            .par_bridge()
            .try_for_each(|(graph, trial)| measure(graph, trial, options.epochs, &meter))?;
        Ok(Comparison {
            trials: jobs.into_iter().map(|(_, trial)| trial).collect(),
        })
    })
}

fn check_graphs(graphs: &[(String, Graph)]) -> Result<()> {
    if graphs.is_empty() {
        return Err(Error::option("graphs", "must hold at least one graph"));
    }
    for (at, (name, graph)) in graphs.iter().enumerate() {
        if graphs[..at].iter().any(|(other, _)| other == name) {
            return Err(Error::data(format!(
                "two graphs are both named {}; give each once",
                wasserbed::io::quote(name)
            )));
        }
        if !graph.edges().any(|(_, _, length)| length > 0.0) {
            return Err(Error::data(format!(
                "{name} has no edge longer than 0, so there is nothing to fit"
            )));
        }
    }
    Ok(())
}

fn measure(graph: &Graph, trial: &mut Trial, epochs: Option<usize>, meter: &Meter) -> Result<()> {
    meter.run.check()?;
    let options = TrainOptions {
        points: Some(trial.points),
        dim: Some(trial.dim),
        ground: Some(trial.ground),
        seed: trial.seed,
        epochs,
        threads: Some(1),
        ..TrainOptions::default()
    };
    let mut share = Share {
        meter,
        cost: cost(graph, trial),
        done: 0.0,
    };
    let report = task::train_graph(graph, &GraphOptions::default(), &options, &mut share)?.report;
    share.advance(1.0);
    // A run that is stopped while it is scored has a model, but no score.
    meter.run.check()?;
    let score = (report.figures.fit).and_then(|fit| Some((fit.distortion?, fit.estimate)));
    (trial.distortion, trial.estimate) = score.ok_or_else(|| {
        Error::new(
            wasserbed::ErrorKind::NotFinite,
            format!("{} has no finite distortion", trial.graph),
        )
    })?;
    trial.seconds = report.seconds;
    Ok(())
}

/// A run's time, roughly, in no unit.
fn cost(graph: &Graph, trial: &Trial) -> f64 {
    (graph.node_count() as f64).sqrt() * (trial.points * (trial.points + trial.dim) + 16) as f64
}

/// The progress of all runs together.
struct Meter<'a> {
    run: &'a Run<'a>,
    total: f64,
    done: Mutex<f64>,
}

/// One run's part of a [`Meter`].
struct Share<'a> {
    meter: &'a Meter<'a>,
    cost: f64,
    done: f64,
}

impl Share<'_> {
    fn advance(&mut self, done: f64) {
        let Meter {
            run,
            total,
            done: all,
        } = self.meter;
        let mut all = all.lock().expect("adding cannot panic");
        *all += self.cost * (done - self.done).max(0.0);
        self.done = self.done.max(done);
        // `should_stop` passes an interruption on.
        let _ = run.progress("comparing", (*all / total).min(1.0));
    }
}

impl Observer for Share<'_> {
    fn progress(&mut self, progress: &Progress) {
        if progress.stage == "training" {
            self.advance(progress.done);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.meter.run.check().is_err()
    }
}
