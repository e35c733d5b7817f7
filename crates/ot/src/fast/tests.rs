//! Holds every SIMD level of this machine to the `f64` solver.

use fearless_simd::{Level, f32x4};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Engine, baseline};
use crate::job::{Job, Outcome, Results};
use crate::{Accuracy, Gradient, Ground, Pairs, Settings, Shape};

/// More than the widest group, and a multiple of none.
const PAIRS: usize = 19;
/// Every specialised size and block, remainders of each kind, and the closed forms.
const SHAPES: [(usize, usize, usize); 19] = [
    (1, 1, 3),
    (1, 1, 10),
    (1, 1, 37),
    (1, 6, 2),
    (7, 1, 3),
    (2, 2, 5),
    (2, 2, 16),
    (2, 3, 1),
    (3, 3, 9),
    (4, 4, 2),
    (5, 5, 4),
    (7, 7, 5),
    (8, 8, 4),
    (13, 6, 3),
    (9, 10, 2),
    (16, 16, 4),
    (15, 21, 3),
    (31, 28, 2),
    (32, 32, 2),
];

fn engines(ground: Ground, shape: Shape) -> Vec<(&'static str, Box<dyn Engine>)> {
    let mut engines = vec![("baseline", baseline(ground, shape))];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(isa) = Level::new().as_avx2() {
        engines.push((
            "AVX2",
            super::boxed::<fearless_simd::f32x8<_>>(isa, ground, shape),
        ));
        // Two registers stand in for one of AVX-512, which few test machines have.
        engines.push((
            "16 lanes",
            super::boxed::<fearless_simd::f32x16<_>>(isa, ground, shape),
        ));
    }
    engines.push(("best", super::best(ground, shape)));
    engines
}

struct Trial {
    settings: Settings,
    rule: Gradient,
    shape: Shape,
    x: Vec<f32>,
    y: Vec<f32>,
    masses: [Option<Vec<f32>>; 2],
}

/// Distances, outcomes, and both gradients of each pair.
type Found = Vec<(f32, Outcome, Vec<f32>)>;

impl Trial {
    /// Clouds whose spreads rise to `spread`, so that lanes need different schedules.
    fn new(
        settings: Settings,
        rule: Gradient,
        (left, right, dim): (usize, usize, usize),
        spread: f32,
    ) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64((left * 1000 + right * 50 + dim) as u64);
        let mut table = |len: usize| -> Vec<f32> {
            let scale = |at: usize| spread * (at / len + 1) as f32 / PAIRS as f32;
            (0..PAIRS * len)
                .map(|at| scale(at) * random.random_range(-1.0..1.0))
                .collect()
        };
        let (x, y) = (table(left * dim), table(right * dim));
        Self {
            settings,
            rule,
            shape: Shape { left, right, dim },
            x,
            y,
            masses: [None, None],
        }
    }

    /// A step of a map: each cloud is clumps of `width` at some of four places, far from the origin.
    fn map(reg: f64, rule: Gradient, points: usize, width: f32) -> Self {
        let settings = Settings {
            bounded: true,
            p: 2.0,
            reg,
            accuracy: Accuracy::Training,
            ..Settings::default()
        };
        let mut trial = Self::new(settings, rule, (points, points, 2), 1.0);
        let mut random = ChaCha8Rng::seed_from_u64(points as u64);
        let places = [[90.0, 40.0], [92.0, 41.0], [-200.0, 0.0], [100.0, 30.0]];
        for point in trial.x.chunks_mut(2).chain(trial.y.chunks_mut(2)) {
            for (z, centre) in point.iter_mut().zip(places[random.random_range(0..4)]) {
                *z = centre + width * random.random_range(-1.0..1.0);
            }
        }
        trial
    }

    fn job<'a>(&'a self, rows: &'a [u32]) -> Job<'a> {
        Job {
            settings: self.settings,
            rule: Some(self.rule),
            pairs: Pairs {
                x: &self.x,
                y: &self.y,
                left: rows,
                right: rows,
            },
            masses: (self.masses.each_ref()).map(|table| Some((table.as_deref()?, rows))),
        }
    }

    fn run(&self, engine: &mut dyn Engine, rows: &[u32]) -> Found {
        let (count, (x_len, y_len)) = (rows.len(), self.shape.numbers());
        let (mut distance, mut outcome) = (vec![0.0; count], vec![Outcome::Unsolved; count]);
        let (mut grad_x, mut grad_y) = (vec![0.0; count * x_len], vec![0.0; count * y_len]);
        engine.solve(
            &self.job(rows),
            Results {
                distance: &mut distance,
                outcome: &mut outcome,
                grad_x: &mut grad_x,
                grad_y: &mut grad_y,
                ..Results::default()
            },
        );
        let gradients = grad_x.chunks(x_len).zip(grad_y.chunks(y_len));
        gradients
            .enumerate()
            .map(|(pair, (x, y))| (distance[pair], outcome[pair], [x, y].concat()))
            .collect()
    }

    /// No pair may need `f64`, and a pair alone must give the bits that it gives in its group.
    fn check(&self, value_tolerance: f64, gradient_tolerance: f64) {
        let rows: Vec<u32> = (0..PAIRS as u32).collect();
        let expected = |pair| {
            let (pair, request) = self.job(&rows).pair(self.shape, pair);
            let truth = crate::reference::solve_pair(pair, &request);
            (truth.distance, [truth.grad_x, truth.grad_y].concat())
        };
        let expected: Vec<_> = (0..PAIRS).map(expected).collect();
        for (level, mut engine) in engines(self.settings.ground, self.shape) {
            let found = self.run(&mut *engine, &rows);
            for (pair, (found, (distance, gradient))) in found.iter().zip(&expected).enumerate() {
                let case = format!(
                    "{level}, pair {pair}, {:?}, {}, {:?}",
                    self.shape, self.rule, self.settings
                );
                assert_ne!(found.1, Outcome::Unsolved, "{case}");
                let error = (f64::from(found.0) / distance - 1.0).abs();
                assert!(error <= value_tolerance, "value off by {error}: {case}");
                let gap: f64 = found
                    .2
                    .iter()
                    .zip(gradient)
                    .map(|(&found, z)| (f64::from(found) - z).powi(2))
                    .sum();
                let error = (gap / gradient.iter().map(|z| z * z).sum::<f64>()).sqrt();
                assert!(
                    error <= gradient_tolerance,
                    "gradient off by {error}: {case}"
                );
                assert_eq!(&self.run(&mut *engine, &[pair as u32])[0], found, "{case}");
            }
        }
    }
}

