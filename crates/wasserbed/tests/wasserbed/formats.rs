//! A file of each released format version, which every later release must open. Never remake one.

use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, Model, Weights};

use crate::support::brief;

const MODEL_1: &[u8] = include_bytes!("formats/model-1.safetensors");
const CHECKPOINT_1: &[u8] = include_bytes!("formats/checkpoint-1.safetensors");
const TOWNS: [&str; 4] = ["Aachen", "Bonn", "Köln", "Trier"];

#[test]
fn format_1_opens_whole() {
    for (bytes, points, distance) in [(MODEL_1, 3, 199.939), (CHECKPOINT_1, 2, 200.054)] {
        let model = Model::from_bytes(bytes).unwrap();
        assert!(model.labels().iter().eq(TOWNS));
        assert_eq!((model.geometry().points, model.geometry().dim), (points, 2));
        assert_eq!(
            (model.counts(), model.task()),
            (Some(&[1, 2, 2, 1][..]), Some("graph"))
        );
        assert!((model.distance("Aachen", "Trier").unwrap() - distance).abs() < 0.02);
    }
}

#[test]
fn a_format_1_checkpoint_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    std::fs::write(&path, CHECKPOINT_1).unwrap();
    let roads = [(2, 1, 25.0), (1, 3, 110.0), (2, 0, 65.0)];
    let graph = Graph::new(TOWNS.map(Into::into).into(), roads, Weights::Lengths).unwrap();
    let options = brief(|options| {
        (options.points, options.dim, options.epochs) = (Some(2), Some(2), Some(1000));
        (options.checkpoint, options.resume) = (Some(path), true);
    });
    let trained = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ()).unwrap();
    assert!(trained.report.details["distortion"].as_f64().unwrap() < 0.01);
}
