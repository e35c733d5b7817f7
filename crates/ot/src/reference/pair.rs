//! One pair, from its clouds or its cost matrix to the results in the order given.

use super::cost;
use super::coupling::{Coupling, Entries, Kind, MassGradients};
use super::matrix::add_scaled;
use super::measure::Measure;
use super::simd::dot;
use crate::check::first_failure;
use crate::{Gradient, Ground, Real, Request, Settings};

/// What the solver found. What was not asked for is empty, and every number is NaN if a cost is not
/// finite.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    /// `<C, P>^(1/p)`, or the divergence.
    pub distance: f64,
    /// Whether the plan's marginals are the weights, to the tolerance.
    pub converged: bool,
    /// `P`, `[m, n]`, of total mass 1.
    pub plan: Vec<f64>,
    /// The gradient with respect to `x`, `[m, dim]`.
    pub grad_x: Vec<f64>,
    /// The gradient with respect to `y`, `[n, dim]`.
    pub grad_y: Vec<f64>,
    /// The gradient with respect to a cost matrix that was given in their place, `[m, n]`.
    pub grad_cost: Vec<f64>,
    /// The gradient with respect to `a`, `[m]`.
    pub grad_a: Vec<f64>,
    /// The gradient with respect to `b`, `[n]`.
    pub grad_b: Vec<f64>,
}

impl Solution {
    fn undefined([m, n]: [usize; 2], dim: usize, request: &Request) -> Self {
        let nans = |is_wanted: bool, len: usize| vec![f64::NAN; usize::from(is_wanted) * len];
        let by_points = request.gradient.is_some();
        Self {
            distance: f64::NAN,
            converged: false,
            plan: nans(request.plan, m * n),
            grad_x: nans(by_points, m * dim),
            grad_y: nans(by_points, n * dim),
            grad_cost: nans(by_points && dim == 0, m * n),
            grad_a: nans(request.mass_gradient, m),
            grad_b: nans(request.mass_gradient, n),
        }
    }
}

/// What kind of matrix two clouds have. `is_same` says whether they are one cloud.
pub(crate) fn kind(request: &Request, is_same: impl FnOnce() -> bool) -> Kind {
    let Settings { p, reg, .. } = request.settings;
    match reg == 0.0 {
        true if p == 1.0 && request.is_bare() => Kind::Metric,
        false if is_same() => Kind::Symmetric,
        _ => Kind::General,
    }
}

pub(crate) fn solve_clouds<T: Real>(
    clouds: [Measure<T>; 2],
    request: &Request,
    is_rough: bool,
) -> Solution {
    let [x, y] = &clouds;
    (solve_measures(&clouds, request, is_rough))
        .unwrap_or_else(|| Solution::undefined([x.given, y.given], x.dim, request))
}

fn solve_measures<T: Real>(
    measures: &[Measure<T>; 2],
    request: &Request,
    is_rough: bool,
) -> Option<Solution> {
    let mut settings = request.settings;
    settings.iterations = settings.iterations.filter(|_| !request.debias);
    let (dim, points) = (measures[0].dim, measures.each_ref().map(Measure::points));
    // A straight distance shows a point that is not finite, which spares a pass over the points.
    let is_plain = settings.ground == Ground::Euclidean && !settings.bounded;
    let is_usable = |points: &Vec<_>| (is_plain && !points.is_empty()) || cost::is_usable(points);
    if !points.iter().all(is_usable) {
        return None;
    }
    // The result is a sum of terms, each a plan between two of the clouds.
    let couple = |sides: [usize; 2]| {
        let (clouds, [x, y]) = (
            sides.map(|at| &points[at][..]),
            sides.map(|at| &measures[at]),
        );
        // A plan is more sensitive to its costs than their total is.
        let costs = cost::costs(&settings, clouds, is_rough && request.is_bare());
        let kind = kind(request, || x.is_same(y));
        let coupling = Coupling::new(&settings, costs, [&x.masses, &y.masses], kind, is_rough)?;
        Some((sides, coupling))
    };
    let across = couple([0, 1])?;
    let mut solution = Solution::default();
    if request.plan {
        solution.plan = scatter(&across.1.plan(), measures);
    }
    let terms = if request.debias && settings.reg == 0.0 {
        // Each cloud is 0 from itself, whatever its masses.
        solution.distance = across.1.total_cost();
        vec![(across, 1.0)]
    } else if request.debias {
        let terms = vec![
            (across, 1.0),
            (couple([0, 0])?, -0.5),
            (couple([1, 1])?, -0.5),
        ];
        let value = |at: usize| terms[at].0.1.objective();
        solution.distance = value(0) - (value(1) + value(2)) / 2.0;
        terms
    } else {
        let total = across.1.total_cost();
        solution.distance = cost::root(total, settings.p);
        let outer = solution.distance / (settings.p * total);
        vec![(across, if total > 0.0 { outer } else { 0.0 })]
    };
    solution.converged = terms.iter().all(|((_, coupling), _)| coupling.converged());

    let by_points = request.gradient.is_some();
    if !by_points && !request.mass_gradient {
        return Some(solution);
    }
    // The plan minimises OT, so it is the derivative of OT by the cost.
    let rule = match request.debias {
        true => Gradient::Plan,
        false => request.gradient.unwrap_or(Gradient::Unrolled),
    };
    let zeros = |is_wanted: bool, len: usize| vec![0.0; usize::from(is_wanted) * len];
    let mut point_sums = [0, 1].map(|at| zeros(by_points, points[at].len() * dim));
    let mut mass_sums = [0, 1].map(|at| zeros(request.mass_gradient, measures[at].given));
    for ((sides, coupling), weight) in &terms {
        let (by_cost, by_mass) = coupling.gradients(rule, request.mass_gradient);
        if by_points {
            let clouds = sides.map(|at| &points[at][..]);
            let found = cost::backprop(&settings, clouds, &by_cost, *weight);
            for (&at, found) in sides.iter().zip(found) {
                add_scaled(&mut point_sums[at], 1.0, &found);
            }
        }
        let Some(by_mass) = by_mass else { continue };
        for (side, &at) in sides.iter().enumerate() {
            let costs = |place: usize| {
                let point = [measures[at].point(place)];
                cost::costs(&settings, [&point, &points[sides[1 - side]]], false)
            };
            let found = by_masses(&by_mass, side, &measures[at], costs);
            add_scaled(&mut mass_sums[at], *weight, &found);
        }
    }
    if by_points {
        [solution.grad_x, solution.grad_y] =
            [0, 1].map(|at| measures[at].scatter(&point_sums[at], dim));
    }
    [solution.grad_a, solution.grad_b] = mass_sums;
    Some(solution)
}

