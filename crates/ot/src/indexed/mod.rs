//! Pairs that name their clouds by row, so that a cloud is stored once however many pairs have it.

mod backward;
mod chunks;

pub use backward::{Summed, sum_rows};

use crate::check::check_masses;
use crate::job::{Outcome, Results};
use crate::{Batch, Error, Real, Request, Shape};

/// The tables' names, in the order of every array of four here.
const TABLES: [&str; 4] = ["x", "y", "a", "b"];

/// Tables of clouds and masses, and each pair's row in them.
///
/// ```
/// use wasserbed_ot::{Batch, Indexed, Request, Shape};
///
/// // Both clouds of x against both of y.
/// let tables = Batch::new(Shape { left: 1, right: 1, dim: 1 }, &[0.0, 1.0], &[3.0, 7.0]);
/// let pairs = Indexed { tables, rows: [Some(&[0, 0, 1, 1]), Some(&[0, 1, 0, 1]), None, None] };
/// assert_eq!(pairs.solve(&Request::default())?.distance, [3.0, 7.0, 2.0, 6.0]);
///
/// let summed = pairs.backward(&Request::default(), &[1.0, 0.0, 2.0, 4.0])?;
/// assert_eq!(summed.gradients[..2], [[-1.0, -6.0], [3.0, 4.0]]);
/// # Ok::<(), wasserbed_ot::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Indexed<'a, T> {
    /// The clouds and masses. A table may have any number of rows.
    pub tables: Batch<'a, T>,
    /// Each pair's row in `x`, `y`, `a` and `b`. A table without a list has a row for each pair, or
    /// one that all share.
    pub rows: [Option<&'a [u32]>; 4],
}

/// Each pair's results. What was not requested is empty.
#[derive(Clone, Debug, Default)]
pub struct Solved<T> {
    /// `W`, or the divergence, `[pairs]`.
    pub distance: Vec<T>,
    /// Whether each pair met the tolerance, `[pairs]`.
    pub converged: Vec<bool>,
    /// The gradients by `x`, `y`, `a` and `b`, each `[pairs, a row of that table]`.
    pub gradients: [Vec<T>; 4],
    /// The plans, `[pairs, left, right]`.
    pub plan: Vec<T>,
}

impl<T: Real> Solved<T> {
    /// How many pairs have a finite distance, but missed the tolerance.
    pub fn unconverged(&self) -> usize {
        let pairs = self.distance.iter().zip(&self.converged);
        (pairs.filter(|&(&distance, &met)| !met && distance.into().is_finite())).count()
    }
}

impl<'a, T> From<Batch<'a, T>> for Indexed<'a, T> {
    fn from(tables: Batch<'a, T>) -> Self {
        let rows = [None; 4];
        Self { tables, rows }
    }
}

impl<'a, T: Real> Indexed<'a, T> {
    /// Solves every pair. The results do not depend on the number of threads.
    pub fn solve(&self, request: &Request) -> Result<Solved<T>, Error> {
        let mut solved = Solved::default();
        self.solve_into(request, self.count_pairs(request)?, &mut solved);
        self.check_distances(request, &solved.distance, |pair| pair)?;
        Ok(solved)
    }

    /// Overwrites `solved` with the results of all `count` pairs.
    fn solve_into(&self, request: &Request, count: usize, solved: &mut Solved<T>) {
        // Unlike `resize`, `vec!` leaves the touching of new pages to the threads.
        let fit = |values: &mut Vec<T>, width: usize| match count * width {
            len if len <= values.len() => values.truncate(len),
            len => *values = vec![T::default(); len],
        };
        let Shape { left, right, .. } = self.tables.shape;
        fit(&mut solved.distance, 1);
        fit(&mut solved.plan, usize::from(request.plan) * left * right);
        for (gradients, width) in solved
            .gradients
            .iter_mut()
            .zip(self.gradient_widths(request))
        {
            fit(gradients, width);
        }
        let mut outcomes = vec![Outcome::Unsolved; count];
        let [grad_x, grad_y, grad_a, grad_b] = &mut solved.gradients;
        let results = Results {
            distance: &mut solved.distance,
            outcome: &mut outcomes,
            grad_x,
            grad_y,
            grad_a,
            grad_b,
            plan: &mut solved.plan,
        };
        self.solve_in_chunks(request, results);
        solved.converged = (outcomes.into_iter().map(|it| it == Outcome::Converged)).collect();
    }