/// Every shape on every ground, with the exponents in turn.
fn problems(base: Settings) -> impl Iterator<Item = (Settings, (usize, usize, usize))> {
    let all = SHAPES
        .into_iter()
        .flat_map(|shape| Ground::ALL.map(|ground| (shape, ground)));
    all.zip([1.0, 2.0, 1.0, 1.5, 1.0].into_iter().cycle())
        .map(move |((shape, ground), p)| (Settings { ground, p, ..base }, shape))
}

#[test]
fn results_match_for_clouds_in_and_out_of_order() {
    for (reg, p) in [(0.0, 1.0), (0.0, 2.0), (0.1, 1.0), (0.4, 2.0)] {
        let settings = Settings {
            p,
            ..Settings::entropic(reg)
        };
        for (points, dim) in [(3, 3), (8, 4), (9, 2)] {
            // Near a shared row of places: the first pairs keep its order, and the last do not.
            let mut trial = Trial::new(settings, Gradient::Implicit, (points, points, dim), 2.0);
            for (table, shift) in [(&mut trial.x, 0.0), (&mut trial.y, 0.25)] {
                for (at, point) in table.chunks_mut(dim).enumerate() {
                    point[0] += 2.0 * (at % points) as f32 + shift;
                }
            }
            trial.check(1e-3, 1e-2);
        }
    }
}

#[test]
fn converged_results_match() {
    for (settings, shape) in problems(Settings::entropic(0.1)) {
        for rule in [Gradient::Implicit, Gradient::Plan] {
            Trial::new(settings, rule, shape, 2.0).check(3e-4, 1e-2);
        }
    }
}

#[test]
fn training_results_are_close() {
    for (settings, shape) in problems(Settings {
        accuracy: Accuracy::Training,
        ..Settings::entropic(0.1)
    }) {
        Trial::new(settings, Gradient::Plan, shape, 1.0).check(3e-2, 0.25);
    }
}

#[test]
fn fixed_iterations_match() {
    for (settings, shape) in problems(Settings {
        iterations: Some(7),
        ..Settings::entropic(0.1)
    }) {
        for rule in Gradient::ALL {
            Trial::new(settings, rule, shape, 0.7).check(1e-4, 2e-3);
        }
    }
}

#[test]
fn fixed_iterations_survive_a_kernel_that_underflows() {
    let settings = Settings {
        iterations: Some(10),
        reg: 0.02,
        ..Settings::default()
    };
    Trial::new(settings, Gradient::Unrolled, (8, 8, 4), 1.0).check(1e-4, 2e-3);
}

#[test]
fn exact_results_match() {
    // Elsewhere, and on a line, several plans can be the cheapest.
    for (settings, shape) in problems(Settings {
        reg: 0.0,
        ..Settings::default()
    }) {
        let unique =
            matches!(settings.ground, Ground::Euclidean | Ground::Hyperbolic) && shape.2 > 1;
        Trial::new(settings, Gradient::Implicit, shape, 1.0)
            .check(1e-5, if unique { 1e-4 } else { 2.0 });
    }
}

