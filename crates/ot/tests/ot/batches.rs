//! What `transport` accepts and refuses.

use wasserbed_ot::{Batch, Gradient, Real, Request, Settings, Shape, transport};

use crate::support::{Pair, narrow};

const SHAPE: Shape = Shape {
    left: 2,
    right: 3,
    dim: 1,
};
const X: [f32; 4] = [0.0, 1.0, 2.0, 3.0];
const Y: [f32; 6] = [0.5, 1.0, 2.0, 3.0, 4.0, 5.0];

fn everything() -> Request {
    Request {
        settings: Settings::entropic(0.1),
        gradient: Some(Gradient::Implicit),
        plan: true,
        ..Request::default()
    }
}

#[test]
fn an_error_names_the_argument_and_the_rule() {
    let (good, request) = (Batch::new(SHAPE, &X, &Y), Request::default());
    let with = |settings| Request {
        settings,
        ..request
    };
    let fixed = Settings {
        iterations: Some(5),
        ..Settings::entropic(0.1)
    };
    for (batch, request, message) in [
        (
            Batch {
                x: &[0.0, 1.0, 2.0, f32::NAN],
                ..good
            },
            request,
            "x must be finite, but point 1 of cloud 1 has NaN",
        ),
        (
            Batch {
                y: &[0.0, 1.0, f32::INFINITY],
                ..good
            },
            request,
            "y must be finite, but point 2 of cloud 0 has inf",
        ),
        (
            Batch {
                x: &[0.0, f32::NAN],
                a: Some(&[1.0, 0.0]),
                ..good
            },
            request,
            "x must be finite",
        ),
        (
            Batch {
                x: &[3e38; 2],
                y: &[-3e38; 3],
                ..good
            },
            request,
            "x and y are too far apart",
        ),
        (
            Batch { x: &X[..3], ..good },
            request,
            "x must hold 2 numbers for each cloud, but has 3",
        ),
        (
            Batch {
                y: &[0.0; 9],
                ..good
            },
            request,
            "y must have one cloud or as many as x (2), not 3",
        ),
        (
            Batch {
                shape: Shape { right: 0, ..SHAPE },
                ..good
            },
            request,
            "y needs at least one point",
        ),
        (
            Batch {
                a: Some(&[1.5, -0.5]),
                ..good
            },
            request,
            "a must be finite and not negative",
        ),
        (
            Batch {
                b: Some(&[1.0; 3]),
                ..good
            },
            request,
            "b must sum to 1, but sums to 3",
        ),
        (
            good,
            Request {
                threads: Some(0),
                ..request
            },
            "threads must be at least 1",
        ),
        (
            good,
            with(Settings { p: 0.5, ..fixed }),
            "p must be a finite number of at least 1",
        ),
        (
            good,
            with(Settings {
                reg: f64::NAN,
                ..fixed
            }),
            "reg must be a finite number",
        ),
        (
            good,
            with(Settings { reg: 0.0, ..fixed }),
            "iterations needs reg above 0",
        ),
        (
            good,
            Request {
                debias: true,
                ..with(fixed)
            },
            "iterations cannot be set with debias",
        ),
    ] {
        let error = transport(batch, &request).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
        // Only solving can find an overflow.
        assert_eq!(
            batch.count_pairs(&request).is_ok() && batch.check_points().is_ok(),
            message.contains("too far"),
            "{message}"
        );
    }
}

#[test]
fn a_point_that_is_not_finite_can_spoil_its_own_pair_alone() {
    let request = Request {
        propagate_nan: true,
        ..everything()
    };
    let solve = |x| {
        let mut batch = Batch::new(SHAPE, x, &Y);
        batch.a = Some(&[0.25, 0.75]);
        transport(batch, &request).unwrap()
    };
    let (clean, spoiled) = (solve(&X), solve(&[0.0, 1.0, 2.0, f32::INFINITY]));
    assert_eq!(spoiled.converged, [true, false]);
    assert!(spoiled.distance[0] == clean.distance[0] && spoiled.distance[1].is_nan());
    assert!(spoiled.grad_y.unwrap()[3..].iter().all(|z| z.is_nan()));
}

#[test]
fn an_empty_batch_gives_empty_results() {
    let result = transport(Batch::new(SHAPE, &[], &Y[..3]), &everything()).unwrap();
    assert!(result.distance.is_empty() && result.plan.unwrap().is_empty());
}

#[test]
fn one_cloud_is_shared_by_every_pair() {
    let shared = transport(Batch::new(SHAPE, &X[..2], &Y), &everything()).unwrap();
    let repeated = transport(Batch::new(SHAPE, &X[..2].repeat(2), &Y), &everything()).unwrap();
    assert_eq!(
        (shared.distance, shared.grad_x, shared.plan),
        (repeated.distance, repeated.grad_x, repeated.plan)
    );
}

#[test]
fn a_point_without_mass_has_no_plan_and_no_gradient() {
    let batch = Batch {
        b: Some(&[0.25, 0.0, 0.75]),
        ..Batch::new(SHAPE, &X[..2], &Y[..3])
    };
    let result = transport(batch, &everything()).unwrap();
    let plan = result.plan.unwrap();
    assert_eq!([plan[1], plan[4], result.grad_y.unwrap()[1]], [0.0; 3]);
    assert!((plan[0] + plan[3] - 0.25).abs() < 1e-3);
}

#[test]
fn threads_and_chunks_change_nothing() {
    fn check<T: Real + PartialEq + std::fmt::Debug>(count: usize) {
        let shape = Shape {
            left: 9,
            right: 8,
            dim: 3,
        };
        let tables = Pair::random(0, count * 9, count * 8, 3);
        let (x, y) = (narrow::<T>(&tables.x), narrow::<T>(&tables.y));
        let masses: Vec<f64> = (0..count * 8)
            .map(|at| [0.05, 0.2][(at + at / 8) % 2])
            .collect();
        let b = narrow::<T>(&masses);
        let solve = |first: usize, threads| {
            let batch = Batch {
                b: Some(&b[first * 8..]),
                ..Batch::new(shape, &x[first * 27..], &y[first * 24..])
            };
            transport(
                batch,
                &Request {
                    threads,
                    ..everything()
                },
            )
            .unwrap()
        };
        let (one, many, last) = (solve(0, Some(1)), solve(0, None), solve(count - 1, None));
        assert_eq!(one.distance[count - 1], last.distance[0]);
        assert_eq!(
            (one.distance, one.grad_x, one.grad_y, one.plan),
            (many.distance, many.grad_x, many.grad_y, many.plan)
        );
    }
    check::<f32>(3001);
    check::<f64>(41);
}
