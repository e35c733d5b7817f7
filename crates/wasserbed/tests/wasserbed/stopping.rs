use std::cell::Cell;
use std::path::PathBuf;

use wasserbed::io::ReadOptions;
use wasserbed::task::{self, GraphOptions};
use wasserbed::{
    Diagnostic, Error, ErrorKind, Geometry, Graph, Model, Observer, Progress, Result, Severity,
    TrainOptions, Weights,
};

/// Asserts that `work` asks more than `questions` times, and stops at that.
fn assert_stops<T>(questions: usize, work: impl FnOnce() -> Result<T>) {
    let asked = Cell::new(0);
    let result = wasserbed::stoppable(move || asked.replace(asked.get() + 1) >= questions, work);
    let error = result.err();
    assert!(
        matches!(
            error,
            Some(Error {
                kind: ErrorKind::Interrupted(_),
                ..
            })
        ),
        "{error:?}"
    );
}

#[test]
fn reading_stops_at_any_block() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edges.txt");
    let edges = (0..200_000).map(|node| format!("{node} {}\n", node + 1));
    std::fs::write(&path, String::from_iter(edges)).unwrap();
    let read = || {
        Graph::read(
            &path,
            &ReadOptions::default(),
            Weights::default(),
            Default::default(),
        )
    };
    (0..20).for_each(|questions| assert_stops(questions, read));
    assert_eq!(read().unwrap().edge_count(), 200_000);
}

#[test]
fn one_query_on_large_clouds_stops_part_of_the_way() {
    let labels = (0..400).map(|item| item.to_string());
    let points = (0..400 * 128).map(|at| (at as f32).sin()).collect();
    let model = Model::new(labels, points, Geometry::new(128, 1)).unwrap();
    assert_stops(3, || model.neighbors("0", 300));
    assert_stops(0, || model.distances_from("0", None));

    let points = (0..4 * 512).map(|at| (at as f32).sin()).collect();
    let largest = Model::new(["a", "b", "c", "d"], points, Geometry::new(512, 1)).unwrap();
    assert_stops(1, || largest.neighbors("a", 3));
}

/// Stops once training has been reported so many times.
struct StopAfter(usize);

impl Observer for StopAfter {
    fn progress(&mut self, progress: &Progress) {
        self.0 = self.0.saturating_sub(usize::from(progress.loss.is_some()));
    }

    fn should_stop(&mut self) -> bool {
        self.0 == 0
    }
}

fn train(options: &TrainOptions, observer: &mut dyn Observer) -> Result<Vec<f32>> {
    let graph = Graph::karate_club();
    let trained = task::train_graph(&graph, &GraphOptions::default(), options, observer)?;
    Ok(trained.model.points().into())
}

#[test]
fn a_run_that_is_stopped_inside_steps_resumes_to_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = TrainOptions::default();
    // With a `reg` there are no trials, which a stop would begin again.
    (options.points, options.epochs, options.reg) = (Some(16), Some(60), Some(0.1));
    let unbroken = train(&options, &mut ()).unwrap();
    options.checkpoint = Some(folder.path().join("run"));
    let resumed = loop {
        match train(&options, &mut StopAfter(1)) {
            Err(Error {
                kind: ErrorKind::Interrupted(_),
                ..
            }) => options.resume = true,
            result => break result.unwrap(),
        }
    };
    assert!(resumed == unbroken);
}

/// Takes the checkpoint's folder away after the first epoch.
struct Vandal(PathBuf, Vec<String>);

impl Observer for Vandal {
    fn epoch(&mut self, epoch: usize, _: f64) {
        if epoch == 1 {
            std::fs::remove_dir_all(&self.0).unwrap();
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Warning {
            self.1.push(diagnostic.text);
        }
    }

    fn keeps_step(&self) -> bool {
        true
    }
}

#[test]
fn failing_checkpoints_cost_one_warning_and_not_the_model() {
    let mut options = TrainOptions {
        epochs: Some(4),
        ..Default::default()
    };
    let unbroken = train(&options, &mut ()).unwrap();
    // Every periodic checkpoint fails, or the last alone.
    for seconds in [0, 100_000] {
        let folder = tempfile::tempdir().unwrap();
        options.checkpoint = Some(folder.path().join("run"));
        options.checkpoint_every = Some(std::time::Duration::from_secs(seconds));
        let mut vandal = Vandal(folder.path().into(), Vec::new());
        assert!(train(&options, &mut vandal).unwrap() == unbroken);
        let warnings = vandal.1.iter().filter(|note| note.contains("cannot write"));
        assert_eq!(warnings.count(), 1, "{:?}", vandal.1);
    }
}
