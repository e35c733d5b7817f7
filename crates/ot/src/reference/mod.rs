//! The plain `f64` solver: one pair at a time, written to be read. It defines every result, and
//! takes over the pairs that `f32` cannot solve.
//!
//! These functions trust their input: [`Settings::validate`] and [`crate::transport`] check it.

mod entropic;
mod matrix;

use crate::bound::{bound, bound_derivative};
use crate::exact::Exact;
use crate::{Batch, Gradient, Real, Request, Settings};
use entropic::{Entropic, Precision};
use matrix::{Matrix, dot};

/// Two clouds.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    /// The left cloud, `[m, dim]`.
    pub x: &'a [f64],
    /// The right cloud, `[n, dim]`.
    pub y: &'a [f64],
    /// Coordinates of a point.
    pub dim: usize,
    /// The masses of the points of `x`, scaled to sum to 1; equal if absent.
    pub a: Option<&'a [f64]>,
    /// The masses of the points of `y`.
    pub b: Option<&'a [f64]>,
}

impl<'a> Problem<'a> {
    /// Two clouds whose points have equal masses.
    pub fn uniform(x: &'a [f64], y: &'a [f64], dim: usize) -> Self {
        Self {
            x,
            y,
            dim,
            a: None,
            b: None,
        }
    }
}

/// What the solver found. Every number is NaN if a cost is not finite.
#[derive(Clone, Debug)]
pub struct Solution {
    /// `<C, P>^(1/p)`, or the divergence.
    pub distance: f64,
    /// Whether the plan's marginals are the weights, to a total error of 1e-9.
    pub converged: bool,
    /// `P`, `[m, n]`, of total mass 1.
    pub plan: Vec<f64>,
    /// The gradient with respect to `x`, `[m, dim]`; empty unless asked for.
    pub grad_x: Vec<f64>,
    /// The gradient with respect to `y`, `[n, dim]`; empty unless asked for.
    pub grad_y: Vec<f64>,
}

/// The distance `W = <C, P>^(1/p)`, the plan, and with a `rule` both gradients.
pub fn solve(settings: &Settings, problem: Problem, rule: Option<Gradient>) -> Solution {
    let (x, y) = Measure::pair(problem);
    let Some(coupling) = Coupling::new(settings, &x, &y) else {
        return Solution::undefined(problem, rule.is_some());
    };
    let total = coupling.total_cost();
    let mut solution = coupling.solution(total.powf(1.0 / settings.p));
    if let Some(rule) = rule {
        let outer = if total > 0.0 {
            solution.distance / (settings.p * total)
        } else {
            0.0
        };
        (solution.grad_x, solution.grad_y) =
            coupling.gradients(&coupling.cost_gradient(rule), outer);
    }
    solution
}

/// The Sinkhorn divergence `OT(x, y) - OT(x, x) / 2 - OT(y, y) / 2`, where
/// `OT = <C, P> + reg · KL(P | a × b)`, always converged. The plan is that of `x` against `y`.
pub fn divergence(settings: &Settings, problem: Problem, with_gradient: bool) -> Solution {
    let settings = &Settings {
        iterations: None,
        ..*settings
    };
    let (x, y) = Measure::pair(problem);
    let couplings =
        [(&x, &y), (&x, &x), (&y, &y)].map(|(from, to)| Coupling::new(settings, from, to));
    let [Some(across), Some(within_x), Some(within_y)] = couplings else {
        return Solution::undefined(problem, with_gradient);
    };
    let own = (within_x.objective() + within_y.objective()) / 2.0;
    let mut solution = across.solution(across.objective() - own);
    solution.converged &= within_x.converged() && within_y.converged();
    if with_gradient {
        // The plan minimises OT, so it is the derivative of OT by the cost.
        (solution.grad_x, solution.grad_y) = across.gradients(&across.plan(), 1.0);
        for (gradient, within) in [
            (&mut solution.grad_x, within_x),
            (&mut solution.grad_y, within_y),
        ] {
            let (first, second) = within.gradients(&within.plan(), 0.5);
            matrix::add_scaled(gradient, -1.0, &first);
            matrix::add_scaled(gradient, -1.0, &second);
        }
    }
    solution
}