    /// The numbers in a row of each table.
    fn widths(&self) -> [usize; 4] {
        let Shape { left, right, dim } = self.tables.shape;
        [left * dim, right * dim, left, right]
    }

    /// The same, or 0 where no gradient is requested.
    fn gradient_widths(&self, request: &Request) -> [usize; 4] {
        let (widths, is_wanted) = (
            self.widths(),
            [request.gradient.is_some(), request.mass_gradient],
        );
        std::array::from_fn(|at| usize::from(is_wanted[at / 2]) * widths[at])
    }

    fn values(&self) -> [Option<&'a [T]>; 4] {
        let Batch { x, y, a, b, .. } = self.tables;
        [Some(x), Some(y), a, b]
    }

    /// The rows of each table. Absent masses count as one row.
    fn heights(&self) -> [usize; 4] {
        let (values, widths) = (self.values(), self.widths());
        std::array::from_fn(|at| values[at].map_or(1, |values| values.len() / widths[at]))
    }

    /// Fills `rows` with the rows of some pairs in each table.
    fn list_rows(&self, pairs: impl Iterator<Item = usize> + Clone, rows: &mut [Vec<u32>; 4]) {
        for ((rows, given), height) in rows.iter_mut().zip(self.rows).zip(self.heights()) {
            rows.clear();
            match given {
                _ if height == 1 => rows.extend(pairs.clone().map(|_| 0)),
                Some(given) => rows.extend(pairs.clone().map(|pair| given[pair])),
                None => rows.extend(pairs.clone().map(|pair| pair as u32)),
            }
        }
    }

    /// Checks the request, the tables and the rows, and returns the number of pairs. Unless a mass
    /// is 0 it makes no pass over the points: one that is not finite shows in its distance.
    pub fn count_pairs(&self, request: &Request) -> Result<usize, Error> {
        request.validate()?;
        self.tables.shape.validate()?;
        let (values, widths, heights) = (self.values(), self.widths(), self.heights());
        let mut counted = None;
        for (at, table) in TABLES.into_iter().enumerate() {
            let (numbers, width) = (values[at].map_or(0, <[T]>::len), widths[at]);
            if numbers % width != 0 {
                let problem =
                    format!("must hold {width} numbers for each cloud, but has {numbers}");
                return Err(Error::new(table, problem));
            }
            let pairs = match self.rows[at] {
                Some(rows) => check_rows(table, rows, heights[at])?,
                None if heights[at] == 1 => continue,
                None if u32::try_from(heights[at]).is_ok() => heights[at],
                None => return Err(Error::new(table, "must have fewer than 2^32 clouds")),
            };
            let (first, count) = *counted.get_or_insert((table, pairs));
            if pairs != count {
                let problem =
                    format!("must have one cloud or as many as {first} ({count}), not {pairs}");
                return Err(Error::new(table, problem));
            }
        }
        for at in [2, 3] {
            for (cloud, row) in values[at]
                .unwrap_or_default()
                .chunks(widths[at])
                .enumerate()
            {
                check_masses(TABLES[at], cloud, row, widths[at])?;
            }
        }
        let mut masses = values[2..].iter().flatten().copied().flatten();
        if !request.propagate_nan && masses.any(|&mass| mass.into() == 0.0) {
            self.tables.check_points()?;
        }
        Ok(counted.map_or(1, |(_, count)| count))
    }

    /// A point that is not finite always shows in its distance, which spares a pass over the input.
    fn check_distances(
        &self,
        request: &Request,
        distances: &[T],
        pair: impl Fn(usize) -> usize,
    ) -> Result<(), Error> {
        let failed = distances.iter().position(|&w| !w.into().is_finite());
        let Some(pair) = failed.filter(|_| !request.propagate_nan).map(pair) else {
            return Ok(());
        };
        self.tables.check_points()?;
        Err(Error::overflow(pair))
    }
}

/// Checks that every row is in its table, and counts them.
fn check_rows(table: &'static str, rows: &[u32], height: usize) -> Result<usize, Error> {
    match rows.iter().copied().max() {
        Some(row) if row as usize >= height => Err(Error::new(
            table,
            format!("has {height} rows, so a pair cannot have row {row}"),
        )),
        _ => Ok(rows.len()),
    }
}
