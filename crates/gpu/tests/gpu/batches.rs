//! Random batches, on every ground and with every kind of plan.

use wasserbed_gpu::Gpu;
use wasserbed_ot::{Batch, Gradient, Ground, Pairs, Request, Settings, Shape};

use crate::support::{compare, gpu, numbers, shape};

/// Not a multiple of any workgroup's pairs.
const PAIRS: usize = 37;

fn request(settings: Settings) -> Request {
    Request {
        settings,
        gradient: Some(Gradient::Implicit),
        plan: true,
        threads: Some(1),
        ..Request::default()
    }
}

fn clouds(shape: Shape, size: f32) -> (Vec<f32>, Vec<f32>) {
    let cloud = |seed, points| numbers(seed, PAIRS * points * shape.dim, size);
    (cloud(1, shape.left), cloud(2, shape.right))
}

fn check(gpu: &Gpu, shape: Shape, size: f32, request: Request) {
    let (x, y) = clouds(shape, size);
    let name = format!("{shape:?} of size {size}, {request:?}");
    let (_, on_cpu) = compare(gpu, &name, Batch::new(shape, &x, &y), &request);
    assert_eq!(on_cpu, 0, "{name}");
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_ground_matches() {
    let gpu = gpu();
    for (ground, p, softness) in [
        (Ground::Manhattan, 2.0, 0.0),
        (Ground::Chebyshev, 1.0, 0.0),
        (Ground::Chebyshev, 1.0, 0.3),
        (Ground::Hyperbolic, 1.0, 0.0),
    ] {
        let request = request(Settings {
            ground,
            p,
            softness,
            ..Settings::entropic(0.1)
        });
        for shape in [shape(1, 1, 10), shape(3, 3, 3)] {
            for size in [0.01, 1.0, 6.0] {
                check(&gpu, shape, size, request);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn every_bounded_ground_matches() {
    let gpu = gpu();
    for (ground, p, shape) in [
        (Ground::Euclidean, 2.0, shape(6, 6, 2)),
        (Ground::Euclidean, 1.0, shape(1, 1, 10)),
        (Ground::Manhattan, 1.5, shape(2, 2, 3)),
        (Ground::Chebyshev, 1.0, shape(3, 3, 2)),
        (Ground::Hyperbolic, 2.0, shape(1, 3, 2)),
    ] {
        let request = request(Settings {
            ground,
            bounded: true,
            p,
            ..Settings::entropic(0.1)
        });
        for size in [0.01, 1.0, 20.0] {
            check(&gpu, shape, size, request);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_bounded_distance_that_overflows_is_finished_on_the_cpu() {
    let gpu = gpu();
    let pairs = Pairs {
        x: &[0.0, 0.0],
        y: &[0.75, 0.0, 1e10, 0.0, 1e30, 0.0],
        left: &[0; 3],
        right: &[0, 1, 2],
    };
    let mut request = Request::default();
    request.settings.bounded = true;
    let solved = gpu.distances(pairs, shape(1, 1, 2), &request).unwrap();
    for (found, expected) in solved.transport.distance.iter().zip([0.6, 1.0, 1.0]) {
        assert!((found - expected).abs() < 1e-5, "{found}");
    }
    assert_eq!(solved.finished_on_cpu, 1);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn an_adapter_without_subgroups_gets_the_same_results() {
    let gpu = Gpu::open_without_subgroups().unwrap();
    for size in [0.1, 3.0, 30.0] {
        check(&gpu, shape(6, 5, 2), size, request(Settings::entropic(0.1)));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn unequal_and_long_clouds_match() {
    let gpu = gpu();
    for shape in [shape(1, 4, 2), shape(3, 1, 2), shape(1, 1, 40)] {
        check(&gpu, shape, 2.0, request(Settings::entropic(0.1)));
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_plan_can_be_held_constant_and_two_points_matched_exactly() {
    let gpu = gpu();
    let held = Request {
        gradient: Some(Gradient::Plan),
        ..request(Settings::entropic(0.1))
    };
    check(&gpu, shape(3, 3, 2), 1.0, held);
    check(
        &gpu,
        shape(2, 2, 2),
        1.0,
        request(Settings {
            reg: 0.0,
            ..Settings::default()
        }),
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn masses_may_be_uneven_or_zero_and_a_cloud_may_be_shared() {
    let gpu = gpu();
    let shape = shape(6, 9, 2);
    let (x, y) = clouds(shape, 2.0);
    let mut a: Vec<_> = numbers(3, PAIRS * 6, 1.0).iter().map(|z| z.abs()).collect();
    for masses in a.chunks_mut(6) {
        masses[2] = 0.0;
        let total: f32 = masses.iter().sum();
        masses.iter_mut().for_each(|mass| *mass /= total);
    }
    let b = [0.4, 0.0, 0.2, 0.199, 0.001, 0.05, 0.05, 0.1, 0.0];
    let batch = Batch {
        shape,
        x: &x,
        y: &y[..18],
        a: Some(&a),
        b: Some(&b),
    };
    assert_eq!(
        compare(&gpu, "masses", batch, &request(Settings::entropic(0.1))).1,
        0
    );
}

#[test]
#[ignore = "needs a GPU adapter"]
fn pairs_beyond_f32_are_finished_on_the_cpu_and_counted() {
    let gpu = gpu();
    let shape = shape(4, 4, 8);
    let (mut x, y) = clouds(shape, 1.0);
    for (pair, factor) in [(3, 1e5), (20, 1e25)] {
        x[pair * 32..][..32].iter_mut().for_each(|z| *z *= factor);
    }
    let batch = Batch::new(shape, &x, &y);
    assert_eq!(
        compare(&gpu, "huge", batch, &request(Settings::entropic(0.1))).1,
        2
    );

    // Far from the origin on almost one ray, the angle is lost to rounding.
    let request = request(Settings {
        ground: Ground::Hyperbolic,
        ..Settings::entropic(0.1)
    });
    let x: Vec<_> = (1..=10).map(|axis| axis as f32 * 1.1).collect();
    let y: Vec<_> = x.iter().map(|z| z * 1.1).collect();
    let batch = Batch::new(crate::support::shape(1, 1, 10), &x, &y);
    assert_eq!(compare(&gpu, "one ray", batch, &request).1, 1);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn sharp_plans_converge_and_a_pair_does_not_depend_on_its_batch() {
    let gpu = gpu();
    let (shape, request) = (shape(8, 8, 4), request(Settings::entropic(0.1)));
    let (mut x, y) = clouds(shape, 1.0);
    x[32..].iter_mut().for_each(|z| *z *= 20.0);
    assert_eq!(
        compare(&gpu, "sharp", Batch::new(shape, &x, &y), &request).1,
        0
    );
    let solve = |x, y| {
        gpu.transport(Batch::new(shape, x, y), &request)
            .unwrap()
            .transport
    };
    let (alone, together) = (solve(&x[..32], &y[..32]), solve(&x, &y));
    assert_eq!(alone.distance[0], together.distance[0]);
    assert_eq!(alone.grad_x.unwrap(), together.grad_x.unwrap()[..32]);
    assert!(solve(&[], &[]).distance.is_empty());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn millions_of_rows_of_a_table_keep_their_order() {
    let gpu = gpu();
    // More than one chunk, and more workgroups than one dispatch holds.
    let left: Vec<u32> = (0..4_500_000).map(|pair| pair % 1009).collect();
    let right: Vec<u32> = (0..4_500_000).map(|pair| pair % 1013).collect();
    let table = numbers(4, 1013, 10.0);
    let pairs = Pairs {
        x: &table,
        y: &table,
        left: &left,
        right: &right,
    };
    let solved = gpu
        .distances(pairs, shape(1, 1, 1), &Request::default())
        .unwrap();
    assert_eq!(solved.transport.distance.len(), left.len());
    for (found, (&a, &b)) in solved
        .transport
        .distance
        .iter()
        .zip(left.iter().zip(&right))
    {
        assert!((found - (table[a as usize] - table[b as usize]).abs()).abs() < 1e-5);
    }
    // Only a point against itself is below what `f32` vouches for.
    assert_eq!(
        solved.finished_on_cpu,
        left.iter().zip(&right).filter(|(a, b)| a == b).count()
    );
}
