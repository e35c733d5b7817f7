//! The driver, through the example's task.

#[expect(dead_code, reason = "the example has a main")]
#[path = "../../examples/own_task.rs"]
mod example;

use example::Clock;
use wasserbed::{Added, Model, TaskSettings, TrainOptions, train};

use crate::support::Recorder;

#[test]
fn a_task_from_outside_is_fitted_recorded_and_extended() {
    let options = TrainOptions::default();
    let model = train::fit(Clock(12), &options, &mut ()).unwrap().model;
    for (hour, wanted) in [("3", 0.5), ("6", 1.0), ("10", 1.0 / 3.0)] {
        let found = model.distance("12", hour).unwrap();
        assert!((found - wanted).abs() < 0.1, "{found} to {hour}");
    }
    let grown = train::extend(&model, Clock(13), &options, &mut ()).unwrap();
    assert_eq!(grown.report.figures.added, Some(1));
    assert!(grown.model.points().starts_with(model.points()));

    let record = Model::from_bytes(&grown.model.to_bytes())
        .unwrap()
        .training()
        .clone();
    assert!(matches!(&record.task, Some(TaskSettings::Custom { name }) if name == "clock"));
    assert_eq!(record.run, model.training().run);
    assert!(matches!(record.added, Some(Added::By(run)) if run.added == Some(Added::Items(1))));
}

#[test]
fn a_resumed_run_does_not_prepare_again() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), TrainOptions::default());
    let unbroken = train::fit(Clock(12), &options, &mut ()).unwrap().model;
    options.checkpoint = Some(folder.path().join("run"));
    let mut first = Recorder {
        stop_after: Some(3),
        ..Recorder::default()
    };
    let stopped = train::fit(Clock(12), &options, &mut first);
    assert!(stopped.is_err_and(|error| error.is_interrupted()));
    assert!(first.notes.contains("naming") && first.losses.len() == 3);

    options.resume = true;
    let mut second = Recorder::default();
    let resumed = train::fit(Clock(12), &options, &mut second).unwrap().model;
    assert!(!second.notes.contains("naming") && second.losses.len() == 47);
    assert!(resumed.to_bytes() == unbroken.to_bytes());
}
