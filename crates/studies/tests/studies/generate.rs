use wasserbed::io::ReadOptions;
use wasserbed::{Error, ErrorKind, Graph, Weights};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::support::{graph_of, numbered};

fn options(change: impl FnOnce(&mut GenerateOptions)) -> GenerateOptions {
    let mut options = GenerateOptions::default();
    change(&mut options);
    options
}

fn edges(family: Family, change: impl FnOnce(&mut GenerateOptions)) -> Vec<(u32, u32)> {
    let graph = generate::random_graph(family, &options(change)).unwrap();
    graph.edges().map(|(a, b, _)| (a, b)).collect()
}

fn share(edges: &[(u32, u32)], counts: impl Fn(u32, u32) -> bool) -> f64 {
    edges.iter().filter(|&&(a, b)| counts(a, b)).count() as f64 / edges.len() as f64
}

#[test]
fn a_seed_fixes_the_graph_and_every_small_size_works() {
    for family in Family::NAMES.iter().map(|name| name.parse().unwrap()) {
        assert_eq!(edges(family, |_| {}), edges(family, |_| {}));
        assert_ne!(
            edges(family, |_| {}),
            edges(family, |options| options.seed = 1)
        );
        for nodes in 2..12 {
            let extreme = |options: &mut GenerateOptions| {
                (options.nodes, options.rewire, options.communities) = (nodes, 1.0, 2)
            };
            assert_eq!(
                generate::random_graph(family, &options(extreme))
                    .unwrap()
                    .node_count(),
                nodes
            );
        }
    }
}

#[test]
fn each_family_has_its_shape() {
    let large = |options: &mut GenerateOptions| options.nodes = 4000;
    let scale_free = generate::random_graph(Family::ScaleFree, &options(large)).unwrap();
    assert_eq!(scale_free.edge_count(), 3 * 3997);
    // Uniform attachment would give a largest degree near 30.
    assert!((0..4000).any(|node| scale_free.neighbors(node).len() > 100));

    let small_world = edges(Family::SmallWorld, large);
    assert_eq!(small_world.len(), 12_000);
    assert!((share(&small_world, |a, b| (4..3997).contains(&(b - a))) - 0.15).abs() < 0.015);

    let community = edges(Family::Community, large);
    assert!(community.len().abs_diff(20_000) < 500);
    assert!((share(&community, |a, b| a / 1000 != b / 1000) - 0.2).abs() < 0.015);

    let tree = generate::random_graph(Family::Tree, &options(large)).unwrap();
    assert_eq!(
        generate::fragment(&tree, &options(large))
            .unwrap()
            .edge_count(),
        3999
    );
    // 1 / e of a uniform tree's nodes are leaves.
    assert!(
        (0..4000)
            .filter(|&node| tree.neighbors(node).len() == 1)
            .count()
            .abs_diff(1472)
            < 80
    );
}

#[test]
fn an_option_out_of_range_is_named() {
    for (family, bad, expected) in [
        (Family::Tree, options(|options| options.nodes = 1), "nodes"),
        (
            Family::ScaleFree,
            options(|options| options.degree = Some(3)),
            "degree",
        ),
        (
            Family::Community,
            options(|options| options.degree = Some(128)),
            "degree",
        ),
        (
            Family::SmallWorld,
            options(|options| options.rewire = f64::NAN),
            "rewire",
        ),
        (
            Family::Community,
            options(|options| options.mixing = 1.5),
            "mixing",
        ),
        (
            Family::Community,
            options(|options| options.communities = 0),
            "communities",
        ),
    ] {
        let result = generate::random_graph(family, &bad);
        assert!(
            matches!(result, Err(Error { kind: ErrorKind::Option(name), .. }) if name == expected),
            "{expected}"
        );
    }
}

#[test]
fn a_fragment_is_a_ball_with_all_its_edges() {
    let graph = graph_of(8, [(0, 1), (2, 3), (3, 4), (3, 5), (4, 5), (5, 6), (6, 7)]);
    let around =
        |options: &mut GenerateOptions| (options.nodes, options.start) = (4, Some("3".into()));
    let ball = generate::fragment(&graph, &options(around)).unwrap();
    assert_eq!(ball.labels(), ["2", "3", "4", "5"]);
    assert_eq!(ball.edge_count(), 4);
    for seed in 0..20 {
        let any = options(|options| (options.nodes, options.seed) = (3, seed));
        assert_eq!(generate::fragment(&graph, &any).unwrap().node_count(), 3);
    }
    let too_many = generate::fragment(&graph, &options(|options| options.nodes = 7));
    assert!(too_many.unwrap_err().to_string().contains("at most 6"));
}

#[test]
fn a_saved_graph_reads_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph");
    let awkward = ["New York", "a,b", "say \"hi\"", "#7", "é\tx"]
        .map(String::from)
        .to_vec();
    let pairs: Vec<_> = (0..5).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    for chosen in 1..1_usize << 6 {
        for (labels, weights) in [
            (numbered(4), Weights::Ignore),
            (numbered(4), Weights::Lengths),
            (awkward.clone(), Weights::Ignore),
            (awkward.clone(), Weights::Strengths),
        ] {
            let edges = (0..6)
                .filter(|at| chosen >> at & 1 == 1)
                .map(|at| (pairs[at].0, pairs[at].1, [1.0, 49.0, 0.3][at % 3]));
            let graph = Graph::new(labels, edges, weights).unwrap();
            graph.save(&path).unwrap();
            let text = std::fs::read_to_string(&path).unwrap();
            let back = Graph::read(&path, &ReadOptions::default(), weights, Default::default())
                .expect(&text);
            assert_eq!(back.labels(), graph.labels(), "{text}");
            assert!(back.edges().eq(graph.edges()), "{text}");
        }
    }
}