#[test]
fn matchings_hold_any_power() {
    // The last has more columns than a word has bits.
    let shapes = [
        (1, 1, 3),
        (2, 2, 2),
        (3, 3, 2),
        (16, 16, 2),
        (21, 21, 3),
        (32, 32, 2),
        (70, 70, 2),
    ];
    for (shape, ground) in shapes.into_iter().zip(Ground::ALL.into_iter().cycle()) {
        for (p, spread, bounded) in [
            (32.0, 1.0, true),
            (7.5, 3.0, false),
            (80.0, 1e-2, false),
            (80.0, 9.0, false),
        ] {
            let settings = Settings {
                ground,
                p,
                bounded,
                ..Settings::default()
            };
            // On the other grounds, several plans can be the cheapest.
            let unique = matches!(ground, Ground::Euclidean | Ground::Hyperbolic);
            Trial::new(settings, Gradient::Implicit, shape, spread)
                .check(1e-5, if unique { 1e-2 } else { 2.0 });
        }
    }
}

#[test]
fn a_matching_may_move_a_point_far_beyond_its_nearest() {
    for p in [1.0, 32.0, 90.0] {
        let settings = Settings {
            p,
            ..Settings::default()
        };
        let mut trial = Trial::new(settings, Gradient::Implicit, (8, 8, 2), 0.1);
        // Three points of x and five of y are in a second place, so two must cross.
        for (table, moved) in [(&mut trial.x, 3), (&mut trial.y, 5)] {
            for cloud in table.chunks_mut(16) {
                cloud[..2 * moved].iter_mut().for_each(|z| *z += 2.0);
            }
        }
        trial.check(1e-5, if p == 1.0 { 2.0 } else { 1e-2 });
    }
}

#[test]
fn bounded_results_match() {
    let with = |reg, iterations| Settings {
        bounded: true,
        reg,
        iterations,
        ..Settings::default()
    };
    for (base, rule) in [
        (with(0.1, None), Gradient::Implicit),
        (with(0.05, None), Gradient::Plan),
        (with(0.1, Some(7)), Gradient::Unrolled),
    ] {
        for (settings, shape) in problems(base) {
            Trial::new(settings, rule, shape, 2.0).check(3e-4, 1e-2);
        }
    }
}

#[test]
fn training_results_on_maps_are_close() {
    for points in [4, 5, 8, 16, 21, 32] {
        for (reg, width) in [(0.15, 0.5), (0.1, 0.3), (0.09, 2.0), (5.0, 0.5)] {
            for rule in [Gradient::Implicit, Gradient::Plan] {
                Trial::map(reg, rule, points, width).check(3e-2, 0.25);
            }
        }
    }
}

#[test]
fn weighted_results_match() {
    for (settings, shape) in problems(Settings::entropic(0.1)) {
        let masses = |points: usize| {
            (0..PAIRS * points)
                .map(|at| (1 + at * at % 11) as f32)
                .collect()
        };
        let masses = [Some(masses(shape.0)), Some(masses(shape.1))];
        Trial {
            masses,
            ..Trial::new(settings, Gradient::Implicit, shape, 1.0)
        }
        .check(3e-4, 1e-2);
    }
}

#[test]
fn soft_chebyshev_gradients_match() {
    for softness in [0.3, 1.5] {
        let settings = Settings {
            ground: Ground::Chebyshev,
            softness,
            ..Settings::entropic(0.1)
        };
        for shape in SHAPES {
            Trial::new(settings, Gradient::Implicit, shape, 1.0).check(3e-4, 1e-2);
        }
    }
}

#[test]
fn hyperbolic_points_may_be_far_out_and_close_together() {
    let settings = Settings {
        ground: Ground::Hyperbolic,
        ..Settings::entropic(0.1)
    };
    for shape in [(1, 1, 3), (2, 2, 3), (4, 4, 3)] {
        let mut trial = Trial::new(settings, Gradient::Implicit, shape, 40.0);
        trial.check(3e-4, 1e-2);
        trial.y = trial
            .x
            .iter()
            .zip(&trial.y)
            .map(|(x, y)| x + 1e-5 * y)
            .collect();
        trial.check(1e-3, 1e-2);
    }
}

#[test]
fn elementary_functions_are_accurate() {
    use super::Lanes;
    fn check<S: fearless_simd::Simd>(isa: S) {
        for step in -800..=800 {
            let z = step as f32 * 0.0999;
            let (lanes, wide) = (
                <f32x4<S> as fearless_simd::SimdBase<S>>::splat(isa, z),
                f64::from(z),
            );
            for (found, expected, tolerance) in [
                (Lanes::rough_exp2([lanes])[0], wide.exp2(), 4e-6),
                (lanes.exp(), wide.exp(), 1e-6),
                (lanes.sinh_cosh().0, wide.sinh(), 1e-6),
                (
                    (lanes * lanes + 1e-3).ln(),
                    f64::from(z * z + 1e-3).ln(),
                    1e-6,
                ),
            ] {
                assert!(
                    (f64::from(found[0]) - expected).abs() <= tolerance * expected.abs(),
                    "at {z}: {found:?} for {expected}"
                );
            }
        }
    }
    fearless_simd::dispatch!(Level::new(), isa => check(isa));
}
