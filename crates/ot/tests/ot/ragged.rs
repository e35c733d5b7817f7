//! All pairs, lists of pairs and cost matrices, against one pair at a time.

use std::cell::RefCell;
use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_ot::reference::{self, Problem};
use wasserbed_ot::{
    Cloud, CostMatrix, Gradient, Ground, Real, Request, Settings, pairwise, stoppable,
    transport_costs, transport_ragged,
};

use crate::support::{Pair, narrow, relative_error};

/// Points and masses. The clouds draw on one vocabulary, and some of their masses are 0.
fn documents(sizes: impl Iterator<Item = usize>, dim: usize) -> Vec<[Vec<f64>; 2]> {
    let (words, mut random) = (Pair::random(0, 20, 1, dim).x, ChaCha8Rng::seed_from_u64(1));
    let document = |size: usize| {
        let word = |_| &words[random.random_range(0..20) * dim..][..dim];
        let points = (0..size).flat_map(word).copied().collect();
        let mut masses = vec![0.0; size];
        (0..32).for_each(|_| masses[random.random_range(0..size)] += 1.0 / 32.0);
        [points, masses]
    };
    sizes.map(document).collect()
}

fn one_pair([x, a]: &[Vec<f64>; 2], [y, b]: &[Vec<f64>; 2], request: &Request) -> f64 {
    let (dim, a, b) = (x.len() / a.len(), Some(&a[..]), Some(&b[..]));
    let problem = Problem { x, y, dim, a, b };
    match request.debias {
        true => reference::divergence(&request.settings, problem, false).distance,
        false => reference::solve(&request.settings, problem, None).distance,
    }
}

fn check_all_pairs<T: Real>(given: &[[Vec<f64>; 2]], request: &Request, tolerance: f64) {
    let narrowed = Vec::from_iter(given.iter().map(|it| (narrow::<T>(&it[0]), &it[1])));
    let clouds = Vec::from_iter(narrowed.iter().map(|(points, masses)| Cloud {
        points,
        dim: points.len() / masses.len(),
        masses: Some(masses),
    }));
    for others in [None, Some(2)] {
        let found = pairwise(&clouds, others.map(|first| &clouds[first..]), request).unwrap();
        let columns = &given[others.unwrap_or(0)..];
        let pairs = (given.iter()).flat_map(|x| columns.iter().map(move |y| (x, y)));
        assert_eq!(found.len(), given.len() * columns.len());
        for (found, (x, y)) in found.into_iter().map(T::into).zip(pairs) {
            let expected = one_pair(x, y, request);
            let is_close = (found - expected).abs() <= tolerance * expected + 1e-12;
            assert!(is_close, "{found} for {expected}, with {request:?}");
        }
    }
}

#[test]
fn all_pairs_are_the_pairs_one_at_a_time() {
    let with = |change: fn(&mut Request)| {
        let mut request = Request::default();
        change(&mut request);
        request
    };
    for request in [
        with(|_| {}),
        with(|it| (it.settings.p, it.settings.ground) = (3.0, Ground::Manhattan)),
        with(|it| (it.settings.bounded, it.settings.ground) = (true, Ground::Hyperbolic)),
        with(|it| it.settings.reg = 0.2),
        with(|it| (it.settings.reg, it.debias) = (0.2, true)),
        with(|it| (it.settings.reg, it.settings.iterations) = (0.2, Some(2))),
    ] {
        let rough = if request.settings.reg > 0.0 {
            1e-3
        } else {
            1e-6
        };
        for given in [
            documents((0..13).map(|at| 1 + at * 5 % 13), 2),
            documents((0..13).map(|at| 4 + at * 5 % 13), 40),
            documents([6; 13].into_iter(), 3),
        ] {
            check_all_pairs::<f64>(&given, &request, 1e-8);
            check_all_pairs::<f32>(&given, &request, rough);
        }
    }
}

/// A matrix product alone would lose every digit of these distances.
#[test]
fn near_points_far_from_the_mean_keep_their_digits() {
    let (dim, shift) = (64, 2.0_f64.powi(-14));
    let x = Pair::random(2, 30, 1, dim).map(|z| (z * 512.0).round()).x;
    let y = Vec::from_iter(x.iter().map(|z| z + shift));
    for reg in [0.0, 1e-3] {
        let mut request = Request::default();
        request.settings.reg = reg;
        let (x, y) = (narrow::<f32>(&x), narrow::<f32>(&y));
        let pair = [Cloud::new(&x, dim), Cloud::new(&y, dim)];
        let found = transport_ragged(&[pair], &request).unwrap()[0].distance;
        assert!((found / (8.0 * shift) - 1.0).abs() < 1e-3, "{found}");
    }
}

