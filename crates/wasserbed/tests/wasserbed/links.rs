use wasserbed::eval::{self, EvalOptions, LinkPrediction, SplitOptions};
use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{
    Error, ErrorKind, Geometry, Graph, Ground, Model, PairTable, TrainOptions, Weights,
};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{Recorder, brief, graph_of, numbered};

fn links() -> GraphOptions {
    GraphOptions {
        fit: Some(Fit::Links),
        budget: None,
    }
}

fn fit(graph: &Graph, options: &TrainOptions) -> Model {
    task::train_graph(graph, &links(), options, &mut ())
        .unwrap()
        .model
}

fn score(model: &Model, held_out: &Graph, known: &[Graph]) -> LinkPrediction {
    let known = Vec::from_iter(known.iter().cloned().map(wasserbed::GraphOrPairs::Graph));
    eval::links(
        model,
        &wasserbed::GraphOrPairs::Graph(held_out.clone()),
        &known,
        &EvalOptions::default(),
        &mut (),
    )
    .unwrap()
}

fn small_world() -> Graph {
    generate::random_graph(Family::SmallWorld, &GenerateOptions::default()).unwrap()
}

/// Numbered items at these places on a line.
fn on_a_line(places: &[f32]) -> Model {
    Model::new(numbered(places.len()), places.to_vec(), Geometry::new(1, 1)).unwrap()
}

#[test]
fn hidden_edges_are_predicted_and_known_ones_are_nearest_on_every_ground() {
    let split = eval::split_edges(&small_world(), &SplitOptions::default(), &mut ()).unwrap();
    for ground in Ground::ALL {
        let model = fit(
            &split.train,
            &brief(|options| options.ground = Some(ground)),
        );
        let hidden = score(&model, &split.test, std::slice::from_ref(&split.train));
        let known = score(&model, &split.train, std::slice::from_ref(&split.test));
        assert!(hidden.auc > 0.8, "{ground}: {hidden:?}");
        assert!(known.auc > 0.97 && known.map > 0.8, "{ground}: {known:?}");
    }
}

#[test]
fn stars_complete_graphs_and_tiny_graphs_train() {
    let star = graph_of(40, (1..40).map(|leaf| (0, leaf)));
    let model = fit(&star, &TrainOptions::default());
    assert!(score(&model, &star, &[]).auc > 0.99);

    let complete = graph_of(6, (0..6).flat_map(|a| (0..a).map(move |b| (a, b))));
    for graph in [complete, graph_of(2, [(0, 1)])] {
        let mut seen = Recorder::default();
        let model = task::train_graph(&graph, &links(), &brief(|_| {}), &mut seen)
            .unwrap()
            .model;
        assert!(seen.warnings[0].contains("every two items are linked"));
        let refusal = eval::links(
            &model,
            &wasserbed::GraphOrPairs::Graph(graph.clone()),
            &[],
            &EvalOptions::default(),
            &mut (),
        );
        assert!(refusal.unwrap_err().to_string().contains("no non-edge"));
    }

    let with_a_lone_node = graph_of(3, [(0, 1)]);
    assert_eq!(
        score(
            &fit(&with_a_lone_node, &brief(|_| {})),
            &with_a_lone_node,
            &[]
        )
        .auc,
        1.0
    );
    let edgeless = task::train_graph(&graph_of(3, []), &links(), &brief(|_| {}), &mut ());
    assert!(matches!(
        edgeless,
        Err(Error {
            kind: ErrorKind::Data,
            ..
        })
    ));
}

