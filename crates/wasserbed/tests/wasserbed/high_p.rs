use wasserbed::task::{self, GraphOptions};
use wasserbed::{ErrorKind, Graph, Ground, Model, TrainOptions, Weights};

use crate::support::{Recorder, brief, distance, distortion, fit_distances, numbered, vectors};

/// Six points in the plane.
fn plane(p: f64) -> TrainOptions {
    brief(|options| {
        (options.points, options.dim) = (Some(6), Some(2));
        (options.p, options.epochs) = (Some(p), Some(30));
    })
}

/// A ring of 40 with chords, which no plane holds.
fn chords(length: f64) -> Graph {
    let edges = (0..40)
        .flat_map(|node| [(node + 1) % 40, (node * 11 + 7) % 40].map(|to| (node, to, length)));
    let edges = edges.filter(|&(from, to, _)| from != to);
    Graph::new(numbered(40), edges, Weights::Lengths).unwrap()
}

#[test]
fn it_has_less_distortion_than_a_manhattan_vector_in_any_unit() {
    let mut rival = plane(1.0);
    vectors(&mut rival, 12, Ground::Manhattan);
    let rival = distortion(&fit_distances(&chords(1.0), &rival));
    for length in [1e-3, 1e6] {
        let trained = fit_distances(&chords(length), &plane(32.0));
        assert!(
            distortion(&trained) < 0.9 * rival,
            "{:?} against {rival}",
            trained.report
        );
        let (model, geometry) = (&trained.model, trained.model.geometry());
        assert_eq!((geometry.p, geometry.reg), (32.0, 0.0));

        let mut all = Vec::from_iter((1..40).map(|other| distance(model, 0, other)));
        all.sort_by(f64::total_cmp);
        let nearest = model.neighbors("0", 5).unwrap();
        assert_eq!(
            Vec::from_iter(nearest.iter().map(|near| near.distance)),
            all[..5]
        );
        assert_eq!(distance(model, 0, 0), 0.0);
    }
}

#[test]
fn a_given_reg_is_kept_and_a_power_beyond_f64_is_refused() {
    let (graph, mut options) = (chords(1.0), plane(4.0));
    (options.reg, options.epochs) = (Some(0.5), Some(1));
    assert_eq!(fit_distances(&graph, &options).model.geometry().reg, 0.5);
    let refused = task::train_graph(&graph, &GraphOptions::default(), &plane(500.0), &mut ());
    assert!(matches!(refused.unwrap_err().kind, ErrorKind::Option("p")));
}

#[test]
fn a_run_resumes_at_the_p_that_it_had_reached() {
    let (graph, folder) = (chords(1.0), tempfile::tempdir().unwrap());
    let mut options = plane(32.0);
    let unbroken = fit_distances(&graph, &options).model;
    options.checkpoint = Some(folder.path().join("run"));
    let mut recorder = Recorder {
        stop_after: Some(10),
        ..Recorder::default()
    };
    let stopped = task::train_graph(&graph, &GraphOptions::default(), &options, &mut recorder);
    assert!(stopped.is_err_and(|error| error.is_interrupted()));
    assert_eq!(
        Model::load(folder.path().join("run")).unwrap().geometry().p,
        32.0
    );
    (options.resume, options.threads) = (true, Some(1));
    assert!(fit_distances(&graph, &options).model.to_bytes() == unbroken.to_bytes());
}

#[test]
fn a_budget_for_the_plane_chooses_it() {
    let task = GraphOptions {
        budget: Some(12),
        ..GraphOptions::default()
    };
    let options = brief(|options| {
        (options.dim, options.ground, options.epochs) =
            (Some(2), Some(Ground::Euclidean), Some(100));
    });
    let trained = task::train_graph(&chords(1.0), &task, &options, &mut ()).unwrap();
    let geometry = trained.model.geometry();
    assert_eq!((geometry.p, geometry.reg), (task::HIGH_P, 0.0));
    let candidates = trained.report.figures.candidates.unwrap();
    assert_eq!(
        Vec::from_iter(candidates.iter().map(|tried| tried.p)),
        [task::HIGH_P, 1.0]
    );
}