/// A lower bound on the exact distance, and so on `W`: the row minima of the cost, plus the
/// column minima of what remains.
pub fn lower_bound(settings: &Settings, problem: Problem) -> f64 {
    let (x, y) = Measure::pair(problem);
    cost_matrix(settings, &x, &y).map_or(f64::NAN, |mut cost| {
        let (by_row, by_column) = cost.reduce();
        (dot(&by_row, &x.masses) + dot(&by_column, &y.masses)).powf(1.0 / settings.p)
    })
}

/// [`solve`] or [`divergence`], as `request` says, for a batch of one pair in either precision.
pub fn solve_pair<T: Real>(pair: Batch<T>, request: &Request) -> Solution {
    let widen = |values: &[T]| Vec::from_iter(values.iter().map(|&z| z.into()));
    let (a, b) = (pair.a.map(widen), pair.b.map(widen));
    let problem = Problem {
        x: &widen(pair.x),
        y: &widen(pair.y),
        dim: pair.shape.dim,
        a: a.as_deref(),
        b: b.as_deref(),
    };
    match request.debias {
        true => divergence(&request.settings, problem, request.gradient.is_some()),
        false => solve(&request.settings, problem, request.gradient),
    }
}

impl Solution {
    fn undefined(problem: Problem, with_gradient: bool) -> Self {
        let Problem { x, y, dim, .. } = problem;
        let gradient = |cloud: &[f64]| vec![f64::NAN; if with_gradient { cloud.len() } else { 0 }];
        Self {
            distance: f64::NAN,
            converged: false,
            plan: vec![f64::NAN; x.len() / dim * (y.len() / dim)],
            grad_x: gradient(x),
            grad_y: gradient(y),
        }
    }
}

/// A cloud's points of positive mass, sorted so that equal clouds look equal in any order.
struct Measure<'a> {
    points: Vec<&'a [f64]>,
    masses: Vec<f64>,
    /// Each point's index in the cloud as given, and that cloud's number of points.
    places: Vec<usize>,
    given: usize,
}

impl<'a> Measure<'a> {
    fn pair(problem: Problem<'a>) -> (Self, Self) {
        (
            Self::new(problem.x, problem.a, problem.dim),
            Self::new(problem.y, problem.b, problem.dim),
        )
    }

    fn new(cloud: &'a [f64], weights: Option<&[f64]>, dim: usize) -> Self {
        let given = cloud.len() / dim;
        let point = |place: usize| &cloud[place * dim..][..dim];
        let weight = |place: usize| weights.map_or(1.0, |weights| weights[place]);
        let mut places: Vec<usize> = (0..given).filter(|&place| weight(place) > 0.0).collect();
        let key = |place: usize| {
            point(place)
                .iter()
                .copied()
                .chain([weight(place)])
                .map(|z| (z + 0.0).to_bits())
        };
        places.sort_by(|&first, &second| key(first).cmp(key(second)));
        let total: f64 = places.iter().map(|&place| weight(place)).sum();
        Self {
            points: places.iter().map(|&place| point(place)).collect(),
            masses: places.iter().map(|&place| weight(place) / total).collect(),
            places,
            given,
        }
    }
}

fn cost_matrix(settings: &Settings, x: &Measure, y: &Measure) -> Option<Matrix> {
    let cost = Matrix::from_fn(x.points.len(), y.points.len(), |i, j| {
        let r = settings.ground.distance(x.points[i], y.points[j]);
        power(if settings.bounded { bound(r) } else { r }, settings.p)
    });
    // The bound would hide a point at infinity.
    let mut coordinates = x.points.iter().chain(&y.points).copied().flatten();
    if settings.bounded && !coordinates.all(|z| z.is_finite()) {
        return None;
    }
    // The limit leaves room to add costs up and to anneal from above the largest.
    (!cost.entries.is_empty() && cost.entries.iter().all(|&cost| cost < 1e300)).then_some(cost)
}

/// `powf`, which is slow even for the usual exponents.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        1.0 => base,
        _ => base.powf(exponent),
    }
}

