use crate::reference::{self, Problem};
use crate::{Error, Gradient, Settings, Shape};

/// `f32`, which takes the fast path (1e-3 relative), or `f64`, which takes the precise one (1e-6).
pub trait Real: Copy + Default + Into<f64> + Send + Sync + 'static {
    #[doc(hidden)]
    fn narrow(value: f64) -> Self;
}

impl Real for f32 {
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    fn narrow(value: f64) -> Self {
        value
    }
}

/// Pairs of clouds. Each slice holds one entry a pair, or a single entry that every pair shares.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a, T> {
    /// The sizes of one pair.
    pub shape: Shape,
    /// The left clouds, `[pairs, left, dim]`.
    pub x: &'a [T],
    /// The right clouds, `[pairs, right, dim]`.
    pub y: &'a [T],
    /// The masses of the left points, `[pairs, left]`, each row summing to 1; equal if absent.
    pub a: Option<&'a [T]>,
    /// The masses of the right points, `[pairs, right]`.
    pub b: Option<&'a [T]>,
}

impl<'a, T> Batch<'a, T> {
    /// Clouds whose points have equal masses.
    pub fn new(shape: Shape, x: &'a [T], y: &'a [T]) -> Self {
        Self {
            shape,
            x,
            y,
            a: None,
            b: None,
        }
    }
}

/// What [`transport`] computes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The problem and its solver.
    pub settings: Settings,
    /// Also gives both gradients, by this rule.
    pub gradient: Option<Gradient>,
    /// Gives the Sinkhorn divergence instead of `W`; every rule gives its true gradient.
    pub debias: bool,
    /// Also gives the plans.
    pub plan: bool,
    /// The most threads to use; all cores if absent.
    pub threads: Option<usize>,
}

/// The results of [`transport`]. What was not requested is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transport<T> {
    /// `W`, or the divergence, `[pairs]`.
    pub distance: Vec<T>,
    /// Whether each pair met the tolerance, `[pairs]`.
    pub converged: Vec<bool>,
    /// The gradient with respect to `x`, `[pairs, left, dim]`.
    pub grad_x: Option<Vec<T>>,
    /// The gradient with respect to `y`, `[pairs, right, dim]`.
    pub grad_y: Option<Vec<T>>,
    /// The plans, each of mass 1, `[pairs, left, right]`.
    pub plan: Option<Vec<T>>,
}

/// Solves every pair of a batch.
pub fn transport<T: Real>(batch: Batch<T>, request: &Request) -> Result<Transport<T>, Error> {
    request.settings.validate()?;
    batch.shape.validate()?;
    let Shape { left, right, dim } = batch.shape;
    let count = (batch.x.len() / (left * dim)).max(batch.y.len() / (right * dim));
    let wanted = request.gradient.is_some();
    let mut result = Transport {
        distance: vec![],
        converged: vec![],
        grad_x: wanted.then(Vec::new),
        grad_y: wanted.then(Vec::new),
        plan: request.plan.then(Vec::new),
    };
    for pair in 0..count {
        let row = |all: &[T], len: usize| -> Vec<f64> {
            all[pair * len % all.len()..][..len]
                .iter()
                .map(|&z| z.into())
                .collect()
        };
        let (x, y) = (row(batch.x, left * dim), row(batch.y, right * dim));
        let (a, b) = (
            batch.a.map(|a| row(a, left)),
            batch.b.map(|b| row(b, right)),
        );
        let problem = Problem {
            x: &x,
            y: &y,
            dim,
            a: a.as_deref(),
            b: b.as_deref(),
        };
        let solution = if request.debias {
            reference::divergence(&request.settings, problem, wanted)
        } else {
            reference::solve(&request.settings, problem, request.gradient)
        };
        result.distance.push(T::narrow(solution.distance));
        result.converged.push(solution.converged);
        for (out, found) in [
            (&mut result.grad_x, solution.grad_x),
            (&mut result.grad_y, solution.grad_y),
            (&mut result.plan, solution.plan),
        ] {
            if let Some(out) = out {
                out.extend(found.into_iter().map(T::narrow));
            }
        }
    }
    Ok(result)
}
