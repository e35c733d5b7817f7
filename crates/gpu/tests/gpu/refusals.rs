//! What the device cannot do ends in a message.

use wasserbed_gpu::{Error, Feed, Gpu, LossShader, Program, Step, Trainer, Update};
use wasserbed_ot::{Batch, Request, Settings};

use crate::support::{SQUARED_ERROR, gpu, numbers, shape};

/// For a table of two rows.
fn open(gpu: &Gpu, step_pairs: usize, points: &[f32]) -> Result<Trainer, Error> {
    let loss = LossShader::new(SQUARED_ERROR, 1, [1.0; 4]);
    let mut program = Program::new(Settings::entropic(0.1), 1, 100, loss, step_pairs);
    program.update = Update::RowAdagrad;
    Trainer::open(gpu, program, points, &[0.0; 2], [0.0; 3])
}

#[test]
#[ignore = "needs a GPU adapter"]
fn options_that_only_the_cpu_has_are_named() {
    let gpu = gpu();
    let with = |change: fn(&mut Request)| {
        let mut request = Request::default();
        request.settings.reg = 0.1;
        change(&mut request);
        request
    };
    for (name, points, dim, request) in [
        ("debias", 3, 2, with(|request| request.debias = true)),
        (
            "iterations",
            3,
            2,
            with(|request| request.settings.iterations = Some(5)),
        ),
        ("reg", 3, 2, Request::default()),
        ("reg", 3, 2, with(|request| request.settings.reg = 1e-40)),
        ("p", 3, 2, with(|request| request.settings.p = 100.0)),
        ("dim", 4, 33, with(|_| ())),
        ("points", 500, 2, with(|_| ())),
    ] {
        let x = numbers(0, points * dim, 1.0);
        let batch = Batch::new(shape(points, points, dim), &x, &x);
        let error = gpu.transport(batch, &request).unwrap_err();
        assert!(
            matches!(error, Error::Unsupported { argument, .. } if argument == name),
            "{error}"
        );
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn bad_points_get_the_error_that_the_cpu_gives() {
    let gpu = gpu();
    for x in [[0.0, f32::NAN], [0.0, f32::MAX]] {
        let batch = Batch::new(shape(1, 1, 1), &x, &[-f32::MAX / 2.0]);
        let expected = wasserbed_ot::transport(batch, &Request::default()).unwrap_err();
        assert_eq!(
            gpu.transport(batch, &Request::default()).unwrap_err(),
            expected.into()
        );
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_buffer_beyond_the_limits_is_refused() {
    let gpu = gpu();
    let pairs = gpu.adapter().largest_buffer as usize / 800 + 1;
    let refused = open(&gpu, pairs, &[0.0; 200]);
    let message = refused.err().unwrap().to_string();
    assert!(
        message.contains("a step's gradients would take"),
        "{message}"
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_lost_device_is_an_error() {
    let own = gpu();
    let mut points = numbers(0, 200, 1.0);
    let mut trainer = open(&own, 1, &points).unwrap();
    let step = Step {
        left: vec![0],
        right: vec![1],
        targets: vec![1.0],
        weights: vec![1.0],
        ..Step::default()
    };
    let steps = [Feed::new(&step, 0, true)];
    trainer.submit(&steps).unwrap();
    own.close();
    for error in [
        trainer.finish().unwrap_err(),
        trainer.submit(&steps).unwrap_err(),
        trainer
            .read(&mut points, &mut [0.0; 2], &mut [0.0; 3])
            .unwrap_err(),
    ] {
        assert!(error.to_string().contains("the device was lost"), "{error}");
    }
}