/// `<C, P>` for a `cost` of `[m, n]`, whose entries may be negative.
pub(crate) fn solve_matrix<T: Real>(
    cost: &[T],
    [m, n]: [usize; 2],
    [a, b]: [Option<&[f64]>; 2],
    request: &Request,
    is_rough: bool,
) -> Solution {
    let measures = [Measure::<T>::new(&[], m, a), Measure::new(&[], n, b)];
    let [x, y] = &measures;
    let mut entries: Vec<f64> = Vec::with_capacity(x.places.len() * y.places.len());
    for row in x.places.iter().map(|i| &cost[i * n..][..n]) {
        match y.places.len() == n {
            true => entries.extend(row.iter().map(|&entry| entry.into())),
            false => entries.extend(y.places.iter().map(|&j| row[j].into())),
        }
    }
    // A plan has a mass of 1, so a constant in every entry adds to its cost and does not change it.
    let mut least = 0.0;
    if first_failure(&entries, f64::is_sign_positive).is_some() {
        least = entries.iter().copied().fold(0.0, f64::min);
        entries.iter_mut().for_each(|entry| *entry -= least);
    }
    // What is left after such a constant may be far above the result.
    let (masses, is_rough) = ([&x.masses[..], &y.masses], is_rough && least == 0.0);
    let Some(coupling) = Coupling::new(&request.settings, entries, masses, Kind::General, is_rough)
    else {
        return Solution::undefined([m, n], 0, request);
    };
    let mut solution = Solution {
        distance: coupling.total_cost() + least,
        converged: coupling.converged(),
        ..Solution::default()
    };
    if request.plan {
        solution.plan = scatter(&coupling.plan(), &measures);
    }
    if request.gradient.is_none() && !request.mass_gradient {
        return solution;
    }
    let rule = request.gradient.unwrap_or(Gradient::Unrolled);
    let (by_cost, by_mass) = coupling.gradients(rule, request.mass_gradient);
    if request.gradient.is_some() {
        solution.grad_cost = scatter(&by_cost, &measures);
    }
    if let Some(gradients) = by_mass {
        let entry = |i: usize, j: usize| cost[i * n + j].into() - least;
        let row = |i: usize| y.places.iter().map(|&j| entry(i, j)).collect();
        let column = |j: usize| x.places.iter().map(|&i| entry(i, j)).collect();
        solution.grad_a = by_masses(&gradients, 0, x, row);
        solution.grad_b = by_masses(&gradients, 1, y, column);
    }
    solution
}

/// A matrix over the points as given.
fn scatter<T>(entries: &Entries, [x, y]: &[Measure<T>; 2]) -> Vec<f64> {
    let mut matrix = vec![0.0; x.given * y.given];
    entries.for_each(|i, j, value| matrix[x.places[i] * y.given + y.places[j]] = value);
    matrix
}

/// One side's gradient over its points as given, less its mean: that is the gradient through
/// `a / sum(a)`. `costs` gives a massless point's costs to the other side.
fn by_masses<T: Real>(
    gradients: &MassGradients,
    side: usize,
    measure: &Measure<T>,
    costs: impl Fn(usize) -> Vec<f64>,
) -> Vec<f64> {
    let mut all = measure.scatter(gradients.of_side(side), 1);
    for place in measure.massless() {
        all[place] = gradients.of_massless(side, &costs(place));
    }
    let mean = dot(gradients.of_side(side), &measure.masses);
    all.iter()
        .map(|entry| (entry - mean) / measure.total)
        .collect()
}
