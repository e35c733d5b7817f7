use std::sync::Mutex;

use crate::fast::{self, Job, Outcome, Results};
use crate::reference::{self, Problem};
use crate::solver::{widen, write};
use crate::{Error, Gradient, Pairs, Settings, Shape, Solver, check};

/// The cost entries that a thread takes at a time on the fast path: about 0.2 ms of work, which
/// is several times what starting a thread costs.
const CHUNK_ENTRIES: usize = 1 << 16;
/// How many times slower the precise path is, roughly.
const PRECISE_COST: usize = 128;

/// `f32`, which takes the fast path (1e-3 relative), or `f64`, which takes the precise one (1e-6).
pub trait Real: bytemuck::Pod + Default + Into<f64> + Send + Sync {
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
#[derive(Clone, Debug, Default)]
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
///
/// Threads last for the call alone, and the results do not depend on their number.
pub fn transport<T: Real>(batch: Batch<T>, request: &Request) -> Result<Transport<T>, Error> {
    let count = check::batch(&batch, request)?;
    let Shape { left, right, dim } = batch.shape;
    let zeros = |wanted: bool, len: usize| wanted.then(|| vec![T::default(); count * len]);
    let mut distance = vec![T::default(); count];
    let mut outcome = vec![Outcome::Unsolved; count];
    let mut grad_x = zeros(request.gradient.is_some(), left * dim);
    let mut grad_y = zeros(request.gradient.is_some(), right * dim);
    let mut plan = zeros(request.plan, left * right);
    let results = Results {
        distance: &mut distance,
        outcome: &mut outcome,
        grad_x: grad_x.as_deref_mut().unwrap_or_default(),
        grad_y: grad_y.as_deref_mut().unwrap_or_default(),
        plan: plan.as_deref_mut().unwrap_or_default(),
    };
    share_out(&batch, request, results);
    // A point that is not finite always shows in its distance, which spares a pass over the input.
    if let Some(pair) = distance
        .iter()
        .position(|&distance| !distance.into().is_finite())
    {
        check::points(&batch)?;
        let problem = format!(
            "and y are too far apart: the cost of pair {pair} overflows; scale the points down or lower p"
        );
        return Err(Error::new("x", problem));
    }
    let converged = outcome
        .iter()
        .map(|&outcome| outcome == Outcome::Converged)
        .collect();
    Ok(Transport {
        distance,
        converged,
        grad_x,
        grad_y,
        plan,
    })
}

/// Lets threads take chunks of pairs until none is left.
fn share_out<T: Real>(batch: &Batch<T>, request: &Request, results: Results<T>) {
    let (shape, settings) = (batch.shape, request.settings);
    // The divergence is a small difference of large costs; and only the reference drops points
    // without mass, which the fixed and exact methods would notice.
    let weighted = batch.a.is_some() || batch.b.is_some();
    let special = settings.iterations.is_some() || settings.reg == 0.0;
    let fast = size_of::<T>() == size_of::<f32>() && !request.debias && !(weighted && special);
    let entries = shape.left * shape.right * shape.dim.div_ceil(4) + 8;
    let chunk = if fast {
        (CHUNK_ENTRIES / entries)
            .max(1)
            .next_multiple_of(fast::MOST_LANES)
    } else {
        (CHUNK_ENTRIES / PRECISE_COST / entries).max(1)
    };
    let chunks = results.distance.len().div_ceil(chunk);
    let queue = Mutex::new((0, results));
    let next = || {
        let (first, rest) = &mut *queue.lock().ok()?;
        let len = chunk.min(rest.distance.len());
        *first += len;
        (len > 0).then(|| (*first - len, rest.split_off(len, shape)))
    };
    let work = || {
        let mut solver =
            fast.then(|| Solver::with_engine(settings, shape, fast::engine(&settings, shape)));
        while let Some((first, results)) = next() {
            let part = batch.part(first, results.distance.len());
            match &mut solver {
                Some(solver) => solve_fast(solver, &part, request, results),
                None => solve_precisely(&part, request, results),
            }
        }
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = match request.threads {
        Some(1) => 1,
        _ if chunks < 2 => 1,
        most => cores().min(most.unwrap_or(usize::MAX)).min(chunks),
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do the work.
            drop(std::thread::Builder::new().spawn_scoped(scope, work));
        }
        work();
    });
}

