//! What a fit of a graph or of pairs warns of.

use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Graph, Ground, PairTable, TrainOptions, Weights};

use crate::support::{Recorder, brief, distance, fit_distances, graph_of, numbered, vectors};

fn weighted_ring(length: impl Fn(u32) -> f64) -> Graph {
    let edges = (0..60).map(|node| (node, (node + 1) % 60, length(node)));
    Graph::new(numbered(60), edges, Weights::Lengths).unwrap()
}

fn told(graph: &Graph, options: &TrainOptions) -> Recorder {
    let mut told = Recorder::default();
    task::train_graph(graph, &GraphOptions::default(), options, &mut told).unwrap();
    told
}

#[test]
fn a_failed_fit_says_so_and_what_to_try() {
    let wide = told(
        &weighted_ring(|node| 10_f64.powi((node * 5 % 13) as i32)),
        &TrainOptions::default(),
    );
    assert!(wide.warnings[0].contains("the fit failed") && wide.notes.contains("12 powers of ten"));
    assert!(wide.advised.contains(&"fit"));

    let hot = told(
        &weighted_ring(|_| 1.0),
        &brief(|options| options.rate = Some(1e4)),
    );
    assert!(hot.warnings[0].contains("the fit failed") && hot.advised.contains(&"rate"));
    assert!(
        !told(&weighted_ring(|_| 1.0), &TrainOptions::default())
            .notes
            .contains("the fit")
    );
}

#[test]
fn a_poor_fit_is_a_warning() {
    let star = graph_of(40, (1..40).map(|leaf| (0, leaf)));
    let options = brief(|options| (options.epochs, options.rate) = (Some(1), Some(1e-6)));
    let warnings = told(&star, &options).warnings;
    assert!(warnings[0].starts_with("the fit is poor"), "{warnings:?}");
}

#[test]
fn overlapping_components_and_a_rescaled_start_are_warnings() {
    let hyperbolic = brief(|options| vectors(options, 2, Ground::Hyperbolic));
    let warnings = told(&graph_of(4, [(0, 1), (2, 3)]), &hyperbolic).warnings;
    assert!(warnings[1].contains("components overlap"), "{warnings:?}");

    let old = fit_distances(&weighted_ring(|_| 1.0), &brief(|_| ())).model;
    let from_old = brief(|options| options.init = Some(old));
    let warnings = told(&weighted_ring(|_| 50.0), &from_old).warnings;
    assert!(warnings[0].ends_with("it is rescaled"), "{warnings:?}");
}

const PATH: [(u32, u32, f64); 2] = [(0, 1, 1.0), (1, 2, 2.0)];

/// The warnings of a run on `PATH` and some more rows, as a graph or, without `weights`, as a table.
fn warnings_of(more: &[(u32, u32, f64)], weights: Option<Weights>) -> Vec<String> {
    let (rows, options) = ([&PATH, more].concat(), brief(|_| ()));
    let Some(weights) = weights else {
        let (table, mut told) = (
            PairTable::new(numbered(3), rows).unwrap(),
            Recorder::default(),
        );
        task::train_pairs(&table, &GraphOptions::default(), &options, &mut told).unwrap();
        return told.warnings;
    };
    told(&Graph::new(numbered(3), rows, weights).unwrap(), &options).warnings
}

