//! Pairs at the edge of what `f32` can do: the answer is right, or it is not called converged.

use wasserbed_ot::{Accuracy, Gradient, Ground, Pairs, Request, Settings, Solver, Tally};

use crate::support::{Pair, narrow};

/// The distance, both gradients end to end, and how they were found.
fn solve(pair: &Pair, settings: Settings) -> (f32, Vec<f32>, Tally) {
    let (x, y) = (narrow(&pair.x), narrow(&pair.y));
    let (mut distance, mut gradients) = ([0.0], vec![0.0; x.len() + y.len()]);
    let (grad_x, grad_y) = gradients.split_at_mut(x.len());
    let pairs = Pairs {
        x: &x,
        y: &y,
        left: &[0],
        right: &[0],
    };
    let tally = Solver::new(settings, pair.shape()).unwrap().gradients(
        pairs,
        Gradient::Implicit,
        &mut distance,
        grad_x,
        grad_y,
    );
    (distance[0], gradients, tally)
}

fn variants() -> impl Iterator<Item = (Pair, Settings)> {
    let shapes = [(1, 3), (1, 12), (2, 3), (6, 2), (16, 4)];
    shapes.into_iter().flat_map(|(points, dim)| {
        Ground::ALL.into_iter().flat_map(move |ground| {
            [(1.0, 0.1), (2.0, 0.1), (1.0, 0.0), (7.5, 1e-3)].map(|(p, reg)| {
                (
                    Pair::random(3, points, points, dim),
                    Settings {
                        ground,
                        p,
                        reg,
                        ..Settings::default()
                    },
                )
            })
        })
    })
}

#[test]
fn any_scale_gives_the_right_distance() {
    for (pair, settings) in variants() {
        let largest = if settings.ground == Ground::Hyperbolic {
            64.0
        } else {
            2.0_f64.powi(80)
        };
        for scale in [2.0_f64.powi(-80), 2.0_f64.powi(-20), 32.0, largest] {
            let pair = pair.map(|z| z * scale);
            let (found, gradients, tally) = solve(&pair, settings);
            let error = (f64::from(found) / pair.distance::<f64>(settings) - 1.0).abs();
            assert!(
                tally.unconverged == 0 && error < 1e-3,
                "off by {error} at {scale}: {settings:?} {tally:?}"
            );
            assert!(
                gradients.iter().all(|grad| grad.is_finite()),
                "{scale} {settings:?}"
            );
        }
    }
}

#[test]
fn coincident_points_give_zero_and_no_gradient() {
    for (pair, settings) in variants() {
        for (accuracy, spot) in [
            (Accuracy::Reported, 0.0),
            (Accuracy::Reported, 1.5),
            (Accuracy::Training, 1.5),
        ] {
            let (distance, gradients, _) = solve(
                &pair.map(|_| spot),
                Settings {
                    accuracy,
                    ..settings
                },
            );
            assert!(
                distance == 0.0 && gradients.iter().all(|&grad| grad == 0.0),
                "{settings:?}"
            );
        }
    }
}

#[test]
fn a_cloud_against_itself_has_a_finite_gradient() {
    for (pair, settings) in variants() {
        for (accuracy, scale) in [
            (Accuracy::Reported, 1.0),
            (Accuracy::Training, 1.0),
            (Accuracy::Training, 30.0),
        ] {
            let pair = Pair {
                y: pair.x.clone(),
                ..pair.clone()
            }
            .map(|z| z * scale);
            let (distance, gradients, _) = solve(
                &pair,
                Settings {
                    accuracy,
                    ..settings
                },
            );
            assert!(
                distance.is_finite() && gradients.iter().all(|grad| grad.is_finite()),
                "{scale} {settings:?}"
            );
        }
    }
}

#[test]
fn a_point_that_is_not_finite_is_never_converged() {
    for (mut pair, settings) in variants() {
        for (accuracy, bad) in [
            (Accuracy::Reported, f64::INFINITY),
            (Accuracy::Reported, f64::NAN),
            (Accuracy::Training, f64::NAN),
        ] {
            pair.y[1] = bad;
            let (distance, _, tally) = solve(
                &pair,
                Settings {
                    accuracy,
                    ..settings
                },
            );
            assert!(distance.is_nan() && tally.unconverged == 1, "{settings:?}");
        }
    }
}

#[test]
fn only_a_plan_too_sharp_for_f32_falls_back() {
    let pair = Pair::random(0, 8, 8, 4);
    for (reg, accuracy, fallbacks) in [
        (1e-3, Accuracy::Reported, 0),
        (1e-6, Accuracy::Reported, 1),
        (1e-6, Accuracy::Training, 0),
    ] {
        let tally = solve(
            &pair,
            Settings {
                reg,
                accuracy,
                ..Settings::default()
            },
        )
        .2;
        assert_eq!(
            tally,
            Tally {
                fallbacks,
                unconverged: 0
            },
            "{reg}"
        );
    }
}

#[test]
fn too_few_iterations_are_not_called_converged() {
    let pair = Pair::random(0, 8, 8, 4);
    for (count, converged) in [(2, false), (5000, true)] {
        let settings = Settings {
            iterations: Some(count),
            reg: 0.2,
            ..Settings::default()
        };
        let request = Request {
            settings,
            ..Request::default()
        };
        assert_eq!(pair.solve::<f32>(&request).converged, [converged]);
        assert_eq!(pair.solve::<f64>(&request).converged, [converged]);
    }
}

#[test]
fn a_high_power_keeps_the_distance_within_the_entropy_of_the_exact_one() {
    for (seed, points) in (0..40).zip([5, 8, 16].into_iter().cycle()) {
        // Each point has a near partner, and other costs up to 1e30 times that one's.
        let Pair { mut x, mut y, dim } = Pair::random(seed, points, points, 4);
        x.iter_mut().for_each(|z| *z *= 3.0);
        (y.iter_mut().zip(&x)).for_each(|(y, x)| *y = x + 0.7 * *y);
        let pair = Pair { x, y, dim };
        let [exact, entropic] = [0.0, 0.1].map(|reg| {
            let mut settings = Settings::entropic(reg);
            settings.p = 32.0;
            pair.distance::<f64>(settings).powi(32)
        });
        let excess = -1e-6 * exact..=1e-6 * exact + 0.1 * (points as f64).ln();
        assert!(
            excess.contains(&(entropic - exact)),
            "{entropic} for {exact}"
        );
    }
}