/// Zeros as further coordinates change nothing, but that matrix products then do the work.
#[test]
fn matrix_products_give_the_gradients_that_differences_do() {
    let Pair { x, mut y, .. } = Pair::random(6, 11, 9, 3);
    y[..3].copy_from_slice(&x[..3]);
    y[3..6].copy_from_slice(&[x[3] + 1e-11, x[4], x[5]]);
    let padded = |points: &[f64]| {
        Vec::from_iter(
            points
                .chunks(3)
                .flat_map(|point| [point, &[0.0; 40]].concat()),
        )
    };
    for (p, bounded) in [(1.0, false), (2.0, true), (3.0, false)] {
        let (mut settings, rule) = (Settings::entropic(0.2), Some(Gradient::Implicit));
        (settings.p, settings.bounded) = (p, bounded);
        let few = reference::solve(&settings, Problem::uniform(&x, &y, 3), rule);
        let many = reference::solve(
            &settings,
            Problem::uniform(&padded(&x), &padded(&y), 43),
            rule,
        );
        assert!(relative_error(&many.grad_x, &padded(&few.grad_x)) < 1e-7);
        assert!(relative_error(&many.grad_y, &padded(&few.grad_y)) < 1e-7);
    }
}

#[test]
fn a_cost_matrix_gives_what_its_points_do_whatever_constant_it_holds() {
    let [[x, a], [y, b]] = &documents([20, 9].into_iter(), 3)[..] else {
        unreachable!()
    };
    let (a, b) = (Some(&a[..]), Some(&b[..]));
    for (reg, shift) in [(0.0, 0.0), (0.1, 0.0), (0.1, -5.0)] {
        let request = Request {
            settings: Settings::entropic(reg),
            gradient: Some(Gradient::Implicit),
            plan: true,
            ..Request::default()
        };
        let row = |x| {
            y.chunks(3)
                .map(move |y| Ground::Euclidean.distance(x, y) + shift)
        };
        let cost = Vec::from_iter(x.chunks(3).flat_map(row));
        let solve = |cost: &[f64]| {
            let columns = 9;
            let problem = CostMatrix {
                cost,
                columns,
                a,
                b,
            };
            transport_costs(&[problem], &request).unwrap().remove(0)
        };
        let found = solve(&cost);
        let expected = reference::solve(&request.settings, Problem { x, y, dim: 3, a, b }, None);
        assert!((found.distance - shift - expected.distance).abs() < 1e-8);
        if reg > 0.0 {
            assert!(relative_error(&found.plan, &expected.plan) < 1e-7);
            let along = Pair::random(3, cost.len(), 1, 1).x;
            let moved = |step: f64| {
                let moved = cost.iter().zip(&along).map(|(cost, z)| cost + step * z);
                solve(&Vec::from_iter(moved)).distance
            };
            let rate: f64 = found.grad_cost.iter().zip(&along).map(|(g, z)| g * z).sum();
            assert!(((moved(1e-4) - moved(-1e-4)) / 2e-4 - rate).abs() < 1e-4);
        }
    }
}

#[test]
fn the_gradients_by_the_masses_are_the_rates_of_change() {
    // The mass over which a new point has its first effect is as small as exp(-cost / reg).
    let Pair { x, y, dim } = Pair::random(4, 4, 5, 2).map(|z| z / 2.0);
    let masses = [vec![0.3, 0.0, 0.27, 0.43], vec![0.11, 0.2, 0.0, 0.35, 0.34]];
    for (reg, iterations, debias) in [
        (0.0, None, false),
        (0.3, None, false),
        (0.3, Some(3), false),
        (0.3, None, true),
        (0.0, None, true),
    ] {
        let mut request = Request::default();
        (request.settings.reg, request.settings.iterations) = (reg, iterations);
        (request.settings.p, request.debias, request.mass_gradient) = (2.0, debias, true);
        let solve = |masses: &[Vec<f64>; 2]| {
            let mut pair = [Cloud::new(&x, dim), Cloud::new(&y, dim)];
            (pair[0].masses, pair[1].masses) = (Some(&masses[0][..]), Some(&masses[1][..]));
            transport_ragged(&[pair], &request).unwrap().remove(0)
        };
        let found = solve(&masses);
        for (side, gradient) in [&found.grad_a, &found.grad_b].into_iter().enumerate() {
            // The first step starts from v = 1 on the columns that have mass, which is a jump at 0.
            let is_smooth = |&point: &usize| iterations.is_none() || (side, point) != (1, 2);
            for point in (0..masses[side].len()).filter(is_smooth) {
                let mut moved = masses.clone();
                moved[side][point] += 1e-6;
                let rate = (solve(&moved).distance - found.distance) / 1e-6;
                assert!(
                    (rate - gradient[point]).abs() < 2e-3,
                    "{request:?} {side} {point}"
                );
            }
        }
    }
}

#[test]
fn progress_rises_and_a_stop_gives_no_result() {
    let points = Pair::random(5, 400, 1, 2).x;
    let clouds = Vec::from_iter(points.chunks(14).map(|points| Cloud::new(points, 2)));
    let request = Request {
        threads: Some(1),
        ..Request::default()
    };
    let heard = Rc::new(RefCell::new(Vec::new()));
    let shares = heard.clone();
    let should_stop = move |done| {
        shares.borrow_mut().push(done);
        done > 0.5
    };
    assert!(stoppable(should_stop, || pairwise(&clouds, None, &request)).is_none());
    let heard = heard.borrow();
    assert!(heard.is_sorted() && (0.5..0.6).contains(heard.last().unwrap()));
}
