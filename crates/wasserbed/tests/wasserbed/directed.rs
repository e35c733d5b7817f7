//! The lengths of directed paths.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed::eval::{self, EvalOptions};
use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, GraphOrPairs, Model, PairTable, TrainOptions, Weights};
use wasserbed_studies::generate::{self, GenerateOptions};

use crate::support::{
    brief, chain, digraph, distance, distortion, fit_distances, nearest, one_way,
};

const NODES: usize = 40;

type Edge = (u32, u32, f64);

/// Random edges, and the length of each path by Floyd and Warshall's algorithm.
fn solved(chance: f64, longest: u32) -> (Vec<Edge>, [[f64; NODES]; NODES]) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut edges, mut paths) = (Vec::new(), [[f64::INFINITY; NODES]; NODES]);
    for (a, b) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
        if a == b || random.random_bool(chance) {
            paths[a][b] = f64::from(a != b) * f64::from(random.random_range(1..=longest));
            edges.push((a as u32, b as u32, paths[a][b]));
        }
    }
    for at in 0..NODES.pow(3) {
        let (via, a, b) = (at / NODES / NODES, at / NODES % NODES, at % NODES);
        paths[a][b] = paths[a][b].min(paths[a][via] + paths[via][b]);
    }
    (edges, paths)
}

#[test]
fn the_reported_distortion_is_the_true_one_and_that_of_the_listed_lengths() {
    for (chance, longest) in [(0.12, 1), (0.04, 1), (0.05, 20)] {
        let (edges, paths) = solved(chance, longest);
        let (rows, ends) = one_way(edges);
        let graph = Graph::from_relations(rows, Weights::Lengths, ends).unwrap();
        let options = brief(|options| options.epochs = Some(40));
        let trained = fit_distances(&graph, &options);
        let (mut listed, mut error) = (Vec::new(), 0.0);
        for (a, b) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
            let (found, truth) = (distance(&trained.model, a as u32, b as u32), paths[a][b]);
            if truth.is_normal() {
                error += (found / truth - 1.0).abs();
                listed.push((a as u32, b as u32, truth));
            } else {
                assert_eq!(found, truth);
            }
        }
        let (pairs, reported) = (listed.len(), distortion(&trained));
        assert!((error / pairs as f64 - reported).abs() < 1e-9);
        let input = GraphOrPairs::Graph(graph);
        let score = eval::distortion(&trained.model, &input, &EvalOptions::default(), &mut ());
        assert_eq!(
            score.map(|it| (it.pairs, it.distortion)).unwrap(),
            (pairs as u64, reported)
        );

        let (rows, ends) = one_way(listed);
        let table = PairTable::from_relations(rows, ends).unwrap();
        let rival = task::train_pairs(&table, &GraphOptions::default(), &options, &mut ());
        let rival = distortion(&rival.unwrap());
        assert!(reported < 1.1 * rival, "{reported} against {rival}");
    }
}

fn assert_is_a_chain(model: &Model) {
    assert!(
        (distance(model, 0, 2) - 2.0).abs() < 0.05 && (distance(model, 0, 4) - 4.0).abs() < 0.05
    );
    assert_eq!(
        [distance(model, 4, 0), distance(model, 2, 2)],
        [f64::INFINITY, 0.0]
    );
    assert_eq!(
        model.distance("source:0", "source:2").unwrap(),
        f64::INFINITY
    );
    assert_eq!(
        model.distance("target:2", "source:0").unwrap(),
        distance(model, 0, 2)
    );
    assert_eq!(nearest(model, "2").last(), Some(&"target:4"));
    assert!(nearest(model, "source:4").is_empty());
}

#[test]
fn a_chain_leads_one_way_in_files_and_subsets_too() {
    let model = fit_distances(&digraph(chain(0..5)), &TrainOptions::default()).model;
    assert_eq!(nearest(&model, "target:2"), ["source:1", "source:0"]);
    assert_eq!(nearest(&model, "source:2"), ["target:3", "target:4"]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chain.safetensors");
    let even = [
        "source:0", "source:2", "source:4", "target:0", "target:2", "target:4",
    ];
    for model in [model.subset(&even).unwrap(), model] {
        model.save(&path).unwrap();
        assert_is_a_chain(&Model::load(&path).unwrap());
        assert_is_a_chain(&Model::load_items(&path, &["0", "2"]).unwrap());
        assert_is_a_chain(&Model::from_bytes(&model.to_bytes()).unwrap());
    }
}

#[test]
fn only_paths_that_lead_one_way_need_the_source_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.safetensors");
    for is_cycle in [true, false] {
        let graph = digraph(chain(0..5).chain(is_cycle.then_some((4, 0))));
        fit_distances(&graph, &brief(|_| ()))
            .model
            .save(&path)
            .unwrap();
        std::fs::remove_file(Model::source_path(&path).unwrap()).unwrap();
        match Model::load(&path).unwrap().distance("3", "1") {
            Ok(distance) => assert!(is_cycle && distance.is_finite()),
            Err(error) => assert!(!is_cycle && error.cause.contains("shared.source.safetensors")),
        }
    }
}

#[test]
fn added_nodes_have_their_paths_and_no_others() {
    let old = fit_distances(&digraph(chain(0..5)), &TrainOptions::default()).model;
    let new = [(2, 5), (6, 3), (7, 6)];
    for graph in [digraph(chain(0..5).chain(new)), digraph(new)] {
        let grown = task::add_graph(&old, &graph, &TrainOptions::default(), &mut ());
        let grown = grown.unwrap().model;
        assert_is_a_chain(&grown);
        for (from, to, length) in [(0, 5, 3.0), (7, 4, 3.0), (7, 6, 1.0)] {
            let found = distance(&grown, from, to);
            assert!((found - length).abs() < 0.2, "{from} to {to}: {found}");
        }
        for (from, to) in [(5, 2), (3, 5), (6, 5), (0, 6), (7, 2)] {
            assert_eq!(distance(&grown, from, to), f64::INFINITY);
        }
    }
}

#[test]
fn a_chain_grows_at_either_end() {
    let graph = digraph(chain(0..9));
    let edges = Vec::from_iter(graph.edges().skip(1));
    let inner = graph.subgraph(&edges, (1..9).chain(10..18)).unwrap();
    let old = fit_distances(&inner, &TrainOptions::default()).model;
    let grown = task::add_graph(
        &old,
        &digraph(chain(0..10)),
        &TrainOptions::default(),
        &mut (),
    );
    let grown = grown.unwrap().model;
    for hops in 1..10 {
        for found in [distance(&grown, 0, hops), distance(&grown, 9 - hops, 9)] {
            assert!(
                (found / f64::from(hops) - 1.0).abs() < 0.1,
                "{found} for {hops}"
            );
        }
    }
    let picture = grown.plot(&["2", "4"], &Default::default()).unwrap();
    assert!(picture.svg().contains("target:4") && !picture.svg().contains("source:4"));
    assert!(
        grown
            .index("2")
            .unwrap_err()
            .to_string()
            .contains("source:2")
    );
}

#[test]
fn a_fragment_has_whole_nodes() {
    let options = GenerateOptions {
        nodes: 4,
        start: Some("source:5".into()),
        ..GenerateOptions::default()
    };
    let piece = generate::fragment(&digraph(chain(0..20)), &options).unwrap();
    assert_eq!((piece.node_count(), piece.edge_count()), (8, 3));
}
