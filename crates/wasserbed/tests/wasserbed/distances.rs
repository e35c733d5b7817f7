use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{self, GraphOptions};
use wasserbed::{
    Error, ErrorKind, Geometry, Gradient, Graph, Ground, Model, PairTable, TrainOptions, Weights,
};

use crate::support::{brief, distortion, fit_distances, graph_of, numbered, vectors};

#[test]
fn clouds_hold_the_karate_club_better_than_vectors_of_their_size() {
    let graph = Graph::karate_club();
    assert_eq!((graph.node_count(), graph.edge_count()), (34, 78));
    let clouds = fit_distances(&graph, &brief(|options| options.epochs = Some(60)));
    let mut options = TrainOptions::default();
    vectors(&mut options, 32, Ground::Euclidean);
    assert!(distortion(&clouds) < 0.85 * distortion(&fit_distances(&graph, &options)));
}

#[test]
fn every_ground_and_solver_learns_a_tree() {
    let tree = graph_of(31, (1..31).map(|node| (node, (node - 1) / 2)));
    let changes: [fn(&mut TrainOptions); 9] = [
        |options| options.ground = Some(Ground::Manhattan),
        |options| options.ground = Some(Ground::Chebyshev),
        |options| options.ground = Some(Ground::Hyperbolic),
        |options| vectors(options, 10, Ground::Hyperbolic),
        |options| vectors(options, 10, Ground::Chebyshev),
        |options| options.p = Some(2.0),
        |options| (options.reg, options.points) = (Some(0.0), Some(3)),
        |options| options.gradient = Some(Gradient::Plan),
        |options| (options.iterations, options.reg) = (Some(20), Some(0.3)),
    ];
    for change in changes {
        let options = brief(change);
        let found = distortion(&fit_distances(&tree, &options));
        assert!(found < 0.12, "{found} with {options:?}");
    }
}

#[test]
fn a_seed_gives_the_same_bytes_at_any_thread_count() {
    for ground in [Ground::Euclidean, Ground::Hyperbolic] {
        let bytes = |seed, threads| {
            let options = brief(|options| {
                (
                    options.seed,
                    options.threads,
                    options.ground,
                    options.epochs,
                ) = (seed, Some(threads), Some(ground), Some(2));
            });
            fit_distances(&Graph::karate_club(), &options)
                .model
                .to_bytes()
        };
        assert!(bytes(1, 1) == bytes(1, 2) && bytes(1, 1) == bytes(1, 5));
        assert!(bytes(1, 1) != bytes(2, 1));
    }
}

#[test]
fn the_unit_of_length_only_changes_the_scale() {
    let karate = Graph::karate_club();
    let fit = |unit: f64| {
        let edges = karate
            .edges()
            .map(|(a, b, _)| (a, b, unit * f64::from(1 + (a + b) % 4)));
        fit_distances(
            &Graph::new(numbered(34), edges, Weights::Lengths).unwrap(),
            &brief(|_| ()),
        )
        .model
    };
    let plain = fit(1.0);
    for unit in [2_f64.powi(-200), 2_f64.powi(200)] {
        let scaled = fit(unit);
        assert!(scaled.points() == plain.points());
        assert!((scaled.geometry().scale / plain.geometry().scale / unit - 1.0).abs() < 1e-12);
    }
}

#[test]
fn the_order_of_labels_and_edges_does_not_matter() {
    let fit = |labels: [&str; 3], edges: [(u32, u32, f64); 3]| {
        let graph = Graph::new(labels.map(Into::into).into(), edges, Weights::Lengths).unwrap();
        fit_distances(&graph, &brief(|_| ())).model
    };
    let model = fit(["10", "x", "9"], [(0, 1, 2.0), (1, 2, 1.0), (1, 0, 7.0)]);
    assert!(model.labels().iter().eq(["9", "10", "x"]));
    assert!(
        model.to_bytes()
            == fit(["x", "9", "10"], [(0, 1, 1.0), (2, 2, 4.0), (0, 2, 2.0)]).to_bytes()
    );
}

