//! The default, exact transport, against answers that are known without a solver.

use wasserbed_ot::{Batch, Request, Shape, transport};

use crate::support::Pair;

/// `W` and the plan between points on a line, with equal masses.
fn on_a_line(x: &[f64], y: &[f64], p: f64) -> (f64, Vec<f64>) {
    let (left, right, dim) = (x.len(), y.len(), 1);
    let mut request = Request::default();
    (request.settings.p, request.plan) = (p, true);
    let solved = transport(Batch::new(Shape { left, right, dim }, x, y), &request).unwrap();
    assert!(solved.converged[0]);
    (solved.distance[0], solved.plan.unwrap())
}

/// On a line, equal quantiles are matched.
fn by_quantiles(x: &[f64], y: &[f64], p: f64) -> f64 {
    let [mut x, mut y] = [x, y].map(Vec::from);
    x.sort_by(f64::total_cmp);
    y.sort_by(f64::total_cmp);
    let steps = x.len() * y.len();
    let costs = (0..steps).map(|at| (x[at / y.len()] - y[at / x.len()]).abs().powf(p));
    (costs.sum::<f64>() / steps as f64).powf(1.0 / p)
}

fn check(x: &[f64], y: &[f64], p: f64) {
    let ((found, plan), expected) = (on_a_line(x, y, p), by_quantiles(x, y, p));
    assert!(
        (found - expected).abs() <= 1e-8 * expected,
        "{found} for {expected}, with {} and {} points and p = {p}",
        x.len(),
        y.len()
    );
    assert!(plan.iter().filter(|&&mass| mass != 0.0).count() < x.len() + y.len());
}

#[test]
fn the_default_is_the_wasserstein_distance_in_any_unit_and_for_any_sizes() {
    let sizes = [(1, 9), (9, 1), (16, 16), (12, 18), (300, 7), (200, 199)];
    for (seed, (left, right)) in (0..).zip(sizes) {
        let Pair { x, y, .. } = Pair::random(seed, left, right, 1);
        for (unit, p) in [(1.0, 1.0), (1e-9, 2.0), (1e9, 2.0), (1.0, 32.0)] {
            let [x, y] = [&x, &y].map(|cloud| Vec::from_iter(cloud.iter().map(|z| z * unit)));
            check(&x, &y, p);
            check(&x, &x, p);
        }
    }
}

#[test]
fn ties_do_not_stall_it() {
    let Pair { x, y, .. } = Pair::random(0, 60, 90, 1);
    let [x, y] = [x, y].map(|cloud| Vec::from_iter(cloud.iter().map(|z| (2.0 * z).round())));
    check(&x, &y, 1.0);
    check(&[0.0; 20], &[1.0; 30], 2.0);
}

#[test]
fn far_clumps_do_not_round_away_the_costs_within_them() {
    let Pair { mut x, mut y, .. } = Pair::random(1, 21, 30, 1);
    (x[..7].iter_mut().chain(&mut y[..10])).for_each(|z| *z += 1e9);
    check(&x, &y, 2.0);
}
