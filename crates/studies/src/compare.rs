//! Distortion against numbers per node, for clouds and for vectors.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;
use wasserbed::io::quote;
use wasserbed::task::{self, GraphOptions};
use wasserbed::{Error, ErrorKind, Geometry, Graph, Observer, Progress, Result, Run, TrainOptions};

use crate::comparison::{Comparison, Trial};
use crate::journal::Journal;
use crate::method::Method;

/// The options of [`compare`].
#[derive(Clone, Debug)]
pub struct CompareOptions {
    /// The geometries to train; all of them by default.
    pub methods: Vec<Method>,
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
    /// Each run is added to this file as it ends. One that the file already has, from the same graph
    /// and options, is not repeated.
    pub checkpoint: Option<PathBuf>,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            methods: Method::ALL.into(),
            sizes: vec![8, 16, 32],
            seeds: 3,
            seed: 0,
            epochs: None,
            threads: None,
            checkpoint: None,
        }
    }
}

const MOST_SEEDS: usize = 1000;

impl CompareOptions {
    /// Checks the options, before any graph is read.
    pub fn validate(&self) -> Result<()> {
        let most = Geometry::MOST_POINTS * 2;
        let Self { sizes, seeds, .. } = self;
        if sizes.is_empty() || !sizes.iter().all(|size| (1..=most).contains(size)) {
            let problem = format!("must be one or more numbers from 1 to {most}, not {sizes:?}");
            return Err(Error::option("sizes", problem));
        }
        if self.models().next().is_none() {
            let problem = "must name one that has a model at these sizes; a cloud needs two points";
            return Err(Error::option("methods", problem));
        }
        if !(1..=MOST_SEEDS).contains(seeds) {
            let problem = format!("must be from 1 to {MOST_SEEDS}, not {seeds}");
            return Err(Error::option("seeds", problem));
        }
        let options = TrainOptions {
            epochs: self.epochs,
            threads: self.threads,
            ..TrainOptions::default()
        };
        options.validate()
    }

    /// Each method and size once, in order, with its points and their coordinates.
    fn models(&self) -> impl Iterator<Item = (Method, usize, (usize, usize))> {
        let methods = Method::ALL
            .into_iter()
            .filter(|method| self.methods.contains(method));
        methods.flat_map(|method| {
            let sizes = BTreeSet::from_iter(&self.sizes).into_iter();
            sizes.filter_map(move |&size| Some((method, size, method.shape(size)?)))
        })
    }

    /// Every model of one graph, with its distortion yet to be measured.
    fn trials(&self, graph: &str) -> impl Iterator<Item = Trial> {
        self.models()
            .flat_map(move |(method, size, (points, dim))| {
                (0..self.seeds as u64).map(move |run| Trial {
                    graph: graph.into(),
                    space: method.space(),
                    size,
                    points,
                    dim,
                    ground: method.ground(),
                    p: method.p(),
                    seed: self.seed.wrapping_add(run),
                    distortion: 0.0,
                    estimate: false,
                    seconds: 0.0,
                })
            })
    }
}

/// Fits each named graph's shortest paths with each [`Method`]. Every run is what
/// [`task::train_graph`] gives for that shape, ground, p and seed.
pub fn compare(
    graphs: &[(String, Graph)],
    options: &CompareOptions,
    observer: &mut dyn Observer,
) -> Result<Comparison> {
    options.validate()?;
    if graphs.is_empty() {
        return Err(Error::option("graphs", "must hold at least one graph"));
    }
    let (mut jobs, mut names) = (Vec::new(), BTreeSet::new());
    for (name, graph) in graphs {
        if !names.insert(name) {
            let cause = format!("two graphs are both named {}; give each once", quote(name));
            return Err(Error::data(cause));
        }
        if !graph.edges().any(|(_, _, length)| length > 0.0) {
            let cause = format!("{name} has no edge longer than 0, so there is nothing to fit");
            return Err(Error::data(cause));
        }
        report(name, graph, observer);
        let input = graph.fingerprint().finish();
        let job = |trial| Job::new(graph, &input, trial, options.epochs);
        jobs.extend(options.trials(name).map(job));
    }
    let journal = (options.checkpoint.as_ref()).map(|path| Journal::open(path, observer));
    let journal = journal.transpose()?;
    let (count, total) = (jobs.len(), jobs.iter().map(Job::cost).sum::<f64>());
    let mut queue = Vec::from_iter(&mut jobs);
    if let Some(journal) = &journal {
        queue.retain_mut(|job| !job.restore(journal));
        if let found @ 1.. = count - queue.len() {
            let path = journal.path.display();
            observer.note(format!("{found} of the {count} runs are already in {path}"));
        }
    }
    // The longest go first, so that no core is left with one at the end.
    queue.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
    let left: f64 = queue.iter().map(|job| job.cost()).sum();
    let (all_done, journal) = (
        &Mutex::new((1.0 - left / total).max(0.0)),
        journal.map(Mutex::new),
    );
    let journal = || Some(journal.as_ref()?.lock().expect("recording cannot panic"));
    let outcome = Run::start(options.threads, observer, |run| {
        (queue.into_iter().par_bridge()).try_for_each(|job| {
            job.measure(TrialProgress {
                run,
                all_done,
                share: job.cost() / total,
                done: 0.0,
            })?;
            if let Some(mut journal) = journal() {
                journal.record(&job.key, &job.trial, &mut { run });
            }
            Ok(())
        })
    });
    outcome.map_err(|error| match journal() {
        Some(journal) => journal.explain(error),
        None => error,
    })?;
    let trials = jobs.into_iter().map(|job| job.trial).collect();
    Ok(Comparison { trials })
}

