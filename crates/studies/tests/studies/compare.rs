use std::path::Path;

use wasserbed::{Error, ErrorKind, Graph, Observer};
use wasserbed_studies::{self as study, CompareOptions, Method};

use crate::support::{Recorder, brief, fit_distances, graph_of};

fn small() -> CompareOptions {
    CompareOptions {
        sizes: vec![8, 4],
        seeds: 2,
        epochs: Some(2),
        ..Default::default()
    }
}

#[test]
fn every_trial_is_an_ordinary_training_run() {
    let graphs = [("club".to_string(), Graph::karate_club())];
    let comparison = study::compare(&graphs, &small(), &mut ()).unwrap();
    let shapes: Vec<_> = comparison
        .trials
        .iter()
        .step_by(2)
        .map(|trial| (trial.points, trial.dim))
        .collect();
    assert_eq!(
        shapes[..8],
        [
            (2, 2),
            (4, 2),
            (2, 3),
            (2, 4),
            (2, 2),
            (4, 2),
            (1, 4),
            (1, 8)
        ]
    );
    assert_eq!(shapes.len(), 6 + 4 * 2);
    for trial in &comparison.trials {
        let alone = brief(|options| {
            (options.points, options.dim, options.ground) =
                (Some(trial.points), Some(trial.dim), Some(trial.ground));
            (options.seed, options.epochs, options.p) = (trial.seed, Some(2), Some(trial.p));
        });
        assert_eq!(
            fit_distances(&graphs[0].1, &alone)
                .report
                .figures
                .fit
                .unwrap()
                .distortion
                .unwrap(),
            trial.distortion
        );
    }

    let mean = (comparison.trials[0].distortion + comparison.trials[1].distortion) / 2.0;
    let table = comparison.table();
    assert!(
        table
            .lines()
            .any(|line| line.contains("R^2") && line.contains(&format!("{mean:.5}"))),
        "{table}"
    );
    assert_eq!(comparison.csv().lines().count(), 1 + 28);
    assert!(comparison.chart().svg().contains("chebyshev vector"));
}

#[test]
fn only_the_chosen_methods_are_trained() {
    let graphs = [("club".to_string(), Graph::karate_club())];
    let spaces = |methods: &[Method]| {
        let options = CompareOptions {
            methods: methods.into(),
            sizes: vec![4],
            seeds: 1,
            ..small()
        };
        let trials = study::compare(&graphs, &options, &mut ())?.trials;
        Ok::<_, Error>(Vec::from_iter(trials.into_iter().map(|trial| trial.space)))
    };
    let chosen = spaces(&[Method::Manhattan, Method::CloudsHighP, Method::Manhattan]);
    assert_eq!(
        chosen.unwrap(),
        ["clouds in R^2 (p = 64)", "manhattan vector"]
    );
    for none in [&[][..], &[Method::CloudsR3]] {
        assert!(matches!(
            spaces(none).unwrap_err().kind,
            ErrorKind::Option("methods")
        ));
    }
}

#[test]
fn a_comparison_refuses_bad_graphs_and_can_be_stopped() {
    let club = || ("club".to_string(), Graph::karate_club());
    for (graphs, expected) in [
        ([club(), club()], "both named"),
        (
            [club(), ("dust".into(), graph_of(3, []))],
            "dust has no edge",
        ),
    ] {
        let refusal = study::compare(&graphs, &small(), &mut ()).unwrap_err();
        assert!(refusal.to_string().contains(expected), "{refusal}");
    }
    let mut stopper = Recorder {
        stop_after: Some(0),
        ..Recorder::default()
    };
    assert!(matches!(
        study::compare(&[club()], &small(), &mut stopper),
        Err(Error {
            kind: ErrorKind::Interrupted(_),
            ..
        })
    ));
}

/// Stops a study once this file has something in it.
struct StopOnceSaved<'a>(&'a Path);

impl Observer for StopOnceSaved<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.exists()
    }
}

#[test]
fn a_stopped_comparison_carries_on_from_its_own_runs_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("runs");
    let ring = |step| {
        [(
            "ring".into(),
            graph_of(9, (0..9).map(|at| (at, (at + step) % 9))),
        )]
    };
    let scores = |step, options: &CompareOptions| {
        let trials = study::compare(&ring(step), options, &mut ())
            .unwrap()
            .trials;
        Vec::from_iter(trials.iter().map(|trial| trial.distortion))
    };
    let saving = |options: &CompareOptions| CompareOptions {
        checkpoint: Some(path.clone()),
        ..options.clone()
    };
    let saved = || std::fs::read_to_string(&path).unwrap().lines().count();

    // Far more runs than could end before the stop.
    let mut endless = saving(&small());
    (endless.seeds, endless.threads) = (1000, Some(1));
    let stopped = study::compare(&ring(1), &endless, &mut StopOnceSaved(&path)).unwrap_err();
    assert!(matches!(stopped.kind, ErrorKind::Interrupted(Some(_))));
    let before = saved();
    assert_eq!(scores(1, &saving(&small())), scores(1, &small()));
    assert!(before > 0 && saved() < before + 28, "no run was reused");

    for (step, epochs, seed) in [(2, 2, 0), (1, 3, 0), (1, 2, 1)] {
        let mut other = small();
        (other.epochs, other.seed) = (Some(epochs), seed);
        assert_eq!(scores(step, &saving(&other)), scores(step, &other));
    }
}
