//! Hard cases with values from an independent solver.

use serde::Deserialize;
use wasserbed_ot::{Batch, Gradient, Ground, Real, Request, Settings, Shape, Transport, transport};

use crate::support::{narrow, relative_error};

type Rows = Vec<Vec<f64>>;

#[derive(Deserialize)]
struct Case {
    name: String,
    p: f64,
    lambda: f64,
    x: Rows,
    y: Rows,
    a: Option<Vec<f64>>,
    b: Option<Vec<f64>>,
    sharp: f64,
    exact: f64,
    divergence: f64,
    plan: Option<Rows>,
    grad_x: Option<Rows>,
    grad_y: Option<Rows>,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

impl Case {
    fn request(&self) -> Request {
        let settings = Settings {
            p: self.p,
            reg: self.lambda,
            ..Settings::default()
        };
        Request {
            settings,
            ..Request::default()
        }
    }

    fn solve<T: Real>(&self, request: &Request) -> Transport<T> {
        let shape = Shape {
            left: self.x.len(),
            right: self.y.len(),
            dim: self.x[0].len(),
        };
        let (x, y) = (narrow(&self.x.concat()), narrow(&self.y.concat()));
        let (a, b) = (
            self.a.as_deref().map(narrow::<T>),
            self.b.as_deref().map(narrow),
        );
        let result = transport(
            Batch {
                shape,
                x: &x,
                y: &y,
                a: a.as_deref(),
                b: b.as_deref(),
            },
            request,
        )
        .unwrap();
        assert_eq!(result.converged, [true], "{}", self.name);
        result
    }

    /// Near zero, errors count relative to 1e-3 of the largest point distance (to the `power`).
    fn check(&self, found: f64, expected: f64, tolerance: f64, power: f64) {
        let distances = self
            .x
            .iter()
            .flat_map(|x| self.y.iter().map(|y| Ground::Euclidean.distance(x, y)));
        let scale = expected
            .abs()
            .max((1e-3 * distances.fold(0.0, f64::max)).powf(power));
        assert!(
            (found - expected).abs() <= tolerance * scale,
            "{}: {found} for {expected}",
            self.name
        );
    }

    fn check_values<T: Real>(&self, tolerance: f64) {
        let value = |request: Request| self.solve::<T>(&request).distance[0].into();
        let request = self.request();
        self.check(value(request), self.sharp, tolerance, 1.0);
        self.check(
            value(Request {
                debias: true,
                ..request
            }),
            self.divergence,
            tolerance,
            self.p,
        );
        let settings = Settings {
            reg: 0.0,
            ..request.settings
        };
        self.check(
            value(Request {
                settings,
                ..request
            }),
            self.exact,
            tolerance,
            1.0,
        );
    }

    fn check_arrays<T: Real>(&self, plan_tolerance: f64, gradient_tolerance: f64) {
        let result = self.solve::<T>(&Request {
            gradient: Some(Gradient::Implicit),
            plan: true,
            ..self.request()
        });
        let arrays = [
            ("plan", result.plan, &self.plan, plan_tolerance),
            ("grad_x", result.grad_x, &self.grad_x, gradient_tolerance),
            ("grad_y", result.grad_y, &self.grad_y, gradient_tolerance),
        ];
        for (name, found, expected, tolerance) in arrays {
            let Some(expected) = expected else { continue };
            let error = relative_error(&found.unwrap(), &expected.concat());
            assert!(
                error <= tolerance,
                "{}: {name} is off by {error}",
                self.name
            );
        }
    }
}

#[test]
fn f64_values_are_within_1e_6() {
    cases().for_each(|case| case.check_values::<f64>(1e-6));
}

#[test]
fn f64_plans_and_gradients_match() {
    cases().for_each(|case| case.check_arrays::<f64>(1e-6, 1e-5));
}

#[test]
fn f32_values_are_within_1e_3() {
    cases().for_each(|case| case.check_values::<f32>(1e-3));
}

#[test]
fn f32_plans_and_gradients_match() {
    cases().for_each(|case| case.check_arrays::<f32>(1e-2, 2e-2));
}