#[test]
fn strengths_become_lengths_and_the_strongest_repeat_is_kept() {
    let edges = [(0, 1, 2.0), (1, 0, 4.0), (1, 2, 0.0), (0, 2, 0.5)];
    let graph = Graph::new(numbered(3), edges, Weights::Strengths).unwrap();
    assert_eq!(
        graph.edges().collect::<Vec<_>>(),
        [(0, 1, 0.25), (0, 2, 2.0)]
    );
}

#[test]
fn a_table_may_be_partial_and_hold_zeros() {
    let table = PairTable::new(numbered(4), [(0, 1, 0.0), (1, 2, 200.0), (2, 3, 100.0)]).unwrap();
    let model = task::train_pairs(
        &table,
        &GraphOptions::default(),
        &TrainOptions::default(),
        &mut (),
    )
    .unwrap()
    .model;
    for (a, b, wanted) in [("0", "1", 0.0), ("1", "2", 200.0), ("2", "3", 100.0)] {
        assert!(
            (model.distance(a, b).unwrap() - wanted).abs() < 5.0,
            "{a} {b}"
        );
    }
}

#[test]
fn scores_match_a_worked_example() {
    // A path 0-1-2 whose nodes lie at 0, 2 and 1: the ratios are 2, 1 and 1/2.
    let model = Model::new(numbered(3), vec![0.0, 2.0, 1.0], Geometry::new(1, 1)).unwrap();
    let score = eval::distortion(
        &model,
        &wasserbed::GraphOrPairs::Graph(graph_of(3, [(0, 1), (1, 2)]).clone()),
        &EvalOptions::default(),
        &mut (),
    )
    .unwrap();
    assert_eq!((score.pairs, score.estimate), (3, false));
    for (found, wanted) in [
        (score.distortion, 0.5),
        (score.worst_case.unwrap(), 4.0),
        (score.map.unwrap(), 2.0 / 3.0),
        (score.baseline.constant, 1.0),
        (score.baseline.constant_distortion, 0.5 / 3.0),
    ] {
        assert!((found - wanted).abs() < 1e-5, "{score:?}");
    }
}

#[test]
fn training_starts_from_an_existing_model() {
    let graph = Graph::karate_club();
    let first = fit_distances(&graph, &brief(|options| options.points = Some(4)));
    let mut options =
        brief(|options| (options.init, options.rate) = (Some(first.model.clone()), Some(1e-6)));
    assert!((distortion(&fit_distances(&graph, &options)) - distortion(&first)).abs() < 1e-3);
    options.points = Some(8);
    assert!(matches!(
        options.validate(),
        Err(Error {
            kind: ErrorKind::Option("points"),
            ..
        })
    ));
}

#[test]
fn hopeless_runs_are_refused_with_their_cause() {
    let failure = |graph: &Graph, change: fn(&mut TrainOptions)| {
        task::train_graph(graph, &GraphOptions::default(), &brief(change), &mut ())
            .unwrap_err()
            .to_string()
    };
    assert!(
        failure(&Graph::karate_club(), |options| options.rate = Some(1e38))
            .contains("no longer finite")
    );
    assert!(failure(&graph_of(2, [(0, 0)]), |_| ()).contains("nothing to fit"));
    let many = graph_of(100_000, [(0, 1)]);
    assert!(
        failure(&many, |options| (options.points, options.dim) =
            (Some(512), Some(4096)))
        .contains("of memory")
    );
}

