//! Pairs by index, against the same pairs solved one at a time.

use wasserbed_ot::{Batch, Gradient, Indexed, Real, Request, Settings, Shape, sum_rows, transport};

use crate::support::{Pair, narrow, relative_error};

const SHAPE: Shape = Shape {
    left: 3,
    right: 4,
    dim: 2,
};
const A: [f64; 6] = [0.5, 0.0, 0.5, 0.2, 0.3, 0.5];

fn request(threads: usize) -> Request {
    Request {
        settings: Settings::entropic(0.2),
        gradient: Some(Gradient::Implicit),
        threads: Some(threads),
        ..Request::default()
    }
}

fn rows(pairs: u32, height: u32) -> Vec<u32> {
    (0..pairs).map(|pair| pair % height).collect()
}

fn sums_are_those_of_single_pairs<T: Real>() {
    let Pair { x, y, .. } = Pair::random(0, 3 * 5, 4 * 3, 2);
    let (x, y, a) = (narrow::<T>(&x), narrow::<T>(&y), narrow::<T>(&A));
    let rows = [rows(40, 5), rows(40, 3), rows(40, 2)];
    let mut pairs = Indexed::from(Batch::new(SHAPE, &x, &y));
    pairs.tables.a = Some(&a);
    pairs.rows = [Some(&rows[0]), Some(&rows[1]), Some(&rows[2]), None];
    let weights = Vec::from_iter((0..40).map(|pair| f64::from(pair % 7 - 2)));
    let solved = pairs.solve(&request(2)).unwrap();
    let mut expected = [vec![0.0; x.len()], vec![0.0; y.len()]];
    for (pair, weight) in weights.iter().enumerate() {
        let [i, j, k] = rows.each_ref().map(|rows| rows[pair] as usize);
        let mut alone = Batch::new(SHAPE, &x[6 * i..][..6], &y[8 * j..][..8]);
        alone.a = Some(&a[3 * k..][..3]);
        let alone = transport(alone, &request(1)).unwrap();
        assert_eq!(solved.distance[pair].into(), alone.distance[0].into());
        for (at, first, terms) in [(0, 6 * i, alone.grad_x), (1, 8 * j, alone.grad_y)] {
            for (sum, term) in expected[at][first..].iter_mut().zip(terms.unwrap()) {
                *sum += weight * term.into();
            }
        }
    }
    let summed = pairs.backward(&request(2), &narrow(&weights)).unwrap();
    for (found, expected) in summed.gradients.iter().zip(expected) {
        assert!(relative_error(found, &expected) < 1e-6);
    }
}

#[test]
fn sums_are_those_of_single_pairs_in_either_precision() {
    sums_are_those_of_single_pairs::<f32>();
    sums_are_those_of_single_pairs::<f64>();
}

#[test]
fn sums_depend_neither_on_threads_nor_on_rounds() {
    let Pair { x, y, .. } = Pair::random(1, 3 * 7, 4 * 11, 2);
    let (x, y, count) = (narrow::<f32>(&x), narrow::<f32>(&y), 200_000);
    let (left, right) = (rows(count, 7), rows(count, 11));
    let mut pairs = Indexed::from(Batch::new(SHAPE, &x, &y));
    pairs.rows = [Some(&left), Some(&right), None, None];
    let weights = Vec::from_iter((0..count).map(|pair| (pair as f32).sin()));
    let terms = pairs.solve(&request(2)).unwrap().gradients;
    for threads in [1, 3] {
        let summed = pairs.backward(&request(threads), &weights).unwrap();
        for (at, rows, height) in [(0, &left, 7), (1, &right, 11)] {
            let expected = sum_rows(&terms[at], rows, &weights, height, Some(4 - threads));
            assert_eq!(summed.gradients[at], expected.unwrap());
        }
    }
}

