//! Gradients against finite differences of the `f64` distance.

use wasserbed_ot::{Gradient, Ground, Request, Settings};

use crate::support::{Pair, gradients, relative_error};

fn finite_differences(pair: &Pair, request: &Request) -> Vec<f64> {
    const STEP: f64 = 1e-6;
    let value = |at: usize, step: f64| {
        let mut moved = pair.clone();
        *moved.x.iter_mut().chain(&mut moved.y).nth(at).unwrap() += step;
        let request = Request {
            gradient: None,
            ..*request
        };
        moved.solve::<f64>(&request).distance[0]
    };
    (0..pair.x.len() + pair.y.len())
        .map(|at| (value(at, STEP) - value(at, -STEP)) / (2.0 * STEP))
        .collect()
}

fn check_every_ground(base: Request) {
    let grounds = Ground::ALL.map(|ground| [(ground, false), (ground, true)]);
    for (ground, bounded) in grounds.concat() {
        for (seed, (left, right, dim, p)) in (0..).zip([
            (1, 1, 9, 1.0),
            (2, 2, 3, 1.0),
            (4, 4, 2, 2.0),
            (5, 3, 4, 1.5),
            (8, 8, 4, 1.0),
        ]) {
            let pair = Pair::random(seed, left, right, dim);
            let request = Request {
                settings: Settings {
                    ground,
                    bounded,
                    p,
                    ..base.settings
                },
                ..base
            };
            let expected = finite_differences(&pair, &request);
            let precise = relative_error(&gradients(pair.solve::<f64>(&request)), &expected);
            let fast = relative_error(&gradients(pair.solve::<f32>(&request)), &expected);
            assert!(
                precise < 1e-6 && fast < 3e-3,
                "off by {precise} and {fast}: {:?}, {request:?}",
                pair.shape()
            );
        }
    }
}

fn request(rule: Gradient, settings: Settings) -> Request {
    Request {
        gradient: Some(rule),
        settings,
        ..Request::default()
    }
}

#[test]
fn the_implicit_gradient_is_that_of_the_converged_distance() {
    check_every_ground(request(Gradient::Implicit, Settings::entropic(0.1)));
}

#[test]
fn the_unrolled_gradient_is_that_of_the_truncated_distance() {
    for count in [1, 5] {
        check_every_ground(request(
            Gradient::Unrolled,
            Settings {
                iterations: Some(count),
                ..Settings::entropic(0.1)
            },
        ));
    }
}

#[test]
fn the_plan_gradient_is_that_of_the_exact_distance() {
    check_every_ground(request(
        Gradient::Plan,
        Settings {
            reg: 0.0,
            ..Settings::default()
        },
    ));
}

#[test]
fn the_divergence_has_its_true_gradient() {
    check_every_ground(Request {
        debias: true,
        ..request(Gradient::Implicit, Settings::entropic(0.1))
    });
}