#[test]
fn a_budget_finds_the_ground_that_holds_a_star_exactly() {
    let task = GraphOptions {
        fit: None,
        budget: Some(4),
    };
    let star = graph_of(9, (1..9).map(|leaf| (0, leaf)));
    let trained = task::train_graph(
        &star,
        &task,
        &brief(|options| options.epochs = Some(200)),
        &mut (),
    )
    .unwrap();
    assert!(distortion(&trained) < 0.01, "{:?}", trained.report);
    let geometry = trained.model.geometry();
    assert!(geometry.numbers() <= 4);
    let candidates = trained.report.figures.candidates.as_ref().unwrap();
    assert!(candidates.len() > 4 && candidates[0].ground == geometry.ground);
    let too_many = task.validate(&brief(|options| options.points = Some(5)));
    assert!(matches!(
        too_many,
        Err(Error {
            kind: ErrorKind::Option("budget"),
            ..
        })
    ));
}

#[test]
fn added_nodes_fit_and_old_clouds_stay() {
    let edges = |nodes: std::ops::Range<u32>| nodes.map(|node| (node, (node - 1) / 2));
    let old = fit_distances(
        &graph_of(25, edges(1..25)),
        &brief(|options| options.epochs = Some(40)),
    )
    .model;
    let whole = graph_of(31, edges(1..31));
    for graph in [&whole, &graph_of(31, edges(25..31))] {
        let added = task::add_graph(
            &old,
            graph,
            &brief(|options| options.epochs = Some(60)),
            &mut (),
        )
        .unwrap();
        assert_eq!(
            (added.model.len(), added.report.figures.added),
            (31, Some(6))
        );
        assert!(
            added.model.points().starts_with(old.points())
                && added.model.geometry() == old.geometry()
        );
        let score = eval::distortion(
            &added.model,
            &wasserbed::GraphOrPairs::Graph(whole.clone()),
            &EvalOptions::default(),
            &mut (),
        )
        .unwrap();
        assert!(score.distortion < 0.04, "{score:?}");
    }
    let nothing = task::add_graph(&old, &graph_of(25, edges(1..25)), &brief(|_| ()), &mut ());
    assert!(nothing.unwrap_err().to_string().contains("nothing to add"));
}

/// Exact distances in the plane: four clusters of size 1, about 100 apart.
fn clustered_table(unit: f64) -> PairTable {
    let place = |item: u32| {
        let (cluster, angle) = (item / 6, f64::from(item));
        [
            100.0 * f64::from(cluster % 2) + angle.cos() / 2.0,
            130.0 * f64::from(cluster / 2) + angle.sin() / 2.0,
        ]
    };
    let pairs = (0..24).flat_map(|a| {
        (0..a).map(move |b| {
            (
                a,
                b,
                unit * Ground::Euclidean.distance(&place(a), &place(b)),
            )
        })
    });
    PairTable::new(numbered(24), pairs).unwrap()
}

#[test]
fn tight_clusters_need_no_tuning_and_a_start_in_other_units_is_rescaled() {
    let fit = |unit, options: &TrainOptions| {
        task::train_pairs(
            &clustered_table(unit),
            &GraphOptions::default(),
            options,
            &mut (),
        )
        .unwrap()
    };
    let mut options = TrainOptions::default();
    vectors(&mut options, 3, Ground::Euclidean);
    let first = fit(1.0, &options);
    assert!(distortion(&first) < 0.02, "{}", distortion(&first));
    options.init = Some(first.model);
    assert!(distortion(&fit(1e-3, &options)) < 0.02);
}

#[test]
fn adding_keeps_what_the_model_was_trained_on() {
    let graph = Graph::new(
        numbered(3),
        [(0, 1, 0.01), (1, 2, 0.02)],
        Weights::Strengths,
    )
    .unwrap();
    let old = fit_distances(&graph, &brief(|_| ())).model;
    let twin = PairTable::new(vec!["twin".into(), "2".into()], [(0, 1, 0.0)]).unwrap();
    let new = task::add_pairs(&old, &twin, &brief(|_| ()), &mut ())
        .unwrap()
        .model;
    assert_eq!(
        (new.task(), Weights::of(&new)),
        (Some("graph"), Weights::Strengths)
    );
    assert!(new.distance("twin", "2").unwrap() < 10.0);
}
