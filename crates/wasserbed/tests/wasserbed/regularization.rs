//! The choice of `reg` on a graph whose pairs are all held.

use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, TrainOptions};

use crate::support::{Recorder, brief, chain, distortion, fit_distances, graph_of, nearest};

/// Each node of a tree with all its ancestors.
fn hierarchy() -> Graph {
    let parent = |node: &u32| node.checked_sub(1).map(|before| before / 4);
    let ancestors = |node| std::iter::successors(parent(&node), parent).map(move |it| (node, it));
    graph_of(341, (1..341).flat_map(ancestors))
}

fn options(reg: Option<f64>) -> TrainOptions {
    brief(|options| (options.epochs, options.reg) = (Some(60), reg))
}

#[test]
fn a_hierarchy_s_nearest_items_are_adjacent() {
    let graph = hierarchy();
    let [chosen, low] = [None, Some(0.1)].map(|reg| fit_distances(&graph, &options(reg)));
    assert!(chosen.model.geometry().reg > 0.1 && distortion(&chosen) < 0.7 * distortion(&low));
    let is_adjacent = |&node: &u32| {
        let first = nearest(&chosen.model, &node.to_string())[0];
        graph.neighbors(node).contains(&first.parse().unwrap())
    };
    assert!((0..341).filter(is_adjacent).count() > 310);

    // All pairs but the edges are 2 apart.
    let best = chosen.report.figures.fit.unwrap().baseline.unwrap();
    let edges = graph.edge_count() as f64 / (341.0 * 170.0);
    assert!(best.constant == 2.0 && (best.constant_distortion - edges).abs() < 1e-12);
}

#[test]
fn trials_that_change_nothing_leave_no_trace() {
    for graph in [Graph::karate_club(), graph_of(5, chain(0..5))] {
        let [chosen, low] = [None, Some(0.1)].map(|reg| fit_distances(&graph, &options(reg)).model);
        assert!(chosen.to_bytes() == low.to_bytes());
    }
}

#[test]
fn a_checkpoint_resumes_at_its_own_reg() {
    let (graph, folder) = (hierarchy(), tempfile::tempdir().unwrap());
    let mut options = options(Some(0.1));
    options.checkpoint = Some(folder.path().join("saved"));
    let mut stopper = Recorder {
        stop_after: Some(50),
        ..Recorder::default()
    };
    task::train_graph(&graph, &GraphOptions::default(), &options, &mut stopper).unwrap_err();
    (options.resume, options.reg) = (true, None);
    assert_eq!(fit_distances(&graph, &options).model.geometry().reg, 0.1);
}