#[test]
fn each_kind_of_dropped_or_merged_row_is_one_warning() {
    let (lengths, strengths) = (Some(Weights::Lengths), Some(Weights::Strengths));
    for (more, weights, expected) in [
        (
            &[(1, 0, 1.0)][..],
            lengths,
            "1 repeated or reversed edge was merged",
        ),
        (&PATH, lengths, "2 repeated or reversed edges were merged"),
        (&[(1, 1, 1.0)], lengths, "1 self-loop was dropped"),
        (
            &[(0, 1, 3.0)],
            lengths,
            "1 edge was dropped for a shorter or stronger one",
        ),
        (
            &[(0, 2, 0.0)],
            strengths,
            "1 edge was dropped for a strength of 0",
        ),
        (
            &[(1, 0, 1.0)],
            None,
            "1 repeated or reversed row was merged",
        ),
        (&[(1, 1, 4.0)], None, "1 self-loop was dropped"),
        (&[(1, 0, 1.1)], None, "1 pair was given differing values"),
    ] {
        let found = warnings_of(more, weights);
        assert!(
            found.len() == 1 && found[0].starts_with(expected),
            "{expected}: {found:?}"
        );
    }
    let all = [(1, 0, 1.0), (1, 1, 1.0), (2, 1, 1.0), (0, 2, 0.0)];
    assert_eq!(warnings_of(&all, strengths).len(), 4);
}

#[test]
fn rows_that_lose_nothing_give_no_warning() {
    let (mirrored, diagonal) = ([(1, 0, 1.0), (2, 1, 2.0)], [(0, 0, 0.0), (1, 1, 0.0)]);
    for weights in [Some(Weights::Lengths), Some(Weights::Strengths), None] {
        for more in [&[][..], &mirrored, &[mirrored, diagonal].concat()] {
            assert_eq!(warnings_of(more, weights), [""; 0], "{more:?}");
        }
    }
    let with_a_lone_node = graph_of(3, [(0, 1), (2, 2)]);
    assert_eq!(with_a_lone_node.diagnostics().len(), 1);
    assert_eq!(with_a_lone_node.diagnostics()[0].text, "3 nodes and 1 edge");
}

#[test]
fn every_fit_warns_of_new_items_without_a_path_and_refuses_to_add_only_those() {
    let ring = || (0..30).map(|node| (node, (node + 1) % 30));
    for fit in [Fit::Distances, Fit::Links, Fit::Map] {
        let task = GraphOptions {
            fit: Some(fit),
            budget: None,
        };
        let old = task::train_graph(&graph_of(30, ring()), &task, &brief(|_| ()), &mut ());
        let (old, mut told) = (old.unwrap().model, Recorder::default());
        let mut add = |graph| task::add_graph(&old, &graph, &brief(|_| ()), &mut told);
        add(graph_of(32, ring().chain([(0, 30)]))).unwrap();
        let refusal = add(graph_of(31, ring())).unwrap_err();
        assert!(refusal.cause.starts_with("no new item is linked"), "{fit}");
        let expected = match fit {
            Fit::Map => "items with no neighbour on the map, which are unplaced: 1, such as \"31\"",
            _ => "1 new item was placed arbitrarily, with no path to an item of the model",
        };
        assert_eq!(told.warnings, [expected], "{fit}");
    }
}

#[test]
fn adding_edges_without_weights_to_a_weighted_model_is_a_warning() {
    let old = fit_distances(&weighted_ring(|_| 2.0), &brief(|_| ())).model;
    let mut told = Recorder::default();
    task::add_graph(&old, &graph_of(61, [(0, 60)]), &brief(|_| ()), &mut told).unwrap();
    assert!(told.warnings[0].ends_with("each new edge counts as 1"));
}

#[test]
fn nodes_without_edges_on_a_map_are_unplaced_and_near_nothing() {
    let graph = graph_of(32, (0..30).map(|node| (node, (node + 1) % 30)));
    let task = GraphOptions {
        fit: Some(Fit::Map),
        budget: None,
    };
    let mut told = Recorder::default();
    let model = task::train_graph(&graph, &task, &brief(|_| ()), &mut told)
        .unwrap()
        .model;
    assert_eq!(model.unplaced(), ["30", "31"]);
    assert!(told.warnings.len() == 1 && told.warnings[0].contains("unplaced: 2, such as \"30\""));
    assert!(distance(&model, 30, 31) > 0.999 && distance(&model, 30, 0) > 0.999);
    let alone = model.subset(&["30", "31"]).unwrap();
    assert!(alone.neighbors(model.cloud(0), 1).unwrap().is_empty());
}
