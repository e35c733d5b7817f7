//! Runs that start from a trained model.

use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Graph, Model, TrainOptions};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{Recorder, brief};

fn train(graph: &Graph, fit: Fit, options: &TrainOptions) -> (Model, Recorder) {
    let task = GraphOptions {
        fit: Some(fit),
        budget: None,
    };
    let mut told = Recorder::default();
    let trained = task::train_graph(graph, &task, options, &mut told);
    (trained.unwrap().model, told)
}

fn one_more_epoch(model: &Model) -> TrainOptions {
    brief(|options| (options.init, options.epochs) = (Some(model.clone()), Some(1)))
}

fn world() -> Graph {
    generate::random_graph(Family::SmallWorld, &GenerateOptions::default()).unwrap()
}

#[test]
fn one_more_epoch_spoils_no_fit() {
    let graph = world();
    let score = |model: &Model| {
        eval::distortion(
            model,
            &wasserbed::GraphOrPairs::Graph(graph.clone()),
            &EvalOptions::default(),
            &mut (),
        )
        .unwrap()
    };
    for fit in [Fit::Distances, Fit::Links, Fit::Map] {
        let (model, _) = train(&graph, fit, &TrainOptions::default());
        let (longer, told) = train(&graph, fit, &one_more_epoch(&model));
        let (before, after) = (score(&model), score(&longer));
        assert_ne!(model.points(), longer.points());
        assert!(
            after.map.unwrap() > before.map.unwrap() - 0.005,
            "{fit}: {before:?} {after:?}"
        );
        assert!(
            after.distortion < 1.03 * before.distortion,
            "{fit}: {before:?} {after:?}"
        );
        assert!(!told.advised.contains(&"fit"));
    }
}

#[test]
fn a_start_of_another_fit_is_pointed_out() {
    let (links, _) = train(&world(), Fit::Links, &brief(|_| {}));
    let (_, told) = train(&world(), Fit::Distances, &one_more_epoch(&links));
    assert!(told.warnings[0].contains("fit is links, but this run's is distances"));
    assert!(told.advised.contains(&"fit"));
}

#[test]
fn a_start_brings_its_fit() {
    for fit in [Fit::Distances, Fit::Links, Fit::Map] {
        let (model, _) = train(&world(), fit, &brief(|_| {}));
        let (options, mut told) = (one_more_epoch(&model), Recorder::default());
        let inherited = task::train_graph(&world(), &GraphOptions::default(), &options, &mut told);
        let (repeated, _) = train(&world(), fit, &options);
        assert_eq!(inherited.unwrap().model.to_bytes(), repeated.to_bytes());
        assert_eq!((Fit::of(&repeated), told.warnings.len()), (fit, 0));
    }
}
