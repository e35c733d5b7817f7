use crate::job::{Job, Outcome, Results};
use crate::{Batch, Error, Pairs, Real, Request, Shape, Solver, fast, parallel, reference};

/// The cost entries that a thread takes at a time on the fast path: about 0.2 ms of work, which
/// is several times what starting a thread costs.
const CHUNK_ENTRIES: usize = 1 << 16;

/// The results of [`transport`]. What was not requested is `None`.
#[derive(Clone, Debug, Default)]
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

impl<T: Real> Transport<T> {
    /// Room for what `request` asks of `pairs` pairs: zeros, each marked as converged.
    pub fn zeros(pairs: usize, shape: Shape, request: &Request) -> Self {
        let (x_len, y_len) = shape.numbers();
        let zeros = |len: usize| vec![T::default(); pairs * len];
        Self {
            distance: zeros(1),
            converged: vec![true; pairs],
            grad_x: request.gradient.map(|_| zeros(x_len)),
            grad_y: request.gradient.map(|_| zeros(y_len)),
            plan: request.plan.then(|| zeros(shape.left * shape.right)),
        }
    }
}

/// Solves every pair of a batch.
///
/// Threads last for the call alone, and the results do not depend on their number.
pub fn transport<T: Real>(batch: Batch<T>, request: &Request) -> Result<Transport<T>, Error> {
    let count = batch.count_pairs(request)?;
    let mut found = Transport::<T>::zeros(count, batch.shape, request);
    let mut outcomes = vec![Outcome::Unsolved; count];
    let results = Results {
        distance: &mut found.distance,
        outcome: &mut outcomes,
        grad_x: found.grad_x.as_deref_mut().unwrap_or_default(),
        grad_y: found.grad_y.as_deref_mut().unwrap_or_default(),
        plan: found.plan.as_deref_mut().unwrap_or_default(),
    };
    solve_in_parallel(&batch, request, results);
    // A point that is not finite always shows in its distance, which spares a pass over the input.
    let failed = found.distance.iter().position(|&w| !w.into().is_finite());
    if let Some(pair) = failed.filter(|_| !request.propagate_nan) {
        batch.check_points()?;
        let problem = format!(
            "and y are too far apart: the cost of pair {pair} overflows; scale the points down or lower p"
        );
        return Err(Error::new("x", problem));
    }
    for (converged, outcome) in found.converged.iter_mut().zip(outcomes) {
        *converged = outcome == Outcome::Converged;
    }
    Ok(found)
}

fn solve_in_parallel<T: Real>(batch: &Batch<T>, request: &Request, mut results: Results<T>) {
    let (shape, count) = (batch.shape, results.distance.len());
    let fast = batch.is_fast(request);
    let lanes = if fast { fast::MOST_LANES } else { 1 };
    let chunk = (batch.pairs_worth(CHUNK_ENTRIES, request)).next_multiple_of(lanes);
    let chunks = (0..count).step_by(chunk).map(|first| {
        let pairs = first..count.min(first + chunk);
        (results.split_off(pairs.len(), shape), batch.part(pairs))
    });
    let solver = || fast.then(|| Solver::new(request.settings, shape).expect("both were checked"));
    parallel::for_each(
        chunks,
        request.threads,
        solver,
        |solver, (mut results, part)| {
            if let Some(solver) = solver {
                return solve_fast(solver, &part, request, results);
            }
            for pair in 0..results.distance.len() {
                let solution = reference::solve_pair(part.part(pair..pair + 1), request);
                results.split_off(1, shape).write(solution);
            }
        },
    );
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
        masses: [(batch.a, left), (batch.b, right)]
            .map(|(table, len)| table.map(|table| (cast_slice(table), &rows(table, len)[..]))),
    };
    let mut results = Results {
        distance: cast_slice_mut(results.distance),
        outcome: results.outcome,
        grad_x: cast_slice_mut(results.grad_x),
        grad_y: cast_slice_mut(results.grad_y),
        plan: cast_slice_mut(results.plan),
    };
    solver.solve(&job, results.reborrow());
    if batch.is_weighted() {
        for pair in 0..count {
            let place = results.split_off(1, batch.shape);
            clear_massless(&batch.part(pair..pair + 1), place);
        }
    }
}

/// The fast path raises a mass of 0 to about 1e-8. This zeroes such points' gradients and plan entries.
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
