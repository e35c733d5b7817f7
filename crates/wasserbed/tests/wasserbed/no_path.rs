//! Items that no path joins have no distance.

use wasserbed::task::{self, GraphOptions};
use wasserbed::{GraphOrPairs, Ground, Model, PairTable, PlotOptions, TrainOptions, eval};

use crate::support::{
    Recorder, brief, chain, distance, distortion, fit_distances, graph_of, nearest, numbered,
};

/// Each item's component. The last has no edge.
const COMPONENTS: [u32; 10] = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3];

fn edges() -> impl Iterator<Item = (u32, u32)> {
    chain(0..4).chain(chain(4..7)).chain(chain(7..9))
}

fn assert_agrees(model: &Model) {
    let labels = Vec::from_iter(model.labels().iter());
    let component = |label: &str| COMPONENTS[label.parse::<usize>().unwrap()];
    let matrix = model.pairwise(None, None, &mut ()).unwrap();
    for (&a, row) in labels.iter().zip(matrix.chunks(labels.len())) {
        assert_eq!(model.distances_from(a, None).unwrap(), row);
        let neighbors = nearest(model, a);
        for (&b, &found) in labels.iter().zip(row) {
            let (is_joined, plan) = (component(a) == component(b), model.explain(a, b).unwrap());
            assert_eq!([model.distance(a, b).unwrap(), plan.distance], [found; 2]);
            assert_eq!([found.is_finite(), !plan.moves.is_empty()], [is_joined; 2]);
            assert_eq!(neighbors.contains(&b), is_joined && a != b);
        }
    }
    assert!(
        model
            .features(4, None, &mut ())
            .unwrap()
            .iter()
            .all(|it| it.is_finite())
    );
}

#[test]
fn every_query_agrees_for_graphs_and_tables_on_any_ground() {
    let table = PairTable::new(numbered(10), edges().map(|(a, b)| (a, b, 1.0))).unwrap();
    for ground in [Ground::Euclidean, Ground::Hyperbolic] {
        let options = brief(|options| options.ground = Some(ground));
        assert_agrees(&fit_distances(&graph_of(10, edges()), &options).model);
        let trained = task::train_pairs(&table, &GraphOptions::default(), &options, &mut ());
        assert_agrees(&trained.unwrap().model);
    }
}

#[test]
fn the_model_alone_its_checkpoint_and_its_subsets_know_the_components() {
    let (folder, mut recorder) = (tempfile::tempdir().unwrap(), Recorder::default());
    let [path, checkpoint] = ["model", "checkpoint"].map(|name| folder.path().join(name));
    let options = brief(|options| options.checkpoint = Some(checkpoint.clone()));
    let trained = task::train_graph(
        &graph_of(10, edges()),
        &GraphOptions::default(),
        &options,
        &mut recorder,
    )
    .unwrap();
    assert!(recorder.warnings[0].contains("4 components") && distortion(&trained) < 0.03);
    assert_eq!(trained.model.components(), Some(&COMPONENTS[..]));
    trained.model.save(&path).unwrap();
    std::fs::remove_file(Model::source_path(&path).unwrap()).unwrap();
    assert_agrees(&Model::load(&path).unwrap());
    assert_agrees(&Model::load(&checkpoint).unwrap());
    assert_agrees(&Model::load_items(&path, &["8", "0", "3"]).unwrap());
    assert_agrees(&trained.model.subset(&["6", "3", "4", "0"]).unwrap());
    let picture = trained.model.plot_plan("0", "5", &PlotOptions::default());
    assert!(picture.unwrap().svg().contains("no path"));
}

#[test]
fn added_nodes_join_their_own_component_or_make_a_new_one() {
    let old = fit_distances(&graph_of(10, edges()), &TrainOptions::default()).model;
    let new = [(6, 10), (11, 12)];
    for graph in [graph_of(13, edges().chain(new)), graph_of(13, new)] {
        let grown = task::add_graph(&old, &graph, &TrainOptions::default(), &mut ()).unwrap();
        assert!(distortion(&grown) < 0.05 && (distance(&grown.model, 4, 10) - 3.0).abs() < 0.2);
        assert_eq!(nearest(&grown.model, "10"), ["6", "5", "4"]);
        assert_eq!(nearest(&grown.model, "11"), ["12"]);
    }
}

#[test]
fn a_score_leaves_out_what_the_model_has_no_distance_for() {
    let (model, mut recorder) = (
        fit_distances(&graph_of(10, edges()), &brief(|_| ())).model,
        Recorder::default(),
    );
    let input = GraphOrPairs::Graph(graph_of(10, chain(0..10)));
    let score = eval::distortion(&model, &input, &Default::default(), &mut recorder).unwrap();
    assert!((score.pairs, score.unjoined) == (10, 35) && score.distortion < 0.03);
    assert!(recorder.warnings[0].ends_with("left out: 35"));
    let rated = [("0", "1", 3.0), ("0", "3", 2.0), ("0", "5", 1.0)];
    assert_eq!(eval::similarity(&model, &rated).unwrap().found, 2);
}

#[test]
fn an_index_copes_with_components_smaller_than_its_lists() {
    let graph = graph_of(2400, (0..800).flat_map(|at| chain(3 * at..3 * at + 3)));
    let model = fit_distances(&graph, &brief(|options| options.epochs = Some(2))).model;
    let mut searcher = model.searcher();
    searcher
        .approximate(&model.approximate_index(None, &mut ()).unwrap())
        .unwrap();
    let found = searcher.neighbors("30", 10).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.item)), ["31", "32"]);
}