#[test]
fn a_pair_of_weight_zero_is_not_solved() {
    let shape = Shape {
        left: 1,
        right: 1,
        dim: 1,
    };
    let pairs = Indexed::from(Batch::new(shape, &[f64::NAN, 1.0], &[3.0]));
    let summed = pairs.backward(&request(1), &[0.0, 2.0]).unwrap();
    assert_eq!(summed.gradients[..2], [vec![0.0, -2.0], vec![2.0]]);
    let error = pairs.backward(&request(1), &[1.0, 2.0]).unwrap_err();
    assert_eq!(error.argument, "x");
}

#[test]
fn rows_and_weights_must_fit() {
    let (x, y, request) = ([0.0; 12], [0.0; 24], request(1));
    let tables = Batch::new(SHAPE, &x, &y);
    let refused = |rows| {
        Indexed { tables, rows }
            .solve(&request)
            .unwrap_err()
            .to_string()
    };
    let outside = refused([Some(&[0, 2, 1]), None, None, None]);
    assert_eq!(outside, "x has 2 rows, so a pair cannot have row 2");
    let uneven = refused([None; 4]);
    assert_eq!(uneven, "y must have one cloud or as many as x (2), not 3");
    let rows = [Some(&[0, 1, 1][..]), None, None, None];
    let error = Indexed { tables, rows }.backward(&request, &[1.0]);
    assert_eq!(error.unwrap_err().argument, "weights");
    assert!(sum_rows(&[1.0], &[1], &[1.0], 1, None).is_err());
    assert!(sum_rows(&[1.0; 3], &[0, 0], &[1.0; 2], 1, None).is_err());
}

/// Each pair's gradients by `a` and `b`, end to end, for clouds of `Pair::random`.
fn mass_gradients<T: Real>(shape: Shape, masses: [&[f64]; 2], settings: Settings) -> Vec<Vec<f64>> {
    let Shape { left, right, dim } = shape;
    let Pair { x, y, .. } = Pair::random(2, 19 * left, 19 * right, dim);
    let [x, y, a, b] = [&x[..], &y, masses[0], masses[1]].map(narrow::<T>);
    let mut tables = Batch::new(shape, &x, &y);
    (tables.a, tables.b) = (Some(&a[..]), Some(&b[..]));
    let request = Request {
        settings,
        mass_gradient: true,
        ..request(1)
    };
    assert_eq!(
        transport(tables, &request).err().unwrap().argument,
        "mass_gradient"
    );
    let [_, _, by_a, by_b] = Indexed::from(tables).solve(&request).unwrap().gradients;
    let pairs = by_a.chunks(left).zip(by_b.chunks(right));
    Vec::from_iter(pairs.map(|(a, b)| a.iter().chain(b).map(|&z| z.into()).collect()))
}

#[test]
fn the_lanes_find_the_gradients_by_the_masses() {
    let (even, uneven) = (&[0.25; 4][..], &[0.125, 0.5, 0.0625, 0.3125][..]);
    let (padded, heavy) = (&[0.5, 0.0, 0.375, 0.125, 0.0][..], &[0.3, 0.7009][..]);
    let single = &[1.0][..];
    for masses in [
        [even, even],
        [even, uneven],
        [padded, padded],
        [heavy, padded],
        [single, uneven],
        [padded, single],
    ] {
        let shape = Shape {
            left: masses[0].len(),
            right: masses[1].len(),
            dim: 3,
        };
        for (reg, p, bounded) in [(0.3, 1.0, false), (0.03, 2.0, false), (0.1, 1.5, true)] {
            let settings = Settings {
                p,
                bounded,
                ..Settings::entropic(reg)
            };
            let expected = mass_gradients::<f64>(shape, masses, settings);
            for (found, expected) in mass_gradients::<f32>(shape, masses, settings)
                .iter()
                .zip(expected)
            {
                let error = relative_error(found, &expected);
                assert!(error < 0.03, "off by {error}: {masses:?}, {settings:?}");
            }
        }
    }
}
