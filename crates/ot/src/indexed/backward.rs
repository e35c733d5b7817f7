//! The gradient of a weighted sum of distances, by each row of each table.
//!
//! A row adds up its pairs in their order, in `f64`, so no sum depends on the threads.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Indexed, Solved, check_rows};
use crate::real::narrowed;
use crate::{Error, Real, Request, parallel, stop};

/// The gradients that each thread holds between two sums.
const ROUND_BYTES: usize = 2 << 20;
/// The terms that are worth a thread: about 0.2 ms of work.
const THREAD_TERMS: usize = 1 << 20;

/// The results of [`Indexed::backward`].
#[derive(Clone, Debug)]
pub struct Summed<T> {
    /// The gradients by `x`, `y`, `a` and `b`, each of its table's size; empty if not requested.
    pub gradients: [Vec<T>; 4],
    /// As [`Solved::unconverged`].
    pub unconverged: usize,
}

impl<T: Real> Indexed<'_, T> {
    /// The gradients of `sum(weights[pair] * distance[pair])`, by the request's rule or else the
    /// implicit one.
    ///
    /// A pair of weight 0 is not solved. Memory grows with the tables and the threads, not with the
    /// pairs.
    pub fn backward(&self, request: &Request, weights: &[T]) -> Result<Summed<T>, Error> {
        let mut request = *request;
        request.gradient.get_or_insert_default();
        request.plan = false;
        check_weights(weights, self.count_pairs(&request)?)?;
        let (widths, heights) = (self.gradient_widths(&request), self.heights());
        let mut sums: [_; 4] = std::array::from_fn(|at| vec![0.0; heights[at] * widths[at]]);
        let mut solved = Solved::default();
        let (round, mut rows, mut unconverged) = (self.round(&request), Default::default(), 0);
        let mut wanted = (0..weights.len()).filter(|&pair| weights[pair].into() != 0.0);
        loop {
            let pairs: Vec<usize> = wanted.by_ref().take(round).collect();
            if pairs.is_empty() || stop::requested() {
                break;
            }
            self.list_rows(pairs.iter().copied(), &mut rows);
            let part = Indexed {
                tables: self.tables,
                rows: rows.each_ref().map(|rows| Some(&rows[..])),
            };
            part.solve_into(&request, pairs.len(), &mut solved);
            self.check_distances(&request, &solved.distance, |at| pairs[at])?;
            unconverged += solved.unconverged();
            let weights: Vec<T> = pairs.iter().map(|&pair| weights[pair]).collect();
            for ((sums, terms), rows) in sums.iter_mut().zip(&solved.gradients).zip(&rows) {
                add_rows(sums, terms, rows, &weights, request.threads);
            }
        }
        Ok(Summed {
            gradients: sums.map(|sums| narrowed(&sums)),
            unconverged,
        })
    }

    /// How many pairs are solved between two sums.
    fn round(&self, request: &Request) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let bytes = size_of::<T>() * self.gradient_widths(request).iter().sum::<usize>();
        (ROUND_BYTES / bytes + 1).next_multiple_of(self.chunk(request))
            * request.threads.unwrap_or(cores).min(cores)
    }
}

/// The sums of [`Indexed::backward`] for one table of `height` rows, from the gradients that
/// [`Indexed::solve`] gave: row `rows[pair]` gets `weights[pair] * terms[pair]`, unless that weight
/// is 0. With no pairs it is empty.
pub fn sum_rows<T: Real>(
    terms: &[T],
    rows: &[u32],
    weights: &[T],
    height: usize,
    threads: Option<usize>,
) -> Result<Vec<T>, Error> {
    let count = check_rows("the table", rows, height)?;
    check_weights(weights, count)?;
    if !terms.len().is_multiple_of(count) {
        let problem = format!(
            "must hold a row for each of {count} pairs, not {}",
            terms.len()
        );
        return Err(Error::new("terms", problem));
    }
    let mut sums = vec![0.0; terms.len() / count.max(1) * height];
    add_rows(&mut sums, terms, rows, weights, threads);
    Ok(narrowed(&sums))
}

fn check_weights<T>(weights: &[T], pairs: usize) -> Result<(), Error> {
    if weights.len() == pairs {
        return Ok(());
    }
    let problem = format!(
        "must have one for each of {pairs} pairs, not {}",
        weights.len()
    );
    Err(Error::new("weights", problem))
}

/// Each thread takes a range of rows, and passes over all pairs.
fn add_rows<T: Real>(
    sums: &mut [f64],
    terms: &[T],
    rows: &[u32],
    weights: &[T],
    threads: Option<usize>,
) {
    if terms.is_empty() {
        return;
    }
    let width = terms.len() / rows.len();
    let ranges = (terms
        .len()
        .div_ceil(THREAD_TERMS)
        .min(threads.unwrap_or(width)))
    .clamp(1, width);
    let each = (sums.len() / width).div_ceil(ranges);
    let tasks = sums.chunks_mut(each * width).enumerate();
    parallel::for_each(tasks, threads, Level::new, |level, (range, sums)| {
        let own = range * each..(range + 1) * each;
        dispatch!(*level, _ => add_range(sums, own, terms.chunks_exact(width), rows, weights));
    });
}

#[inline(always)]
fn add_range<'a, T: Real>(
    sums: &mut [f64],
    own: Range<usize>,
    terms: impl Iterator<Item = &'a [T]>,
    rows: &[u32],
    weights: &[T],
) {
    for ((terms, &row), &weight) in terms.zip(rows).zip(weights) {
        let (row, weight): (_, f64) = (row as usize, weight.into());
        if weight != 0.0 && own.contains(&row) {
            let sums = &mut sums[(row - own.start) * terms.len()..];
            for (sum, &term) in sums.iter_mut().zip(terms) {
                *sum += weight * term.into();
            }
        }
    }
}
