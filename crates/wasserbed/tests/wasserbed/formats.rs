//! A file of each released format version, which every later release must open. Never remake one.

use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, Model, VectorTable, Weights};

use crate::support::brief;

const MODEL_1: &[u8] = include_bytes!("formats/model-1.safetensors");
const CHECKPOINT_1: &[u8] = include_bytes!("formats/checkpoint-1.safetensors");
const WORDS_2: &[u8] = include_bytes!("formats/words-2.safetensors");
const VECTORS_2: &[u8] = include_bytes!("formats/vectors-2.safetensors");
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
        assert_eq!((model.format(), Weights::of(&model)), (1, Weights::Lengths));
        assert_eq!(model.training().run.as_ref().unwrap().points, points);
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
    assert!(trained.report.figures.fit.unwrap().distortion.unwrap() < 0.01);
}

#[test]
fn format_2_opens_with_its_bound_its_uses_and_its_vectors() {
    let words = Model::from_bytes(WORDS_2).unwrap();
    assert!(words.is_map() && words.format() == 2);
    assert!((words.distance("bank", "money0").unwrap() - 0.93529).abs() < 1e-3);
    for topic in ["money", "river"] {
        let meaning = words.meaning("bank", &format!("{topic}1 bank {topic}2"), 1);
        assert!(meaning.unwrap().neighbors[0].starts_with(topic));
    }
    let compass = Model::from_bytes(VECTORS_2).unwrap();
    let orient = VectorTable::dense(vec!["orient".into()], vec![1.0, 0.1]).unwrap();
    let cloud = task::place(&compass, orient, &brief(|_| {}), &mut ()).unwrap();
    assert_eq!(compass.neighbors(&cloud[..], 1).unwrap()[0].item, "east");
}