/// How a plan was found.
enum Method<'a> {
    Exact { plan: Matrix, total: f64 },
    Entropic(Box<Entropic<'a>>),
}

/// A solved problem, on the sorted points of positive mass.
struct Coupling<'a> {
    settings: &'a Settings,
    x: &'a Measure<'a>,
    y: &'a Measure<'a>,
    method: Method<'a>,
}

impl<'a> Coupling<'a> {
    fn new(settings: &'a Settings, x: &'a Measure, y: &'a Measure) -> Option<Self> {
        let cost = cost_matrix(settings, x, y)?;
        let (a, b) = (&x.masses[..], &y.masses[..]);
        let method = if settings.reg == 0.0 {
            let mut plan = cost.map(|_, _, _| 0.0);
            for (i, j, mass) in Exact::default().solve(&cost.entries, a, b) {
                plan[i][j] = mass;
            }
            let total = dot(&cost.entries, &plan.entries);
            Method::Exact { plan, total }
        } else {
            let symmetric = x.points == y.points && a == b;
            let solved = Entropic::solve(cost, (a, b), settings, symmetric, Precision::Double);
            Method::Entropic(Box::new(solved))
        };
        Some(Self {
            settings,
            x,
            y,
            method,
        })
    }

    fn total_cost(&self) -> f64 {
        match &self.method {
            Method::Exact { total, .. } => *total,
            Method::Entropic(solved) => solved.total_cost(),
        }
    }

    /// `<C, P> + reg · KL(P | a × b)`.
    fn objective(&self) -> f64 {
        match &self.method {
            Method::Exact { total, .. } => *total,
            Method::Entropic(solved) => solved.objective(),
        }
    }

    fn converged(&self) -> bool {
        match &self.method {
            Method::Exact { .. } => true,
            Method::Entropic(solved) => solved.converged(),
        }
    }

    fn plan(&self) -> Matrix {
        self.cost_gradient(Gradient::Plan)
    }

    fn solution(&self, distance: f64) -> Solution {
        let mut plan = vec![0.0; self.x.given * self.y.given];
        for (row, i) in self.plan().rows().zip(&self.x.places) {
            for (&mass, j) in row.iter().zip(&self.y.places) {
                plan[i * self.y.given + j] = mass;
            }
        }
        Solution {
            distance,
            converged: self.converged(),
            plan,
            grad_x: Vec::new(),
            grad_y: Vec::new(),
        }
    }

    /// `∂<C, P>/∂C`.
    fn cost_gradient(&self, rule: Gradient) -> Matrix {
        match &self.method {
            Method::Exact { plan, .. } => plan.clone(),
            Method::Entropic(solved) => solved.cost_gradient(rule),
        }
    }

    /// The gradients of `outer · <grads, C>` with respect to both clouds as given.
    fn gradients(&self, grads: &Matrix, outer: f64) -> (Vec<f64>, Vec<f64>) {
        let Settings {
            ground,
            p,
            softness,
            ..
        } = *self.settings;
        let dim = self.x.points[0].len();
        let (mut grad_x, mut grad_y) =
            (vec![0.0; self.x.given * dim], vec![0.0; self.y.given * dim]);
        for ((row, x), i) in grads.rows().zip(&self.x.points).zip(&self.x.places) {
            for ((&grad, y), j) in row.iter().zip(&self.y.points).zip(&self.y.places) {
                if grad == 0.0 {
                    continue;
                }
                let r = ground.distance(x, y);
                let by_r = match self.settings.bounded {
                    true => power(bound(r), p - 1.0) * bound_derivative(r),
                    false => power(r, p - 1.0),
                };
                // Under the bound, a distance may overflow and still have a cost.
                if r.is_finite() {
                    let weight = outer * grad * p * by_r;
                    ground.backprop(x, y, softness.into(), weight, &mut grad_x[i * dim..][..dim]);
                    ground.backprop(y, x, softness.into(), weight, &mut grad_y[j * dim..][..dim]);
                }
            }
        }
        (grad_x, grad_y)
    }
}
