//! Graphs with too many pairs to hold.

use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, Ground, TrainOptions, Weights};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{
    Recorder, brief, digraph, distance, distortion, fit_distances, graph_of, numbered, vectors,
};

/// The edges of a square grid whose nodes are numbered from `first`.
fn grid(side: u32, first: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side * side).flat_map(move |node| {
        let right = (node % side + 1 < side).then_some(node + 1);
        let below = (node + side < side * side).then_some(node + side);
        (right.into_iter().chain(below)).map(move |other| (first + node, first + other))
    })
}

fn manhattan() -> TrainOptions {
    brief(|options| vectors(options, 6, Ground::Manhattan))
}

fn scale_free() -> Graph {
    let options = GenerateOptions {
        nodes: 6000,
        ..Default::default()
    };
    generate::random_graph(Family::ScaleFree, &options).unwrap()
}

#[test]
fn far_pairs_near_pairs_and_a_small_component_all_fit() {
    let graph = graph_of(6400 + 144 + 1, grid(80, 0).chain(grid(12, 6400)));
    let trained = fit_distances(&graph, &manhattan());
    assert!(trained.report.figures.fit.unwrap().estimate);
    assert!(distortion(&trained) < 0.05, "{}", distortion(&trained));
    let near = (3000..3030).map(|node| distance(&trained.model, node, node + 80));
    let near = near.sum::<f64>() / 30.0;
    assert!((0.7..1.3).contains(&near), "{near}");
    let across = distance(&trained.model, 6400, 6543);
    assert!((across / 22.0 - 1.0).abs() < 0.15, "{across}");
}

#[test]
fn a_directed_graph_fits_its_own_paths_with_or_without_cycles() {
    for is_two_way in [true, false] {
        // Rows lead only rightwards, or both ways. Columns lead only downwards, or round.
        let side = if is_two_way { 66 } else { 92 };
        let back = grid(side, 0)
            .filter(|(a, b)| b - a == 1)
            .map(|(a, b)| (b, a));
        let round = (0..side).map(|top| (side * (side - 1) + top, top));
        let graph = digraph(grid(side, 0).chain(back.chain(round).filter(|_| is_two_way)));
        let trained = fit_distances(&graph, &manhattan());
        let fit = trained.report.figures.fit.unwrap();
        let (from, mut errors) = (20 * side + 20, Vec::new());
        for (down, right) in (5..25).flat_map(|down| (10..40).map(move |right| (down, right))) {
            let to = from + down * side + right;
            errors.push((distance(&trained.model, from, to) / f64::from(down + right) - 1.0).abs());
            assert_eq!(distance(&trained.model, to, from).is_finite(), is_two_way);
        }
        let error = errors.iter().sum::<f64>() / errors.len() as f64;
        let most = if is_two_way { 0.25 } else { 0.05 };
        assert!(
            fit.estimate && distortion(&trained).max(error) < most,
            "{error} {fit:?}"
        );
    }
}

#[test]
fn a_graph_of_many_small_components_fits() {
    let edges = (0..14).flat_map(|piece| grid(40, 1600 * piece));
    let trained = fit_distances(&graph_of(14 * 1600, edges), &manhattan());
    assert!(distortion(&trained) < 0.05, "{}", distortion(&trained));
}

#[test]
fn reg_is_raised_where_that_helps_unless_the_user_has_set_it() {
    let chosen = |graph: &Graph, reg| {
        let options = brief(|options| (options.epochs, options.reg) = (Some(2), reg));
        let mut recorder = Recorder::default();
        let trained = task::train_graph(graph, &GraphOptions::default(), &options, &mut recorder);
        let reg = trained.unwrap().model.geometry().reg;
        assert_eq!(recorder.advised.contains(&"reg"), reg > 0.1);
        reg
    };
    assert!(chosen(&scale_free(), None) > 0.1);
    assert_eq!(chosen(&scale_free(), Some(0.1)), 0.1);
}

#[test]
fn a_budget_is_tried_on_the_landmarks() {
    let task = GraphOptions {
        fit: None,
        budget: Some(2),
    };
    let options = brief(|options| options.epochs = Some(4));
    let trained = task::train_graph(&graph_of(6400, grid(80, 0)), &task, &options, &mut ());
    let trained = trained.unwrap();
    assert!(distortion(&trained) < 0.02, "{:?}", trained.report);
}

#[test]
fn lengths_are_fitted_in_their_own_unit() {
    let length = |a, b| if b == a + 1 { 1000.0 } else { 3000.0 };
    let edges = grid(80, 0).map(|(a, b)| (a, b, length(a, b)));
    let graph = Graph::new(numbered(6400), edges, Weights::Lengths).unwrap();
    let model = fit_distances(&graph, &manhattan()).model;
    for (node, wanted) in [(79, 79e3), (6320, 237e3), (6399, 316e3)] {
        let found = distance(&model, 0, node);
        assert!((found / wanted - 1.0).abs() < 0.05, "{found}");
    }
}

#[test]
fn a_stopped_run_resumes_on_other_threads_to_the_same_points() {
    let (graph, folder) = (scale_free(), tempfile::tempdir().unwrap());
    let mut options = brief(|options| (options.epochs, options.points) = (Some(3), Some(2)));
    let whole = fit_distances(&graph, &options).model;
    (options.checkpoint, options.threads) = (Some(folder.path().join("saved")), Some(1));
    let mut stopper = Recorder {
        stop_after: Some(1),
        ..Recorder::default()
    };
    let stopped = task::train_graph(&graph, &GraphOptions::default(), &options, &mut stopper);
    assert!(stopped.is_err_and(|error| error.is_interrupted()));
    (options.resume, options.threads) = (true, Some(3));
    assert!(fit_distances(&graph, &options).model.points() == whole.points());
}

#[test]
fn neighbors_are_put_in_order_at_little_cost() {
    // Without the order, the precision is 0.12 and the distortion 0.090.
    let (graph, options) = (scale_free(), brief(|options| options.reg = Some(0.5)));
    let model = fit_distances(&graph, &options).model;
    let score = eval::distortion(
        &model,
        &wasserbed::GraphOrPairs::Graph(graph.clone()),
        &EvalOptions::default(),
        &mut (),
    )
    .unwrap();
    assert!(
        score.map.unwrap() > 0.15 && score.distortion < 0.095,
        "{score:?}"
    );
}

#[test]
fn many_new_nodes_share_their_searches_and_still_fit() {
    let model = fit_distances(&graph_of(6400, grid(80, 0)), &manhattan()).model;
    let below = |node: u32| {
        [
            (node, node - 80),
            (node, node - u32::from(!node.is_multiple_of(80))),
        ]
    };
    let taller = graph_of(6800, grid(80, 0).chain((6400..6800).flat_map(below)));
    let grown = task::add_graph(&model, &taller, &TrainOptions::default(), &mut ()).unwrap();
    assert!(grown.model.points().starts_with(model.points()));
    assert!(distortion(&grown) < 0.06, "{}", distortion(&grown));
    let across = distance(&grown.model, 0, 6799);
    assert!((across / 163.0 - 1.0).abs() < 0.06, "{across}");
}
