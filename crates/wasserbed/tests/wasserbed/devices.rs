use wasserbed::task::{self, GraphOptions};
use wasserbed::{Device, Geometry, Graph, Model, TrainOptions};

use crate::support::{Recorder, brief, fit_distances, numbered};

#[test]
#[ignore = "needs a GPU adapter"]
fn a_checkpoint_from_one_device_resumes_on_the_other() {
    let (graph, folder) = (Graph::karate_club(), tempfile::tempdir().unwrap());
    let options = |device| {
        brief(|options| {
            (options.points, options.epochs, options.device) = (Some(3), Some(40), device)
        })
    };
    let distortion = |options: &TrainOptions| {
        let report = fit_distances(&graph, options).report;
        report.figures.fit.unwrap().distortion.unwrap()
    };
    let expected = distortion(&options(Device::Cpu));
    for (first, second) in [(Device::Cpu, Device::Gpu), (Device::Gpu, Device::Cpu)] {
        let mut options = options(first);
        options.checkpoint = Some(folder.path().join(first.to_string()));
        let mut recorder = Recorder {
            stop_after: Some(2),
            ..Recorder::default()
        };
        let stopped = task::train_graph(&graph, &GraphOptions::default(), &options, &mut recorder);
        assert!(stopped.is_err_and(|error| error.is_interrupted()));
        (options.device, options.resume) = (second, true);
        let found = distortion(&options);
        assert!(
            (found / expected - 1.0).abs() < 0.1,
            "{found} for {expected}"
        );
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn distances_agree_for_few_pairs_and_for_many() {
    let mut geometry = Geometry::new(3, 2);
    geometry.scale = 2.5;
    let mut points: Vec<_> = (0..60).map(|at| (at as f32 * 2.3).sin()).collect();
    points[54] = 1e7;
    let model = Model::new(numbered(10), points, geometry).unwrap();
    let pairs: Vec<_> = (0..100)
        .map(|pair| ((pair % 10).to_string(), (pair / 10).to_string()))
        .collect();
    for (pairs, too_far) in [
        (&pairs[..0], false),
        (&pairs[31..34], false),
        (&pairs[..], true),
    ] {
        let mut recorder = Recorder::default();
        let found = model
            .distances_on(pairs, Device::Gpu, None, &mut recorder)
            .unwrap();
        let expected = model.distances(pairs, None).unwrap();
        assert_eq!(found.len(), pairs.len());
        for (found, expected) in found.iter().zip(expected) {
            assert!(
                (found / expected - 1.0).abs() < 2e-3,
                "{found} for {expected}"
            );
        }
        assert_eq!(recorder.notes.contains("19 of 100 pairs"), too_far);
    }
}
