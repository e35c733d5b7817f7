use std::path::Path;

use wasserbed::task::{self, GraphOptions};
use wasserbed::{Error, ErrorKind, Graph, Ground, Model, Observer, TrainOptions};

use crate::support::{Recorder, brief, fit_distances, graph_of};

fn options(checkpoint: &Path) -> TrainOptions {
    brief(|options| {
        (options.points, options.ground, options.epochs) =
            (Some(3), Some(Ground::Hyperbolic), Some(150));
        options.checkpoint = Some(checkpoint.into());
    })
}

fn interrupt(options: &TrainOptions) {
    let mut recorder = Recorder {
        stop_after: Some(1),
        ..Recorder::default()
    };
    let result = task::train_graph(
        &Graph::karate_club(),
        &GraphOptions::default(),
        options,
        &mut recorder,
    );
    assert!(matches!(
        result,
        Err(Error {
            kind: ErrorKind::Interrupted(Some(_)),
            ..
        })
    ));
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let graph = Graph::karate_club();
    let unbroken = fit_distances(&graph, &options(&folder.path().join("other")));
    let mut options = options(&folder.path().join("run"));
    interrupt(&options);
    assert_eq!(Model::load(folder.path().join("run")).unwrap().len(), 34);
    (options.resume, options.threads) = (true, Some(1));
    for _ in ["from the middle", "from the end"] {
        assert!(fit_distances(&graph, &options).model.to_bytes() == unbroken.model.to_bytes());
    }
}

#[test]
fn another_run_cannot_take_or_replace_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    interrupt(&options(&path));
    let saved = std::fs::read(&path).unwrap();
    let refusal = |graph: &Graph, change: fn(&mut TrainOptions)| {
        let mut options = options(&path);
        options.resume = true;
        change(&mut options);
        task::train_graph(graph, &GraphOptions::default(), &options, &mut ())
            .unwrap_err()
            .to_string()
    };
    let karate = Graph::karate_club();
    assert!(refusal(&karate, |options| options.seed = 7).contains("seed was 0 and is now 7"));
    assert!(
        refusal(&karate, |options| options.reg = Some(0.5)).contains("reg was 0.1 and is now 0.5")
    );
    assert!(refusal(&karate, |options| options.resume = false).contains("unfinished run"));
    assert!(
        refusal(&graph_of(34, (1..34).map(|node| (0, node))), |_| ())
            .contains("the input has changed")
    );
    assert!(std::fs::read(&path).unwrap() == saved);
}

#[test]
fn a_run_that_is_stopped_before_its_loop_resumes_too() {
    let folder = tempfile::tempdir().unwrap();
    let (graph, path) = (Graph::karate_club(), folder.path().join("run"));
    let mut options = brief(|options| options.checkpoint = Some(path.clone()));
    let mut at_once = Recorder {
        stop_after: Some(0),
        ..Recorder::default()
    };
    let result = task::train_graph(&graph, &GraphOptions::default(), &options, &mut at_once);
    assert!(matches!(
        result,
        Err(Error {
            kind: ErrorKind::Interrupted(Some(_)),
            ..
        })
    ));
    let unopened = Model::load(&path).unwrap_err();
    assert_eq!(
        unopened.remedy.as_ref().unwrap().settings()[0].name,
        "resume"
    );
    options.resume = true;
    assert!(
        fit_distances(&graph, &options).model.to_bytes()
            == fit_distances(&graph, &brief(|_| ())).model.to_bytes()
    );
}

/// Starts a second run with these options after each epoch, and keeps how it ended.
struct Rival(TrainOptions, Vec<Option<Error>>);

impl Observer for Rival {
    fn epoch(&mut self, _: usize, _: f64) {
        let (graph, task) = (Graph::karate_club(), GraphOptions::default());
        (self.1).push(task::train_graph(&graph, &task, &self.0, &mut ()).err());
    }

    fn keeps_step(&self) -> bool {
        true
    }
}

#[test]
fn a_checkpoint_is_locked_through_every_save_and_no_longer() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = brief(|options| options.checkpoint = Some(folder.path().join("run")));
    options.checkpoint_every = Some(Default::default());
    let (graph, mut rival) = (Graph::karate_club(), Rival(options.clone(), Vec::new()));
    rival.0.resume = true;
    task::train_graph(&graph, &GraphOptions::default(), &options, &mut rival).unwrap();
    assert_eq!(rival.1.len(), 10);
    for refusal in rival.1 {
        assert!(refusal.unwrap().to_string().contains("in use"));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    fit_distances(&graph, &rival.0);
}

#[test]
fn a_checkpoint_that_cannot_be_locked_is_saved_with_a_warning() {
    let (folder, mut told) = (tempfile::tempdir().unwrap(), Recorder::default());
    let (graph, path) = (Graph::karate_club(), folder.path().join("run"));
    std::fs::create_dir(folder.path().join(".run.lock")).unwrap();
    let options = brief(|options| options.checkpoint = Some(path.clone()));
    task::train_graph(&graph, &GraphOptions::default(), &options, &mut told).unwrap();
    assert!(told.warnings[0].starts_with("cannot lock"));
    assert_eq!(Model::load(&path).unwrap().len(), 34);
}