#[test]
fn stronger_links_are_shorter_even_in_a_complete_graph() {
    let pairs = || (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
    let strong = |&(a, b): &(u32, u32)| a % 2 == b % 2;
    let edges = pairs().map(|pair| (pair.0, pair.1, if strong(&pair) { 9.0 } else { 1.0 }));
    let graph = Graph::new(numbered(8), edges, Weights::Strengths).unwrap();
    let model = fit(&graph, &TrainOptions::default());
    let lengths = |is_strong: bool| {
        let pairs = pairs().filter(move |pair| strong(pair) == is_strong);
        pairs.map(|(a, b)| model.distance(&a.to_string(), &b.to_string()).unwrap())
    };
    assert!(lengths(true).all(|near| lengths(false).all(|far| near < far)));
}

#[test]
fn a_listed_non_link_is_farther_than_an_unlisted_one() {
    let spokes = (1..12).map(|leaf| (0, leaf, 1.0));
    let table = PairTable::new(numbered(12), spokes.chain([(1, 2, 0.0)])).unwrap();
    let model = task::train_pairs(&table, &links(), &TrainOptions::default(), &mut ())
        .unwrap()
        .model;
    let distance = |a, b| model.distance(a, b).unwrap();
    assert!(distance("0", "3") < distance("3", "4"));
    for other in model.labels().iter().skip(3) {
        assert!(distance("1", "2") > distance("1", other), "{other}");
    }
}

#[test]
fn threads_and_resuming_leave_the_model_as_it_is() {
    let (graph, folder) = (small_world(), tempfile::tempdir().unwrap());
    let mut options = brief(|options| (options.epochs, options.threads) = (Some(60), Some(1)));
    let whole = fit(&graph, &options);
    (options.threads, options.checkpoint) = (Some(3), Some(folder.path().join("run")));
    let mut stopper = Recorder {
        stop_after: Some(1),
        ..Recorder::default()
    };
    let stopped = task::train_graph(&graph, &links(), &options, &mut stopper);
    assert!(stopped.is_err_and(|error| error.is_interrupted()));
    options.resume = true;
    assert_eq!(fit(&graph, &options).points(), whole.points());
}

#[test]
fn init_keeps_what_was_learned() {
    let graph = small_world();
    let first = fit(&graph, &brief(|_| {}));
    let barely = brief(|options| {
        (options.init, options.epochs, options.rate) = (Some(first), Some(1), Some(1e-6))
    });
    assert!(score(&fit(&graph, &barely), &graph, &[]).auc > 0.97);
}

#[test]
fn added_nodes_land_by_their_neighbours_and_nothing_else_moves() {
    let old = fit(&small_world(), &brief(|_| {}));
    let labels = ["20", "21", "90", "new", "newer", "other"]
        .map(String::from)
        .to_vec();
    let edges = [(0, 3, 1.0), (1, 3, 1.0), (3, 4, 1.0), (2, 5, 1.0)];
    let more = Graph::new(labels, edges, Weights::Ignore).unwrap();
    let new = task::add_graph(&old, &more, &TrainOptions::default(), &mut ())
        .unwrap()
        .model;
    assert_eq!((new.len(), Fit::of(&new)), (old.len() + 3, Fit::Links));
    assert_eq!(&new.points()[..old.points().len()], old.points());
    assert!(score(&new, &more, &[small_world()]).auc > 0.97);
    assert!(task::add_graph(&new, &more, &TrainOptions::default(), &mut ()).is_err());
}

#[test]
fn scores_match_a_count_by_hand() {
    let model = on_a_line(&[0.0, 1.0, 3.0, 5.0, 9.0]);
    // Held out: lengths 2 and 6, and an edge to an unknown item. Non-edges: 2, 3, 4, 4, 5, 8 and 9.
    let held_out = graph_of(6, [(1, 2), (2, 4), (4, 5)]);
    let found = score(&model, &held_out, &[graph_of(2, [(0, 1)])]);
    assert_eq!(
        (found.edges, found.skipped, found.non_edges, found.estimate),
        (2, 1, 7, false)
    );
    assert!((found.auc - (6.5 + 2.0) / 14.0).abs() < 1e-12);
    assert_eq!(found.mean_rank, (1.0 + 1.5 + 3.0 + 2.0) / 4.0);
    assert!((found.map - (1.0 + 0.5 + 0.5) / 3.0).abs() < 1e-12);

    let listed = PairTable::new(
        numbered(5),
        [(0, 2, 1.0), (0, 1, 0.0), (0, 3, 0.0), (0, 4, 0.0)],
    )
    .unwrap();
    let found = eval::links(
        &model,
        &wasserbed::GraphOrPairs::Pairs(listed),
        &[wasserbed::GraphOrPairs::Graph(graph_of(5, [(3, 4)]))],
        &EvalOptions::default(),
        &mut (),
    )
    .unwrap();
    assert_eq!(found.non_edges, 3);
    assert!((found.auc - 2.0 / 3.0).abs() < 1e-12);
}

#[test]
fn a_collapsed_model_scores_as_chance() {
    let edge = [graph_of(2, [(0, 1)])];
    let found = score(&on_a_line(&[0.0; 5]), &edge[0], &edge);
    assert_eq!((found.auc, found.mean_rank, found.map), (0.5, 2.5, 0.25));
}

#[test]
fn sampled_non_edges_give_the_auc_of_all() {
    let places: Vec<_> = (0..2000).map(|place| place as f32).collect();
    let edge = [graph_of(1001, [(0, 1000)])];
    let found = score(&on_a_line(&places), &edge[0], &edge);
    // A quarter of all pairs on a line are more than half its length apart.
    assert!(
        found.non_edges < 1_000_000 && (found.auc - 0.25).abs() < 0.003,
        "{found:?}"
    );
}

#[test]
fn a_split_divides_the_edges_and_cuts_nothing() {
    let named = |graph: &Graph| -> Vec<_> {
        let label = |node: u32| graph.labels()[node as usize].clone();
        graph
            .edges()
            .map(|(a, b, _)| (label(a), label(b)))
            .collect()
    };
    let (graph, mut options) = (Graph::karate_club(), SplitOptions::default());
    for (share, held_out) in [(0.1, 8), (0.9, 78 - 33)] {
        options.share = share;
        let split = eval::split_edges(&graph, &options, &mut ()).unwrap();
        assert_eq!(split.test.edge_count(), held_out);
        let (mut parts, mut whole) = (
            [named(&split.train), named(&split.test)].concat(),
            named(&graph),
        );
        parts.sort();
        whole.sort();
        assert_eq!(parts, whole);
        let trained = task::train_graph(&split.train, &links(), &brief(|_| {}), &mut ()).unwrap();
        assert_eq!(trained.report.figures.components, Some(1));
    }
    let path = graph_of(3, [(0, 1), (1, 2)]);
    assert!(eval::split_edges(&path, &options, &mut ()).is_err());
}
