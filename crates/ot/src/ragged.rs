//! Pairs that each have their own sizes, given as clouds or as a cost matrix.

use crate::check::{check_masses, check_points, first_failure};
use crate::reference::coupling::COST_LIMIT;
use crate::reference::measure::Measure;
use crate::reference::{self, Solution};
use crate::{Error, Ground, Real, Request, Settings, Shape, parallel};

/// A cloud of any size.
#[derive(Clone, Copy, Debug)]
pub struct Cloud<'a, T> {
    /// `[points, dim]`.
    pub points: &'a [T],
    /// Coordinates of a point.
    pub dim: usize,
    /// One for each point, summing to 1; equal if absent. They are `f64` whatever the points are, since
    /// rounding them could send a little mass a long way.
    pub masses: Option<&'a [f64]>,
}

impl<'a, T: Real> Cloud<'a, T> {
    /// A cloud whose points have equal masses.
    pub fn new(points: &'a [T], dim: usize) -> Self {
        let masses = None;
        Self {
            points,
            dim,
            masses,
        }
    }

    /// Its number of points.
    pub fn size(&self) -> usize {
        self.points.len() / self.dim
    }

    /// Its number of points that have mass.
    pub(crate) fn support(&self) -> usize {
        let has_mass = |&&mass: &&f64| mass > 0.0;
        (self.masses).map_or(self.size(), |masses| masses.iter().filter(has_mass).count())
    }

    /// Checks cloud `number` of the arguments that are named for its points and its masses.
    pub(crate) fn check(
        &self,
        [points, masses]: [&'static str; 2],
        number: usize,
        dim: usize,
        request: &Request,
    ) -> Result<(), Error> {
        let refuse = |problem: String| Err(Error::new(points, problem));
        let numbers = self.points.len();
        if numbers == 0 || self.dim == 0 {
            return refuse(format!(
                "needs a point and a coordinate in each cloud, but cloud {number} is empty; leave it out"
            ));
        }
        if self.dim != dim {
            return refuse(format!(
                "must have {dim} coordinates a point, as the first cloud has, but cloud {number} has {}",
                self.dim
            ));
        }
        if !numbers.is_multiple_of(dim) {
            return refuse(format!(
                "must hold {dim} numbers for each point, but cloud {number} has {numbers}"
            ));
        }
        if !request.propagate_nan {
            check_points(points, number, self.points, [self.size(), dim])?;
        }
        (self.masses).map_or(Ok(()), |all| check_masses(masses, number, all, self.size()))
    }

    pub(crate) fn against(self, other: Self) -> Shape {
        let (left, right, dim) = (self.size(), other.size(), self.dim);
        Shape { left, right, dim }
    }

    pub(crate) fn measure(self) -> Measure<'a, T> {
        Measure::new(self.points, self.size(), self.masses)
    }
}

/// A problem that is given by its costs.
#[derive(Clone, Copy, Debug)]
pub struct CostMatrix<'a, T> {
    /// `C`, `[rows, columns]`. Entries may be negative.
    pub cost: &'a [T],
    /// Its number of columns.
    pub columns: usize,
    /// The masses of the rows, summing to 1; equal if absent.
    pub a: Option<&'a [f64]>,
    /// The masses of the columns.
    pub b: Option<&'a [f64]>,
}

impl<T: Real> CostMatrix<'_, T> {
    /// Its rows and columns.
    fn check(&self, number: usize) -> Result<[usize; 2], Error> {
        let (entries, right) = (self.cost.len(), self.columns);
        let problem = if entries == 0 || !entries.is_multiple_of(right) {
            format!(
                "needs whole rows, but matrix {number} has {entries} entries in {right} columns"
            )
        } else if entries > Shape::MOST_ENTRIES {
            let most = Shape::MOST_ENTRIES;
            format!("may have {most} entries, but matrix {number} has {entries}; use fewer points")
        } else {
            let sizes = [entries / right, right];
            for ((name, masses), size) in [("a", self.a), ("b", self.b)].into_iter().zip(sizes) {
                masses.map_or(Ok(()), |masses| check_masses(name, number, masses, size))?;
            }
            return Ok(sizes);
        };
        Err(Error::new("cost", problem))
    }

    fn check_entries(&self, number: usize) -> Result<(), Error> {
        let Some(at) = first_failure(self.cost, |entry| entry.abs() < COST_LIMIT / 2.0) else {
            return Ok(());
        };
        let (row, column, entry) = (at / self.columns, at % self.columns, self.cost[at].into());
        let problem = format!(
            "must be finite and below {:e}, but row {row}, column {column} of matrix {number} has \
             {entry:e}; give a move that is forbidden a large cost, such as 1e12",
            COST_LIMIT / 2.0
        );
        Err(Error::new("cost", problem))
    }
}

