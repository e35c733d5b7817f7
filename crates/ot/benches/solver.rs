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
    let (mut random, len) = (ChaCha8Rng::seed_from_u64(0), PAIRS * points * dim);
    let mut table = || -> Vec<f32> {
        (0..len)
            .map(|_| spread * random.sample::<f32, _>(StandardNormal))
            .collect()
    };
    let (x, y, rows) = (table(), table(), Vec::from_iter(0..PAIRS as u32));
    let pairs = Pairs {
        x: &x,
        y: &y,
        left: &rows,
        right: &rows,
    };
    let mut solver = Solver::new(
        settings,
        Shape {
            left: points,
            right: points,
            dim,
        },
    )
    .expect("the settings are valid");
    let (mut out, mut grad_x, mut grad_y) = (vec![0.0; PAIRS], vec![0.0; len], vec![0.0; len]);
    let mut group = criterion.benchmark_group(format!("{points}x{dim}"));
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
    let converged = Settings::default();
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
    criterion.final_summary();
}
