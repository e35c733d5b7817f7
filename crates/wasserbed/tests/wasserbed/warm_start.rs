//! Runs that start from a trained model.

use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{
    self, Fit, GraphOptions, Metric, Recipe, Text, VectorsOptions, WordsOptions,
};
use wasserbed::{Graph, Model, TrainOptions, VectorTable};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{Recorder, brief, graph_of, numbered};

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

#[test]
fn a_start_brings_its_metric_its_recipe_and_its_capitals() {
    let table = || VectorTable::dense(numbered(4), vec![1.0, 2.0, 4.0, 8.0]).unwrap();
    let train = |metric, options| {
        task::train_vectors(
            table(),
            &VectorsOptions {
                metric,
                standardize: None,
            },
            &options,
            &mut (),
        )
    };
    let first = train(Some(Metric::Euclidean), brief(|_| {})).unwrap().model;
    let second = train(None, one_more_epoch(&first)).unwrap().model;
    assert_eq!(first.training().task, second.training().task);

    let train = |lowercase, recipe, options| {
        let mut text = Text::for_run(lowercase, &options).unwrap();
        text.add_text(&"Cat dog Hen cow. ".repeat(20)).unwrap();
        let words = WordsOptions {
            recipe,
            ..Default::default()
        };
        task::train_words(text, &words, &options, &mut ())
            .unwrap()
            .model
    };
    let first = train(Some(false), Some(Recipe::Paper), brief(|_| {}));
    let second = train(None, None, one_more_epoch(&first));
    assert!(second.index("Cat").is_ok() && first.training().task == second.training().task);
}

#[test]
fn items_that_a_start_loses_are_a_warning() {
    let (model, _) = train(&world(), Fit::Links, &brief(|_| {}));
    let (_, told) = train(
        &graph_of(100, (1..100).map(|node| (0, node))),
        Fit::Links,
        &one_more_epoch(&model),
    );
    assert!(
        told.warnings[0].contains("the input lacks, left out: 28"),
        "{:?}",
        told.warnings
    );
}
