//! Pairs a second on one core: `cargo bench -p wasserbed-ot -- 16x4`.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use wasserbed_ot::{Accuracy, Gradient, Ground, Pairs, Settings, Shape, Solver};

const PAIRS: usize = 512;
/// At this spread, cost over `reg` is about 60, as in trained models.
const TRAINED_SPREAD: f32 = 0.7;
/// Other libraries' fixed iteration needs less to stay finite.
const EASY_SPREAD: f32 = 0.3;

#[derive(Clone, Copy)]
enum Work {
    Gradients(Gradient),
    Distances,
    Bounds,
}

fn measure(
    criterion: &mut Criterion,
    name: &str,
    (points, dim): (usize, usize),
    settings: Settings,
    work: Work,
) {
    let spread = if settings.iterations.is_some() {
        EASY_SPREAD
    } else {
        TRAINED_SPREAD
    };
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let tables: Vec<_> = (0..2 * PAIRS * points * dim)
        .map(|_| spread * random.sample::<f32, _>(StandardNormal))
        .collect();
    let solver = Solver::new(settings, square(points, dim)).expect("the settings are valid");
    time(
        criterion,
        [&format!("{points}x{dim}"), name],
        solver,
        &tables,
        work,
    );
}

/// Clouds of 16 points in clumps at a few of eight places, which all clouds share.
fn measure_map(criterion: &mut Criterion, name: &str, accuracy: Accuracy, work: Work) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let places: [[f32; 2]; 8] = random.random();
    let mut tables = Vec::new();
    for _ in 0..2 * PAIRS {
        let own = [(); 3].map(|()| places[random.random_range(0..8)]);
        for _ in 0..16 {
            let place = own[random.random_range(0..3)];
            tables.extend(place.map(|z| 300.0 * z + 0.3 * random.sample::<f32, _>(StandardNormal)));
        }
    }
    let settings = Settings {
        bounded: true,
        p: 2.0,
        reg: 0.15,
        accuracy,
        ..Settings::default()
    };
    let solver = Solver::new(settings, square(16, 2)).expect("the settings are valid");
    time(criterion, ["map", name], solver, &tables, work);
}

fn square(points: usize, dim: usize) -> Shape {
    let (left, right) = (points, points);
    Shape { left, right, dim }
}

/// `tables` holds the left clouds, and then the right.
fn time(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    mut solver: Solver,
    tables: &[f32],
    work: Work,
) {
    let len = tables.len() / 2;
    let ((x, y), rows) = (tables.split_at(len), Vec::from_iter(0..PAIRS as u32));
    let pairs = Pairs {
        x,
        y,
        left: &rows,
        right: &rows,
    };
    let (mut out, mut grad_x, mut grad_y) = (vec![0.0; PAIRS], vec![0.0; len], vec![0.0; len]);
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| match work {
            Work::Gradients(rule) => {
                _ = solver.gradients(pairs, rule, &mut out, &mut grad_x, &mut grad_y)
            }
            Work::Distances => _ = solver.distances(pairs, &mut out),
            Work::Bounds => solver.lower_bounds(pairs, &mut out),
        });
    });
}

/// The core's peak, in floating-point operations: multiply-adds that wait for nothing.
fn measure_peak<S: Simd>(criterion: &mut Criterion, isa: S) {
    const CHAINS: usize = 12;
    const STEPS: usize = 10_000;
    let mut group = criterion.benchmark_group("peak");
    group.throughput(Throughput::Elements(
        (2 * S::f32s::LEN * CHAINS * STEPS) as u64,
    ));
    group.bench_function("flop", |bencher| {
        bencher.iter(|| {
            isa.vectorize(
                #[inline(always)]
                || {
                    let factor = S::f32s::splat(isa, black_box(0.5));
                    let mut chains = black_box([factor; CHAINS]);
                    for _ in 0..STEPS {
                        for chain in &mut chains {
                            *chain = chain.mul_add(factor, factor);
                        }
                    }
                    chains
                },
            )
        });
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(30)
        .nresamples(5000)
        .configure_from_args();
    dispatch!(Level::new(), isa => measure_peak(&mut criterion, isa));
    let converged = Settings::entropic(0.1);
    let fixed = Settings {
        iterations: Some(20),
        ..converged
    };
    let training = Settings {
        accuracy: Accuracy::Training,
        ..converged
    };
    let implicit = Work::Gradients(Gradient::Implicit);
    for shape in [(16, 4), (8, 4), (32, 2), (21, 3), (7, 5)] {
        for (name, settings, work) in [
            ("plan", fixed, Work::Gradients(Gradient::Plan)),
            ("unrolled", fixed, Work::Gradients(Gradient::Unrolled)),
            ("converged", converged, implicit),
            ("training", training, implicit),
            ("distance", converged, Work::Distances),
            ("bound", converged, Work::Bounds),
        ] {
            measure(&mut criterion, name, shape, settings, work);
        }
    }
    for shape in [(1, 32), (2, 16)] {
        for ground in Ground::ALL {
            measure(
                &mut criterion,
                ground.name(),
                shape,
                Settings { ground, ..training },
                implicit,
            );
        }
    }
    for (name, accuracy, work) in [
        ("training", Accuracy::Training, implicit),
        ("converged", Accuracy::Reported, implicit),
        ("distance", Accuracy::Reported, Work::Distances),
        ("bound", Accuracy::Reported, Work::Bounds),
    ] {
        measure_map(&mut criterion, name, accuracy, work);
    }
    criterion.final_summary();
}
