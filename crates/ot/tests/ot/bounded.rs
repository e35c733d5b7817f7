//! The bound against closed forms, and at its extremes.

use wasserbed_ot::reference::{self, Problem, lower_bound};
use wasserbed_ot::{
    Accuracy, Batch, Gradient, Ground, Pairs, Real, Request, Settings, Solver, transport,
};

use crate::support::{Pair, gradients, narrow, relative_error};

fn request(ground: Ground, p: f64, reg: f64) -> Request {
    Request {
        settings: Settings {
            ground,
            bounded: true,
            p,
            reg,
            ..Settings::default()
        },
        gradient: Some(Gradient::Implicit),
        ..Request::default()
    }
}

/// Points on the first axis, along which every ground measures the same.
fn on_a_line(x: &[f64], y: &[f64], dim: usize) -> Pair {
    let point = |&z: &f64| (0..dim).map(move |axis| if axis == 0 { z } else { 0.0 });
    Pair {
        x: x.iter().flat_map(point).collect(),
        y: y.iter().flat_map(point).collect(),
        dim,
    }
}

/// The distance and the gradients, from each precision.
fn both(pair: &Pair, request: &Request) -> [(f64, Vec<f64>); 2] {
    fn solve<T: Real>(pair: &Pair, request: &Request) -> (f64, Vec<f64>) {
        let solved = pair.solve::<T>(request);
        assert!(solved.converged[0], "{pair:?} {request:?}");
        (solved.distance[0].into(), gradients(solved))
    }
    [solve::<f32>(pair, request), solve::<f64>(pair, request)]
}

#[test]
fn two_vectors_are_the_bound_of_their_distance_apart() {
    for ground in Ground::ALL {
        for (dim, p) in [(1, 1.0), (2, 2.0), (3, 1.5), (20, 1.0), (20, 2.0)] {
            // The sides 3/4, 1 and 5/4 make a right triangle.
            let pair = on_a_line(&[1.0], &[0.25], dim);
            let grads = on_a_line(&[0.512], &[-0.512], dim);
            for (distance, gradient) in both(&pair, &request(ground, p, 0.1)) {
                assert!((distance - 0.6).abs() < 1e-5, "{ground} {dim} {p}");
                assert!(relative_error(&gradient, &[&grads.x[..], &grads.y].concat()) < 1e-4);
            }
        }
    }
}

#[test]
fn a_solver_made_from_bounded_settings_agrees_with_the_reference() {
    for ground in Ground::ALL {
        for (points, dim, p) in [(1, 9, 1.0), (2, 3, 1.5), (5, 3, 1.0), (16, 2, 2.0)] {
            let pair = Pair::random(2, points, points, dim).map(|z| 4.0 * z);
            let (settings, rule) = (request(ground, p, 0.1).settings, Gradient::Implicit);
            let problem = Problem::uniform(&pair.x, &pair.y, dim);
            let truth = reference::solve(&settings, problem, Some(rule));
            let unbounded = Settings {
                bounded: false,
                ..settings
            };
            assert!(truth.distance < 0.9 * reference::solve(&unbounded, problem, None).distance);

            let pairs = Pairs {
                x: &narrow(&pair.x),
                y: &narrow(&pair.y),
                left: &[0],
                right: &[0],
            };
            let mut solver = Solver::new(settings, pair.shape()).unwrap();
            let (mut distances, mut both) = ([0.0; 2], vec![0.0; 2 * points * dim]);
            let (grad_x, grad_y) = both.split_at_mut(points * dim);
            solver.distances(pairs, &mut distances[..1]);
            solver.gradients(pairs, rule, &mut distances[1..], grad_x, grad_y);
            assert!(relative_error(&distances, &[truth.distance; 2]) < 1e-3);
            assert!(relative_error(&both, &[truth.grad_x, truth.grad_y].concat()) < 1e-2);
        }
    }
}

#[test]
fn the_squared_distance_is_the_share_of_mass_in_other_places() {
    for ground in [Ground::Euclidean, Ground::Manhattan, Ground::Chebyshev] {
        for far in [1e4, 1e10, 1e30] {
            let x = [0.0, 0.0, 0.0, far, far];
            let pair = on_a_line(&x, &[0.0, far, far, far, -far], 2);
            for reg in [0.0, 0.01] {
                for (distance, gradient) in both(&pair, &request(ground, 2.0, reg)) {
                    assert!((distance * distance - 0.4).abs() < 1e-3, "{far} {reg}");
                    assert!(gradient.iter().all(|z| z.abs() < 1e-9), "{gradient:?}");
                }
            }
        }
    }
}

