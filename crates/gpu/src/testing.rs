//! What the unit tests share.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_ot::{Gradient, Request, Shape};

use crate::kernel::Problem;
use crate::{Gpu, LossShader};

/// The squared error from the first target of a group.
pub const LOSS: LossShader = LossShader::new(
    "fn loss(pair: u32) -> vec2f {
        let error = pair_distance(pair) - pair_target(pair / GROUP * GROUP);
        return vec2f(error * error, 2.0 * error);
    }",
    5,
    [0.0; 4],
);

pub fn gpu() -> Gpu {
    Gpu::open().unwrap()
}

pub fn numbers(seed: u64, count: usize) -> Vec<f32> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

/// Gradients and plans, for clouds of this many points.
pub fn problem(points: usize, dim: usize) -> Problem {
    let (left, right, mut request) = (points, points, Request::default());
    request.settings.reg = 0.1;
    (request.gradient, request.plan) = (Some(Gradient::Implicit), true);
    Problem {
        request,
        shape: Shape { left, right, dim },
        weighted: false,
    }
}
