use wasserbed::{Error, ErrorKind, Graph};
use wasserbed_studies::{self as study, CompareOptions};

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
        shapes[..6],
        [(2, 2), (4, 2), (2, 3), (2, 4), (1, 4), (1, 8)]
    );
    assert_eq!(shapes.len(), 4 + 4 * 2);
    for trial in &comparison.trials {
        let alone = brief(|options| {
            (options.points, options.dim, options.ground) =
                (Some(trial.points), Some(trial.dim), Some(trial.ground));
            (options.seed, options.epochs) = (trial.seed, Some(2));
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
    assert_eq!(comparison.csv().lines().count(), 1 + 24);
    assert!(comparison.chart().svg().contains("chebyshev vector"));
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