#[test]
fn a_training_step_on_a_map_follows_the_true_gradient() {
    let mut request = request(Ground::Euclidean, 2.0, 0.15);
    request.settings.accuracy = Accuracy::Training;
    let (mut found, mut expected) = (Vec::new(), Vec::new());
    for seed in 0..50 {
        let pair = Pair::random(seed, 16, 16, 2).map(|z| 50.0 * z.round() + z);
        let [fast, precise] = both(&pair, &request);
        assert!((fast.0 / precise.0 - 1.0).abs() < 0.02, "seed {seed}");
        found.extend(fast.1);
        expected.extend(precise.1);
    }
    let error = relative_error(&found, &expected);
    assert!(error < 0.05, "{error}");
}

#[test]
fn a_distance_that_overflows_is_1() {
    for (ground, far) in [
        (Ground::Euclidean, 1e200),
        (Ground::Manhattan, f64::MAX),
        (Ground::Chebyshev, f64::MAX),
        (Ground::Hyperbolic, 1000.0),
    ] {
        let pair = on_a_line(&[far, 0.9 * far], &[-far; 3], 2);
        let solved = pair.solve::<f64>(&request(ground, 2.0, 0.1));
        assert!((solved.distance[0] - 1.0).abs() < 1e-6, "{ground}");
        assert_eq!(gradients(solved), [0.0; 10], "{ground}");
    }
}

#[test]
fn points_that_coincide_are_0_apart_with_no_gradient() {
    for ground in Ground::ALL {
        for (points, dim, p) in [(1, 2, 1.0), (1, 9, 2.0), (2, 2, 1.5), (16, 2, 2.0)] {
            let pair = on_a_line(&vec![0.5; points], &vec![0.5; points], dim);
            for accuracy in [Accuracy::Reported, Accuracy::Training] {
                let mut request = request(ground, p, 0.1);
                request.settings.accuracy = accuracy;
                for found in both(&pair, &request) {
                    assert_eq!(found, (0.0, vec![0.0; 2 * points * dim]), "{request:?}");
                }
            }
        }
    }
}

#[test]
fn the_bound_does_not_hide_a_point_that_is_not_finite() {
    fn refuse<T: Real + std::fmt::Debug>(pair: &Pair, request: &Request) {
        let (x, y) = (narrow::<T>(&pair.x), narrow::<T>(&pair.y));
        let refused = transport(Batch::new(pair.shape(), &x, &y), request);
        assert!(refused.unwrap_err().to_string().contains("must be finite"));
    }
    for ground in Ground::ALL {
        for (points, dim) in [(1, 2), (1, 9), (2, 2), (16, 2)] {
            for bad in [f64::INFINITY, f64::NAN] {
                for accuracy in [Accuracy::Reported, Accuracy::Training] {
                    let mut pair = Pair::random(0, points, points, dim);
                    pair.y[1] = bad;
                    let mut request = request(ground, 2.0, 0.1);
                    request.settings.accuracy = accuracy;
                    refuse::<f32>(&pair, &request);
                    refuse::<f64>(&pair, &request);
                }
            }
        }
    }
}

#[test]
fn lower_bounds_are_tight_and_below_the_exact_distance() {
    for ground in Ground::ALL {
        for (points, dim, p) in [(1, 2, 2.0), (1, 9, 1.0), (5, 3, 1.0), (16, 2, 2.0)] {
            let pair = Pair::random(1, points, points, dim).map(|z| 4.0 * z);
            let request = request(ground, p, 0.0);
            let exact = pair.solve::<f64>(&request).distance[0];
            let problem = Problem::uniform(&pair.x, &pair.y, dim);
            let precise = lower_bound(&request.settings, problem);
            let pairs = Pairs {
                x: &narrow(&pair.x),
                y: &narrow(&pair.y),
                left: &[0],
                right: &[0],
            };
            let mut fast = [0.0];
            let mut solver = Solver::new(request.settings, pair.shape()).unwrap();
            solver.lower_bounds(pairs, &mut fast);
            assert!(
                0.7 * exact < precise && precise <= exact + 1e-12,
                "{ground}"
            );
            assert!(
                (0.99..1.0).contains(&(f64::from(fast[0]) / precise)),
                "{ground}"
            );
        }
    }
}
