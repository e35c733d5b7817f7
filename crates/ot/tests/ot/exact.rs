//! The default, exact transport, against answers that are known without a solver.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_ot::{Batch, CostMatrix, Request, Shape, transport, transport_costs};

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

/// A plan is optimal if there are potentials that no cost is below, and that pay for all of it.
#[test]
fn the_gradients_by_the_masses_prove_the_plan_optimal() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut request = Request::default();
    (request.plan, request.mass_gradient) = (true, true);
    for round in 0..600 {
        let [m, n] = [[6, 6], [40, 40], [200, 5], [3, 90]][round % 4]
            .map(|most| random.random_range(1..=most));
        // Few distinct costs and masses give many ties, and empty arcs in the basis.
        let levels = [2, 5, 1000][round % 3];
        let cost = Vec::from_iter((0..m * n).map(|_| f64::from(random.random_range(-1..levels))));
        let [a, b] = [m, n].map(|len| {
            let mass = |at| f64::from(random.random_range(i32::from(at == 0)..levels));
            let masses = Vec::from_iter((0..len).map(mass));
            let total: f64 = masses.iter().sum();
            Vec::from_iter(masses.iter().map(|mass| mass / total))
        });
        let problem = CostMatrix {
            cost: &cost,
            columns: n,
            a: Some(&a),
            b: Some(&b),
        };
        let found = transport_costs(&[problem], &request).unwrap().remove(0);
        let (mut rows, mut columns, mut paid) = (a.clone(), b.clone(), 0.0);
        for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
            let (mass, cost) = (found.plan[i * n + j], cost[i * n + j]);
            (rows[i], columns[j], paid) = (rows[i] - mass, columns[j] - mass, paid + mass * cost);
            let slack = cost - found.grad_a[i] - found.grad_b[j] - found.distance;
            assert!(mass >= 0.0 && (mass == 0.0 || slack.abs() < 1e-9));
            assert!(slack > -1e-9 || a[i] + b[j] == 0.0, "round {round}");
        }
        assert!(rows.iter().chain(&columns).all(|rest| rest.abs() < 1e-12));
        assert!((paid - found.distance).abs() < 1e-9);
    }
}
