//! What must hold for any clouds, in both precisions.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wasserbed_ot::{Accuracy, Gradient, Ground, Pairs, Settings, Solver};

use crate::support::{Pair, narrow};

prop_compose! {
    fn problems()(
        seed: u64, left in 1..12_usize, right in 1..12_usize, square: bool, dim in 1..10_usize,
        ground in prop::sample::select(&Ground::ALL[..]),
        p in prop::sample::select(&[1.0, 1.5, 2.0, 3.0][..]),
        reg in prop::sample::select(&[0.0, 0.003, 0.1, 2.0][..]),
    ) -> (Pair, Settings) {
        let pair = Pair::random(seed, left, if square { left } else { right }, dim);
        (pair, Settings { ground, p, reg, ..Settings::default() })
    }
}

/// Both precisions must give `expected` for this pair.
fn assert_distance(pair: &Pair, settings: Settings, expected: f64) {
    for (found, tolerance) in [
        (pair.distance::<f64>(settings), 1e-8),
        (pair.distance::<f32>(settings), 1e-3),
    ] {
        assert!(
            (found - expected).abs() <= tolerance * expected,
            "{found} for {expected}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_distance_is_symmetric((pair, settings) in problems()) {
        let swapped = Pair { x: pair.y.clone(), y: pair.x.clone(), dim: pair.dim };
        assert_distance(&swapped, settings, pair.distance::<f64>(settings));
    }

    #[test]
    fn the_order_of_points_means_nothing((pair, settings) in problems(), turn in 0..12_usize) {
        let mut shuffled = pair.clone();
        shuffled.x.rotate_left(turn % pair.shape().left * pair.dim);
        shuffled.y = pair.y.chunks(pair.dim).rev().flatten().copied().collect();
        assert_distance(&shuffled, settings, pair.distance::<f64>(settings));
    }

    #[test]
    fn translation_changes_nothing((pair, settings) in problems(), shift in -4.0..4.0) {
        prop_assume!(settings.ground != Ground::Hyperbolic);
        assert_distance(&pair.map(|z| z + shift), settings, pair.distance::<f64>(settings));
    }

    #[test]
    fn the_distance_scales_with_the_points_and_reg((pair, settings) in problems(), digits in -12.0..12.0) {
        prop_assume!(settings.ground != Ground::Hyperbolic);
        let scale = 10.0_f64.powf(digits);
        let scaled = Settings { reg: settings.reg * scale.powf(settings.p), ..settings };
        assert_distance(&pair.map(|z| z * scale), scaled, scale * pair.distance::<f64>(settings));
    }

    #[test]
    fn the_bound_is_below_the_exact_distance_which_is_below_the_entropic((pair, settings) in problems()) {
        let (x, y, mut bound) = (narrow(&pair.x), narrow(&pair.y), [f32::NAN]);
        let pairs = Pairs { x: &x, y: &y, left: &[0], right: &[0] };
        Solver::new(settings, pair.shape()).unwrap().lower_bounds(pairs, &mut bound);
        let problem = wasserbed_ot::reference::Problem::uniform(&pair.x, &pair.y, pair.dim);
        let share = f64::from(bound[0]) / wasserbed_ot::reference::lower_bound(&settings, problem);
        prop_assert!((0.99..1.0).contains(&share), "{share}");
        let exact = pair.distance::<f64>(Settings { reg: 0.0, ..settings });
        prop_assert!(f64::from(bound[0]) <= exact && exact <= pair.distance::<f64>(settings) * (1.0 + 1e-9));
    }

    #[test]
    fn a_pair_does_not_depend_on_its_batch(
        (pair, settings) in problems(), training: bool, fixed: bool, place in 0..20_usize,
        rule in prop::sample::select(&Gradient::ALL[..]),
    ) {
        let accuracy = if training { Accuracy::Training } else { Accuracy::Reported };
        let iterations = (fixed && settings.reg > 0.0).then_some(6);
        let mut solver = Solver::new(Settings { accuracy, iterations, ..settings }, pair.shape()).unwrap();
        // The others are easier, harder, or broken.
        let table = |cloud: &[f64]| -> Vec<f32> {
            [1.0, 0.01, 9.0, 0.0, f64::NAN].iter().flat_map(|scale| cloud.iter().map(move |z| (z * scale) as f32)).collect()
        };
        let (x, y) = (table(&pair.x), table(&pair.y));
        let mut solve = |rows: &[u32], place: usize| {
            let (x_len, y_len) = (pair.x.len(), pair.y.len());
            let [mut distances, mut grad_x, mut grad_y] = [1, x_len, y_len].map(|len| vec![0.0; rows.len() * len]);
            solver.gradients(Pairs { x: &x, y: &y, left: rows, right: rows }, rule, &mut distances, &mut grad_x, &mut grad_y);
            (distances[place], grad_x[place * x_len..][..x_len].to_vec(), grad_y[place * y_len..][..y_len].to_vec())
        };
        let mut rows: Vec<u32> = (0..20).map(|at| 1 + at % 4).collect();
        rows[place] = 0;
        prop_assert_eq!(solve(&[0], 0), solve(&rows, place));
    }
}