/// [`transport`](crate::transport) for pairs of clouds of any sizes.
pub fn transport_ragged<T: Real>(
    pairs: &[[Cloud<T>; 2]],
    request: &Request,
) -> Result<Vec<Solution>, Error> {
    request.validate()?;
    for (number, [x, y]) in pairs.iter().enumerate() {
        x.check(["x", "a"], number, pairs[0][0].dim, request)?;
        y.check(["y", "b"], number, x.dim, request)?;
        x.against(*y).validate()?;
    }
    let is_rough = reference::is_rough::<T>(request);
    let solve =
        |pair: &[Cloud<T>; 2]| reference::solve_clouds(pair.map(Cloud::measure), request, is_rough);
    let entries = |[x, y]: &[Cloud<T>; 2]| x.size() * y.size();
    let solved = solve_all(pairs, request, entries, solve);
    let failed = solved.iter().position(|found| !T::holds(found.distance));
    match failed.filter(|_| !request.propagate_nan) {
        Some(pair) => Err(Error::overflow(pair)),
        None => Ok(solved),
    }
}

/// Solves problems that are given by their costs. The distance is `<C, P>`, and a gradient is by
/// `C`. The settings that make costs from points must be left at their defaults.
///
/// ```
/// use wasserbed_ot::{CostMatrix, Request, transport_costs};
///
/// let problem = CostMatrix { cost: &[4.0, 1.0, 2.0, 6.0], columns: 2, a: None, b: None };
/// assert_eq!(transport_costs(&[problem], &Request::default())?[0].distance, 1.5);
/// # Ok::<(), wasserbed_ot::Error>(())
/// ```
pub fn transport_costs<T: Real>(
    problems: &[CostMatrix<T>],
    request: &Request,
) -> Result<Vec<Solution>, Error> {
    request.validate()?;
    let Settings { ground, p, .. } = request.settings;
    let applied = "is for points, and cannot be set with cost; apply it to the matrix yourself";
    for (argument, is_set, problem) in [
        ("p", p != 1.0, applied),
        ("ground", ground != Ground::default(), applied),
        ("bounded", request.settings.bounded, applied),
        (
            "debias",
            request.debias,
            "needs each cloud's costs against itself; give the points in place of cost",
        ),
    ] {
        if is_set {
            return Err(Error::new(argument, problem));
        }
    }
    let mut checked = Vec::with_capacity(problems.len());
    for (number, problem) in problems.iter().enumerate() {
        checked.push((problem, problem.check(number)?));
        let is_shared = number > 0 && std::ptr::eq(problem.cost, problems[0].cost);
        if !request.propagate_nan && !is_shared {
            problem.check_entries(number)?;
        }
    }
    let is_rough = reference::is_rough::<T>(request);
    let entries = |(problem, _): &(&CostMatrix<T>, _)| problem.cost.len();
    Ok(solve_all(&checked, request, entries, |&(it, sizes)| {
        reference::solve_matrix(it.cost, sizes, [it.a, it.b], request, is_rough)
    }))
}

fn solve_all<P: Sync>(
    problems: &[P],
    request: &Request,
    entries: impl Fn(&P) -> usize,
    solve: impl Fn(&P) -> Solution + Sync,
) -> Vec<Solution> {
    /// The entries that a thread takes at a time: about 0.2 ms of work.
    const CHUNK_ENTRIES: usize = 1 << 13;
    let mut solved = vec![Solution::default(); problems.len()];
    let all: usize = problems.iter().map(|problem| entries(problem) + 64).sum();
    let chunk = (CHUNK_ENTRIES * problems.len() / all.max(1)).max(1);
    let chunks = problems.chunks(chunk).zip(solved.chunks_mut(chunk));
    let work = |(): &mut (), (problems, solved): (&[P], &mut [Solution])| {
        for (problem, solved) in problems.iter().zip(solved) {
            *solved = solve(problem);
        }
    };
    parallel::for_each(chunks, request.threads, || (), work);
    solved
}
