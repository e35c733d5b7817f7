use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wasserbed_ot::{Batch, Real, Request, Settings, Shape, Transport, transport};

/// The norm of the difference, over the norm of `expected`.
pub fn relative_error<T: Copy + Into<f64>>(found: &[T], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let gap: f64 = found
        .iter()
        .zip(expected)
        .map(|(&found, expected)| (found.into() - expected).powi(2))
        .sum();
    (gap / expected
        .iter()
        .map(|value| value * value)
        .sum::<f64>()
        .max(1e-300))
    .sqrt()
}

/// Two clouds of one dimension.
#[derive(Clone, Debug)]
pub struct Pair {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub dim: usize,
}

impl Pair {
    /// Coordinates within ±1 that `f32` holds exactly.
    pub fn random(seed: u64, left: usize, right: usize, dim: usize) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut cloud = |points: usize| {
            (0..points * dim)
                .map(|_| random.random_range(-1.0_f32..1.0).into())
                .collect()
        };
        Self {
            x: cloud(left),
            y: cloud(right),
            dim,
        }
    }

    pub fn shape(&self) -> Shape {
        Shape {
            left: self.x.len() / self.dim,
            right: self.y.len() / self.dim,
            dim: self.dim,
        }
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        let changed = |cloud: &[f64]| cloud.iter().map(|&z| change(z)).collect();
        Self {
            x: changed(&self.x),
            y: changed(&self.y),
            dim: self.dim,
        }
    }

    pub fn solve<T: Real>(&self, request: &Request) -> Transport<T> {
        let (x, y) = (narrow(&self.x), narrow(&self.y));
        transport(Batch::new(self.shape(), &x, &y), request).unwrap()
    }

    pub fn distance<T: Real>(&self, settings: Settings) -> f64 {
        self.solve::<T>(&Request {
            settings,
            ..Request::default()
        })
        .distance[0]
            .into()
    }
}

pub fn narrow<T: Real>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::narrow(value)).collect()
}

/// Both gradients, end to end.
pub fn gradients<T: Real>(result: Transport<T>) -> Vec<f64> {
    [result.grad_x.unwrap(), result.grad_y.unwrap()]
        .concat()
        .into_iter()
        .map(T::into)
        .collect()
}
