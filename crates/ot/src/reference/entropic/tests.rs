use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Entropic, Precision};
use crate::reference::matrix::{Matrix, add_scaled};
use crate::reference::simd::{dot, norm};
use crate::{Gradient, Settings};

#[derive(Clone)]
struct Case {
    cost: Matrix,
    a: Vec<f64>,
    b: Vec<f64>,
    settings: Settings,
}

impl Case {
    /// Points of the unit square, with unequal masses.
    fn random(height: usize, width: usize, reg: f64, iterations: Option<u32>) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut draw = |len: usize| Vec::from_iter((0..len).map(|_| random.random_range(0.1..1.1)));
        let [x, y, a, b]: [Vec<f64>; 4] = [2 * height, 2 * width, height, width].map(&mut draw);
        let distance =
            |i: usize, j: usize| (x[2 * i] - y[2 * j]).hypot(x[2 * i + 1] - y[2 * j + 1]);
        let shares = |masses: &[f64]| masses.iter().map(|mass| mass / norm(masses)).collect();
        Self {
            cost: Matrix::from_fn(height, width, distance),
            a: shares(&a),
            b: shares(&b),
            settings: Settings {
                iterations,
                ..Settings::entropic(reg)
            },
        }
    }

    fn solve(&self, precision: Precision) -> Entropic<'_> {
        let masses = (&self.a[..], &self.b[..]);
        Entropic::solve(self.cost.clone(), masses, &self.settings, false, precision)
    }

    /// What `rule` gives the gradients by the masses of.
    fn value(&self, rule: Gradient) -> f64 {
        match rule {
            Gradient::Plan => self.solve(Precision::Double).objective(),
            _ => self.solve(Precision::Double).total_cost(),
        }
    }

    /// Sinkhorn's steps as the textbook has them, in the log domain.
    fn plain_plan(&self, count: u32) -> Matrix {
        let fit_rows = |logs: &Matrix, masses: &[f64]| {
            let excess = Vec::from_iter(logs.rows().zip(masses).map(|(row, mass)| {
                let top = row.iter().copied().fold(f64::MIN, f64::max);
                top + (row.iter().map(|log| (log - top).exp()).sum::<f64>() / mass).ln()
            }));
            logs.map(|i, _, log| log - excess[i]).transposed()
        };
        let start = self.cost.map(|_, _, cost| -cost / self.settings.reg);
        let end = (0..count).fold(start, |logs, _| {
            fit_rows(&fit_rows(&logs, &self.a), &self.b)
        });
        end.map(|_, _, log| log.exp())
    }
}

fn gap(found: &[f64], expected: &[f64]) -> f64 {
    let mut gaps = found.to_vec();
    add_scaled(&mut gaps, -1.0, expected);
    norm(&gaps)
}

/// The slope of `value` at 0, from one side, to second order.
fn slope(step: f64, value: impl Fn(f64) -> f64) -> f64 {
    (4.0 * value(step) - 3.0 * value(0.0) - value(2.0 * step)) / (2.0 * step)
}

/// Each rule, on tall and wide problems. The last one absorbs its scalings on the way.
fn cases_with_rules() -> impl Iterator<Item = (Case, Gradient)> {
    let rules = [
        (0.1, None, Gradient::Implicit),
        (0.1, None, Gradient::Plan),
        (1e5, None, Gradient::Plan),
        (0.1, Some(1), Gradient::Unrolled),
        (0.1, Some(4), Gradient::Unrolled),
        (2e-3, Some(300), Gradient::Unrolled),
    ];
    [(7, 3), (4, 6), (30, 21)]
        .into_iter()
        .flat_map(move |(height, width)| {
            rules.map(|(reg, count, rule)| (Case::random(height, width, reg, count), rule))
        })
}

#[test]
fn plans_are_those_of_plain_sinkhorn_steps() {
    for (height, width) in [(1, 5), (37, 50), (70, 9)] {
        for (reg, count) in [(0.05, None), (0.05, Some(3)), (1e-3, Some(200))] {
            let case = Case::random(height, width, reg, count);
            let expected = case.plain_plan(count.unwrap_or(500));
            for (precision, most) in [(Precision::Double, 1e-8), (Precision::Single, 3e-3)] {
                let error = gap(&case.solve(precision).plan().entries, &expected.entries);
                assert!(error < most, "{error}: {height} {reg} {count:?}");
            }
        }
    }
}

