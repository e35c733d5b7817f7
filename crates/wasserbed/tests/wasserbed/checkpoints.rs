use std::path::Path;

use wasserbed::task::{self, GraphOptions};
use wasserbed::{Error, ErrorKind, Graph, Ground, Model, TrainOptions};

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
