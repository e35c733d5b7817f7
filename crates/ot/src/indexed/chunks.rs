//! The loop over pairs: a chunk a thread, in SIMD lanes where `f32` is enough.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Indexed;
use crate::job::{Job, Results};
use crate::{Batch, Gradient, Pairs, Real, Request, Shape, Solver, fast, parallel, reference};

/// The cost entries that a thread takes at a time on the fast path: about 0.2 ms of work, which
/// is several times what starting a thread costs.
const CHUNK_ENTRIES: usize = 1 << 16;

/// Each pair of a chunk's row in each table.
type Rows = [Vec<u32>; 4];

impl<'a, T: Real> Indexed<'a, T> {
    /// Whether the pairs go side by side in SIMD lanes.
    fn is_fast(&self, request: &Request) -> bool {
        // The lanes find the masses' gradients in the course of the implicit one.
        let is_implicit = matches!(
            request.gradient,
            Some(Gradient::Implicit | Gradient::Unrolled)
        );
        let has_mass_gradient = is_implicit && self.tables.is_weighted();
        self.tables.is_fast(request) && (has_mass_gradient || !request.mass_gradient)
    }

    /// How many pairs a thread takes at a time.
    pub(super) fn chunk(&self, request: &Request) -> usize {
        let lanes = if self.is_fast(request) {
            fast::MOST_LANES
        } else {
            1
        };
        (self.tables.pairs_worth(CHUNK_ENTRIES, request)).next_multiple_of(lanes)
    }

    pub(super) fn solve_in_chunks(&self, request: &Request, mut results: Results<T>) {
        let (shape, count, chunk) = (
            self.tables.shape,
            results.distance.len(),
            self.chunk(request),
        );
        let chunks = (0..count).step_by(chunk).map(|first| {
            let pairs = first..count.min(first + chunk);
            (results.split_off(pairs.len(), shape), pairs)
        });
        let start = || {
            let solver = || Solver::new(request.settings, shape).expect("both were checked");
            (self.is_fast(request).then(solver), Rows::default())
        };
        parallel::for_each(
            chunks,
            request.threads,
            start,
            |(solver, rows), (mut results, pairs)| {
                self.list_rows(pairs, rows);
                if let Some(solver) = solver {
                    return self.solve_fast(solver, rows, request, results);
                }
                for pair in 0..results.distance.len() {
                    let solution = reference::solve_as_requested(self.pair(rows, pair), request);
                    results.split_off(1, shape).write(solution);
                }
            },
        );
    }

    fn pair(&self, rows: &Rows, pair: usize) -> Batch<'a, T> {
        let (Batch { shape, x, y, a, b }, widths) = (self.tables, self.widths());
        let row = |table: &'a [T], at: usize| {
            &table[rows[at][pair] as usize * widths[at]..][..widths[at]]
        };
        Batch {
            shape,
            x: row(x, 0),
            y: row(y, 1),
            a: a.map(|a| row(a, 2)),
            b: b.map(|b| row(b, 3)),
        }
    }

    /// `T` is `f32` here.
    fn solve_fast(&self, solver: &mut Solver, rows: &Rows, request: &Request, results: Results<T>) {
        let Batch { shape, x, y, a, b } = self.tables;
        let job = Job {
            settings: request.settings,
            rule: request.gradient,
            pairs: Pairs {
                x: cast_slice(x),
                y: cast_slice(y),
                left: &rows[0],
                right: &rows[1],
            },
            masses: [(a, &rows[2][..]), (b, &rows[3])]
                .map(|(table, rows)| table.map(|table| (cast_slice(table), rows))),
        };
        let mut results = Results {
            distance: cast_slice_mut(results.distance),
            outcome: results.outcome,
            grad_x: cast_slice_mut(results.grad_x),
            grad_y: cast_slice_mut(results.grad_y),
            grad_a: cast_slice_mut(results.grad_a),
            grad_b: cast_slice_mut(results.grad_b),
            plan: cast_slice_mut(results.plan),
        };
        solver.solve(&job, results.reborrow());
        if job.is_weighted() {
            for pair in 0..results.distance.len() {
                clear_massless(&self.pair(rows, pair), results.split_off(1, shape));
            }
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
