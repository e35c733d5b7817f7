//! Adding is refused where the old clouds would have to move.

use wasserbed::task;
use wasserbed::{Geometry, Graph, Model, PairTable, Result, TrainOptions, Trained, Weights};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{brief, chain, digraph, distance, fit_distances, graph_of, numbered};

fn fit(graph: &Graph) -> Model {
    fit_distances(graph, &TrainOptions::default()).model
}

fn add(model: &Model, graph: &Graph) -> Result<Trained> {
    task::add_graph(
        model,
        graph,
        &brief(|options| options.epochs = Some(40)),
        &mut (),
    )
}

#[track_caller]
fn assert_refused(outcome: Result<Trained>, cause: &str) {
    let message = outcome.map(|it| it.report).unwrap_err().to_string();
    assert!(
        message.contains(cause) && message.ends_with("`init`"),
        "{message}"
    );
}

#[test]
fn a_short_cut_is_refused_however_it_is_given() {
    let roads = |count: usize, edges: &[(u32, u32)]| {
        Graph::new(
            numbered(count),
            edges.iter().map(|&(a, b)| (a, b, 10.0)),
            Weights::Lengths,
        )
        .unwrap()
    };
    let old = Vec::from_iter(chain(0..20));
    let model = fit(&roads(20, &old));
    for (count, new, cause) in [
        (21, &[(0, 20), (19, 20)][..], "path of 20 from"),
        (
            23,
            &[(3, 20), (20, 21), (21, 22), (22, 15)],
            "path of 40 from",
        ),
        (21, &[(0, 20), (2, 9)], r#"path of 10 from "2" to "9""#),
    ] {
        assert_refused(add(&model, &roads(count, new)), cause);
        assert_refused(add(&model, &roads(count, &[&old, new].concat())), cause);
    }
    // These shorten too little to be refused at once, but do not fit.
    let edges = [(0, 20, 70.0), (19, 20, 70.0)];
    let graph = Graph::new(numbered(21), edges, Weights::Lengths).unwrap();
    let table = PairTable::new(
        numbered(22),
        [(0, 20, 10.0), (20, 21, 10.0), (21, 19, 10.0)],
    )
    .unwrap();
    let options = TrainOptions::default();
    assert_refused(
        task::add_graph(&model, &graph, &options, &mut ()),
        "beside the old clouds",
    );
    assert_refused(
        task::add_pairs(&model, &table, &options, &mut ()),
        "comes out at",
    );
}

#[test]
fn one_badly_fitted_edge_excuses_no_short_cut() {
    // On a line, a path fits exactly and the edge that closes it into a ring does not.
    let ring = graph_of(40, chain(0..40).chain([(0, 39)]));
    let on_a_line = Vec::from_iter((0..40).map(|at| at as f32));
    let model = fit_distances(
        &ring,
        &brief(|options| (options.points, options.dim) = (Some(1), Some(1))),
    );
    let model = model
        .model
        .with_clouds(on_a_line, Geometry::new(1, 1))
        .unwrap();
    assert_refused(add(&model, &graph_of(41, [(5, 40), (12, 40)])), "path of 2");
    add(&model, &graph_of(41, [(0, 40), (39, 40)])).unwrap();
}

#[test]
fn edges_that_are_gone_are_refused() {
    let model = fit(&graph_of(20, chain(0..20).chain([(0, 19)])));
    assert_refused(add(&model, &graph_of(21, chain(0..21))), "have changed");
}

#[test]
fn joining_components_is_refused() {
    let model = fit(&graph_of(7, chain(0..3).chain(chain(3..6))));
    for new in [
        [(2, 7), (7, 8), (8, 3)],
        [(2, 7), (7, 8), (1, 4)],
        [(2, 7), (7, 8), (7, 6)],
    ] {
        assert_refused(add(&model, &graph_of(9, new)), "joins");
    }
    let rows = PairTable::new(numbered(8), [(0, 7, 500.0), (5, 7, 500.0)]).unwrap();
    assert_refused(
        task::add_pairs(&model, &rows, &brief(|_| ()), &mut ()),
        r#"joins "0" to "3""#,
    );
}

#[test]
fn a_directed_graph_may_gain_neither_a_way_back_nor_a_short_cut() {
    let model = fit(&digraph(chain(0..10)));
    assert_refused(
        add(&model, &digraph([(6, 10), (10, 5)])),
        r#"joins "6" to "5""#,
    );
    assert_refused(
        add(&model, &digraph([(1, 10), (10, 8)])),
        r#"path of 2 from "1" to "8""#,
    );
    for harmless in [[(1, 10), (10, 3)], [(10, 1), (10, 8)], [(4, 10), (10, 4)]] {
        add(&model, &digraph(harmless)).unwrap();
    }
}

#[test]
fn nodes_that_shorten_nothing_are_added_again_and_again() {
    let tree = |nodes: u32| {
        graph_of(
            nodes as usize,
            (1..nodes).map(|node| (node, (node - 1) / 2)),
        )
    };
    let mut model = fit(&tree(15));
    for nodes in [25, 26, 40, 41] {
        model = add(&model, &tree(nodes)).unwrap().model;
    }
    assert!((distance(&model, 40, 30) / 9.0 - 1.0).abs() < 0.15);
}

#[test]
fn a_subset_is_not_held_to_the_distortion_of_the_whole() {
    let clique = || (0..12).flat_map(|a| (0..a).map(move |b| (a, b)));
    let options = brief(|options| (options.points, options.dim) = (Some(1), Some(2)));
    let whole = fit_distances(&graph_of(112, clique().chain(chain(12..112))), &options).model;
    let part = whole.subset(&numbered(12)).unwrap();
    add(&part, &graph_of(13, clique().chain([(0, 12)]))).unwrap();
}

#[test]
fn a_small_world_grows_within_the_model_s_own_error() {
    let options = GenerateOptions {
        nodes: 505,
        ..GenerateOptions::default()
    };
    let whole = generate::random_graph(Family::ScaleFree, &options).unwrap();
    let old = whole
        .edges()
        .filter(|edge| edge.1 < 500)
        .map(|(a, b, _)| (a, b));
    let model = fit_distances(&graph_of(500, old), &brief(|_| ())).model;
    assert_eq!(add(&model, &whole).unwrap().report.figures.added, Some(5));
}