#[test]
fn large_sharp_plans_have_their_marginals_in_both_precisions() {
    for (height, width) in [(150, 140), (130, 200)] {
        for reg in [1e-2, 1e-3, 1e-5, 1e-8] {
            let case = Case::random(height, width, reg, None);
            let [double, single] =
                [(Precision::Double, 1e-9), (Precision::Single, 5e-4)].map(|(precision, most)| {
                    let solved = case.solve(precision);
                    let plan = solved.plan();
                    let sums = |matrix: &Matrix| Vec::from_iter(matrix.rows().map(norm));
                    let error =
                        gap(&sums(&plan), &case.a) + gap(&sums(&plan.transposed()), &case.b);
                    assert!(solved.converged() && error < most, "{error} at {reg}");
                    solved.total_cost()
                });
            assert!((single / double - 1.0).abs() < 1e-3, "{single} {double}");
        }
    }
}

#[test]
fn a_large_sharp_plan_has_its_implicit_gradient() {
    let case = Case::random(150, 140, 1e-3, None);
    let change = case.cost.map(|i, j, _| ((i + 3 * j * i) as f64).sin());
    let expected = slope(2e-6, |step| {
        let mut moved = case.clone();
        add_scaled(&mut moved.cost.entries, step, &change.entries);
        moved.value(Gradient::Implicit)
    });
    for (precision, most) in [(Precision::Double, 1e-4), (Precision::Single, 2e-3)] {
        let gradient = case.solve(precision).cost_gradient(Gradient::Implicit);
        let found = dot(&gradient.entries, &change.entries);
        assert!((found - expected).abs() < most, "{found} for {expected}");
    }
}

#[test]
fn a_small_mass_that_must_go_far_is_found() {
    let case = Case {
        cost: Matrix::from_fn(2, 2, |i, j| if i == j { 0.0 } else { 1.0 }),
        a: vec![0.5 + 1e-5, 0.5 - 1e-5],
        b: vec![0.5; 2],
        settings: Settings::entropic(1e-5),
    };
    for (precision, most) in [(Precision::Double, 1e-11), (Precision::Single, 1e-6)] {
        let total = case.solve(precision).total_cost();
        assert!((total - 1e-5).abs() < most, "{total}");
    }
}

#[test]
fn gradients_by_the_cost_and_the_masses_match_finite_differences() {
    for (case, rule) in cases_with_rules() {
        let solved = case.solve(Precision::Double);
        let found = solved.gradients(rule);
        let change = case.cost.map(|i, j, _| ((i + 3 * j * i) as f64).sin());
        type Move<'a> = &'a dyn Fn(&mut Case, f64);
        let moves: [(f64, Move); 3] = [
            (dot(&found.cost.entries, &change.entries), &|case, step| {
                add_scaled(&mut case.cost.entries, step, &change.entries)
            }),
            (found.a[2] - found.a[0], &|case, step| {
                add_scaled(&mut case.a, step, &[-1.0, 0.0, 1.0])
            }),
            (found.b[2] - found.b[0], &|case, step| {
                add_scaled(&mut case.b, step, &[-1.0, 0.0, 1.0])
            }),
        ];
        for (found, apply) in moves {
            let expected = slope(2e-6, |step| {
                let mut moved = case.clone();
                apply(&mut moved, step);
                moved.value(rule)
            });
            let settings = case.settings;
            let error = (found - expected).abs();
            assert!(error < 1e-4, "{found} for {expected}: {settings:?}");
        }
    }
}

#[test]
fn a_massless_point_has_its_one_sided_gradient() {
    for (case, rule) in cases_with_rules() {
        let Case { cost, settings, .. } = &case;
        let solved = case.solve(Precision::Double);
        let found = solved.gradients(rule);
        let with_mass = |masses: &[f64], step: f64| {
            [&[masses[0] - step], &masses[1..], &[step + 1e-30]].concat()
        };
        let with_row = |cost: &Matrix, row: &[f64]| Matrix {
            height: cost.height + 1,
            width: cost.width,
            entries: [&cost.entries, row].concat(),
        };
        let between = |cost: &Matrix, extra: f64| {
            Vec::from_iter((0..cost.width).map(|j| (cost[0][j] + cost[1][j]) / 2.0 + extra))
        };
        // A column so dear that a fixed count's first step passes it by.
        let (row, column) = (between(cost, 0.0), between(&cost.transposed(), 3.0));
        let by_row = slope(1e-6, |step| {
            let mut moved = case.clone();
            (moved.cost, moved.a) = (with_row(cost, &row), with_mass(&case.a, step));
            moved.value(rule)
        });
        let by_column = slope(1e-6, |step| {
            let mut moved = case.clone();
            moved.cost = with_row(&cost.transposed(), &column).transposed();
            moved.b = with_mass(&case.b, step);
            moved.value(rule)
        });
        for (found, expected) in [
            (found.massless_row(&row) - found.a[0], by_row),
            (found.massless_column(&column) - found.b[0], by_column),
        ] {
            let error = (found - expected).abs() / expected.abs().max(1.0);
            assert!(error < 1e-4, "{found} for {expected}: {settings:?}");
        }
    }
}