impl<T> Batch<'_, T> {
    /// The pairs `first..first + count`.
    fn part(&self, first: usize, count: usize) -> Self {
        fn rows<T>(all: &[T], len: usize, first: usize, count: usize) -> &[T] {
            if all.len() == len {
                all
            } else {
                &all[first * len..][..count * len]
            }
        }
        let Shape { left, right, dim } = self.shape;
        Self {
            shape: self.shape,
            x: rows(self.x, left * dim, first, count),
            y: rows(self.y, right * dim, first, count),
            a: self.a.map(|a| rows(a, left, first, count)),
            b: self.b.map(|b| rows(b, right, first, count)),
        }
    }
}

/// `T` is `f32` here.
fn solve_fast<T: Real>(
    solver: &mut Solver,
    batch: &Batch<T>,
    request: &Request,
    results: Results<T>,
) {
    use bytemuck::{cast_slice, cast_slice_mut};
    let (Shape { left, right, dim }, count) = (batch.shape, results.distance.len());
    let (own, shared): (Vec<u32>, _) = ((0..count as u32).collect(), vec![0; count]);
    let rows = |table: &[T], len: usize| if table.len() == len { &shared } else { &own };
    let job = Job {
        settings: request.settings,
        rule: request.gradient,
        pairs: Pairs {
            x: cast_slice(batch.x),
            y: cast_slice(batch.y),
            left: rows(batch.x, left * dim),
            right: rows(batch.y, right * dim),
        },
        a: batch.a.map(cast_slice),
        b: batch.b.map(cast_slice),
        a_rows: rows(batch.a.unwrap_or_default(), left),
        b_rows: rows(batch.b.unwrap_or_default(), right),
    };
    let mut results = Results {
        distance: cast_slice_mut(results.distance),
        outcome: results.outcome,
        grad_x: cast_slice_mut(results.grad_x),
        grad_y: cast_slice_mut(results.grad_y),
        plan: cast_slice_mut(results.plan),
    };
    solver.solve(&job, results.reborrow());
    if job.a.is_some() || job.b.is_some() {
        for pair in 0..count {
            clear_massless(&batch.part(pair, 1), results.split_off(1, batch.shape));
        }
    }
}

/// The fast path gives a point without mass a trace of it; this takes that out of one pair.
fn clear_massless<T: Real>(pair: &Batch<T>, place: Results) {
    let Shape { right, dim, .. } = pair.shape;
    let massless = |masses: Option<&[T]>, point: usize| {
        masses.is_some_and(|masses| masses[point].into() == 0.0)
    };
    for (gradient, masses) in [(place.grad_x, pair.a), (place.grad_y, pair.b)] {
        for (point, gradient) in gradient.chunks_mut(dim).enumerate() {
            if massless(masses, point) {
                gradient.fill(0.0);
            }
        }
    }
    for (i, row) in place.plan.chunks_mut(right).enumerate() {
        for (j, entry) in row.iter_mut().enumerate() {
            if massless(pair.a, i) || massless(pair.b, j) {
                *entry = 0.0;
            }
        }
    }
}

fn solve_precisely<T: Real>(batch: &Batch<T>, request: &Request, mut results: Results<T>) {
    let wide = |values: &[T]| widen(values, 0, values.len());
    for pair in 0..results.distance.len() {
        let pair = batch.part(pair, 1);
        let (x, y, a, b) = (
            wide(pair.x),
            wide(pair.y),
            pair.a.map(wide),
            pair.b.map(wide),
        );
        let problem = Problem {
            x: &x,
            y: &y,
            dim: batch.shape.dim,
            a: a.as_deref(),
            b: b.as_deref(),
        };
        let solution = if request.debias {
            reference::divergence(&request.settings, problem, request.gradient.is_some())
        } else {
            reference::solve(&request.settings, problem, request.gradient)
        };
        write(solution, results.split_off(1, batch.shape));
    }
}
