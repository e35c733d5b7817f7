use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_gpu::Gpu;
use wasserbed_ot::{Batch, Request, Shape, Transport, transport};

/// A device for one test, so that tests compile their shaders side by side.
pub fn gpu() -> Gpu {
    Gpu::open().unwrap()
}

/// Parameter 3 times the squared error.
pub const SQUARED_ERROR: &str = "fn loss(pair: u32) -> vec2f {
    let error = pair_distance(pair) - pair_target(pair);
    return parameter(3u) * vec2f(error * error, 2.0 * error);
}";

pub fn shape(left: usize, right: usize, dim: usize) -> Shape {
    Shape { left, right, dim }
}

/// Numbers from `-size` to `size`.
pub fn numbers(seed: u64, count: usize, size: f32) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count)
        .map(|_| random.random_range(-size..size))
        .collect()
}

/// Checks both `f32` back ends against the `f64` solver, pair by pair, and returns the true results
/// and how many pairs the GPU left to the CPU.
pub fn compare(
    gpu: &Gpu,
    name: &str,
    batch: Batch<f32>,
    request: &Request,
) -> (Transport<f64>, usize) {
    let widen = |values: &[f32]| values.iter().copied().map(f64::from).collect::<Vec<_>>();
    let (a, b) = (batch.a.map(widen), batch.b.map(widen));
    let wide = Batch {
        shape: batch.shape,
        x: &widen(batch.x),
        y: &widen(batch.y),
        a: a.as_deref(),
        b: b.as_deref(),
    };
    let truth = transport(wide, request).unwrap();
    let pairs = truth.distance.len();
    let solved = gpu.transport(batch, request).unwrap();
    for (device, found) in [
        ("cpu", transport(batch, request).unwrap()),
        ("gpu", solved.transport),
    ] {
        assert_eq!(found.converged, vec![true; pairs], "{name} on the {device}");
        for (part, found, truth, tolerance) in [
            (
                "distance",
                Some(&found.distance),
                Some(&truth.distance),
                1e-3,
            ),
            ("plan", found.plan.as_ref(), truth.plan.as_ref(), 1e-2),
            ("grad_x", found.grad_x.as_ref(), truth.grad_x.as_ref(), 2e-2),
            ("grad_y", found.grad_y.as_ref(), truth.grad_y.as_ref(), 2e-2),
        ] {
            assert_eq!(found.map(Vec::len), truth.map(Vec::len), "{name}: {part}");
            let Some((found, truth)) = found.zip(truth) else {
                continue;
            };
            let len = truth.len() / pairs;
            for (pair, (found, truth)) in found.chunks(len).zip(truth.chunks(len)).enumerate() {
                let error = relative_error(found, truth);
                assert!(
                    error <= tolerance,
                    "{name} on the {device}: {part} of pair {pair} is off by {error}"
                );
            }
        }
    }
    (truth, solved.finished_on_cpu)
}

fn relative_error(found: &[f32], truth: &[f64]) -> f64 {
    let gaps = found
        .iter()
        .zip(truth)
        .map(|(&found, truth)| (f64::from(found) - truth).powi(2));
    let size: f64 = truth.iter().map(|value| value * value).sum();
    (gaps.sum::<f64>() / size.max(1e-300)).sqrt()
}
