//! Hard cases with values from an independent solver.

use serde::Deserialize;
use wasserbed_ot::{Batch, Gradient, Request, Settings};

use crate::support::{compare, gpu, shape};

// Compiling shaders is nearly all of the time, so cases are filled out in ways that change no
// result: points with zeros, and the larger clouds with points that have no mass.
const DIM: usize = 8;
const SMALL: usize = 16;
const LARGE: usize = 64;
/// Beyond this cost over `reg`, rounding the cost to `f32` moves the plan.
const SHARPEST: f64 = 2e4;

#[derive(Deserialize)]
struct Case {
    name: String,
    kind: String,
    p: f64,
    lambda: f64,
    x: Vec<Vec<f32>>,
    y: Vec<Vec<f32>>,
    sharp: f64,
}

fn filled(cloud: &[Vec<f32>], points: usize) -> Vec<f32> {
    let given = cloud.iter().cycle().take(points);
    let coordinates = given.flat_map(|point| point.iter().chain(&[0.0; DIM]).take(DIM));
    coordinates.copied().collect()
}

fn widest_gap(case: &Case) -> f64 {
    let gap = |x: &[f32], y: &[f32]| x.iter().zip(y).map(|(x, y)| (x - y).powi(2)).sum::<f32>();
    let gaps = (case.x.iter()).flat_map(|x| case.y.iter().map(|y| gap(x, y)));
    gaps.fold(0.0, f32::max).sqrt().into()
}

/// Checks the ordinary and far-apart cases that are `wanted`, of which there must be `count`.
fn check(count: usize, wanted: impl Fn(&Case) -> bool) {
    let gpu = gpu();
    let cases: Vec<Case> = (include_str!("../../../ot/tests/ot/cases.jsonl").lines())
        .map(|line| serde_json::from_str(line).unwrap())
        .filter(|case: &Case| ["ordinary", "far"].contains(&&*case.kind) && wanted(case))
        .collect();
    assert_eq!(cases.len(), count);
    for case in cases {
        let request = Request {
            settings: Settings {
                p: case.p,
                reg: case.lambda,
                ..Settings::default()
            },
            gradient: Some(Gradient::Implicit),
            ..Request::default()
        };
        let given = case.x.len();
        let points = if given <= SMALL { given } else { LARGE };
        let (x, y) = (filled(&case.x, points), filled(&case.y, points));
        let mut masses = vec![1.0 / given as f32; given];
        masses.resize(points, 0.0);
        let masses = (points == LARGE).then_some(&masses[..]);
        let batch = Batch {
            a: masses,
            b: masses,
            ..Batch::new(shape(points, points, DIM), &x, &y)
        };
        let (truth, on_cpu) = compare(&gpu, &case.name, batch, &request);
        assert!(
            (truth.distance[0] / case.sharp - 1.0).abs() < 1e-6,
            "{}",
            case.name
        );
        let too_sharp = widest_gap(&case).powf(case.p) > SHARPEST * case.lambda;
        assert_eq!(on_cpu == 1, too_sharp, "{}", case.name);
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn small_clouds_at_p_1() {
    check(14, |case| case.p == 1.0 && case.x.len() <= SMALL);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn small_clouds_at_other_p() {
    check(18, |case| case.p != 1.0 && case.x.len() <= SMALL);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn large_clouds_at_p_1() {
    check(4, |case| case.p == 1.0 && case.x.len() > SMALL);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn large_clouds_at_other_p() {
    check(5, |case| case.p != 1.0 && case.x.len() > SMALL);
}