/// Passes on what was read, dropped and merged, under the graph's name.
pub(crate) fn report(name: &str, graph: &Graph, observer: &mut dyn Observer) {
    if let [summary, others @ ..] = graph.diagnostics() {
        observer.read(name, &summary.text, others.to_vec());
    }
}

/// A trial, and what it is run with.
struct Job<'a> {
    graph: &'a Graph,
    epochs: Option<usize>,
    trial: Trial,
    /// All that its distortion depends on.
    key: String,
}

impl<'a> Job<'a> {
    /// `input` is the graph's digest.
    fn new(graph: &'a Graph, input: &str, trial: Trial, epochs: Option<usize>) -> Self {
        let mut shape = format!("{}x{} {}", trial.points, trial.dim, trial.ground);
        if trial.p != 1.0 {
            shape += &format!(" p={}", trial.p);
        }
        let length = epochs.map_or("default".into(), |epochs| epochs.to_string());
        let key = format!("{input} {shape} seed={} epochs={length}", trial.seed);
        Self {
            graph,
            epochs,
            trial,
            key,
        }
    }

    /// Takes the result from `journal`, and tells whether that has it.
    fn restore(&mut self, journal: &Journal<Trial>) -> bool {
        let Some(saved) = journal.find(&self.key) else {
            return false;
        };
        let trial = &mut self.trial;
        (trial.distortion, trial.estimate) = (saved.distortion, saved.estimate);
        trial.seconds = saved.seconds;
        true
    }

    fn measure(&mut self, mut progress: TrialProgress) -> Result<()> {
        progress.run.check()?;
        let trial = &mut self.trial;
        let options = TrainOptions {
            points: Some(trial.points),
            dim: Some(trial.dim),
            ground: Some(trial.ground),
            p: Some(trial.p),
            seed: trial.seed,
            epochs: self.epochs,
            threads: Some(1),
            ..TrainOptions::default()
        };
        let report = task::train_graph(
            self.graph,
            &GraphOptions::default(),
            &options,
            &mut progress,
        )?
        .report;
        progress.advance(1.0);
        let Some(score) =
            (report.figures.fit).and_then(|fit| Some((fit.distortion?, fit.estimate)))
        else {
            // A run that is stopped while it is scored has a model, but no score.
            progress.run.check()?;
            let cause = format!("{} has no finite distortion", trial.graph);
            return Err(Error::new(ErrorKind::NotFinite, cause));
        };
        ((trial.distortion, trial.estimate), trial.seconds) = (score, report.seconds);
        Ok(())
    }

    /// The run's time, roughly, in no unit.
    fn cost(&self) -> f64 {
        let Trial { points, dim, p, .. } = self.trial;
        let entries = points * (points + dim) / if p > 1.0 { 3 } else { 1 };
        (self.graph.node_count() as f64).sqrt() * (entries + 16) as f64
    }
}

/// Adds one trial's progress to that of all, of which it is a `share`.
struct TrialProgress<'a> {
    run: &'a Run<'a>,
    all_done: &'a Mutex<f64>,
    share: f64,
    done: f64,
}

impl TrialProgress<'_> {
    fn advance(&mut self, done: f64) {
        let mut all_done = self.all_done.lock().expect("adding cannot panic");
        *all_done += self.share * (done - self.done).max(0.0);
        self.done = self.done.max(done);
        // `should_stop` passes an interruption on.
        let _ = self.run.progress("comparing", all_done.min(1.0));
    }
}

impl Observer for TrialProgress<'_> {
    fn progress(&mut self, progress: &Progress) {
        if progress.stage == "training" {
            self.advance(progress.done);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.run.check().is_err()
    }
}
