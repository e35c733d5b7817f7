//! The plan of one cost matrix, exact or entropic, and its derivatives.

use std::cell::Cell;

use super::entropic::{Entropic, Gradients, Precision};
use super::matrix::Matrix;
use crate::check::first_failure;
use crate::exact::Exact;
use crate::{Gradient, Settings};

/// Costs stay below this, which leaves room to add them up and to anneal from above the largest.
pub(crate) const COST_LIMIT: f64 = 1e300;

thread_local! {
    /// A small pair takes as long to allocate for as to solve.
    static EXACT: Cell<Option<Box<Exact>>> = const { Cell::new(None) };
}

/// What is known of a cost matrix, and wanted of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    General,
    /// A cloud against itself.
    Symmetric,
    /// The entries are a metric, and only the total cost is wanted.
    Metric,
}

/// A plan or a gradient, of which an exact one is nearly all 0.
pub(super) enum Entries {
    Sparse(Vec<(usize, usize, f64)>),
    Dense(Matrix),
}

impl Entries {
    /// Visits each row, column and value that is not 0.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, f64)) {
        match self {
            Self::Sparse(entries) => {
                for &(i, j, value) in entries {
                    visit(i, j, value);
                }
            }
            Self::Dense(matrix) => {
                for (i, row) in matrix.rows().enumerate() {
                    for (j, &value) in row.iter().enumerate() {
                        if value != 0.0 {
                            visit(i, j, value);
                        }
                    }
                }
            }
        }
    }
}

/// The gradients of a total cost by the masses of both sides, up to a constant on each.
pub(super) enum MassGradients<'a> {
    Exact([Vec<f64>; 2]),
    Entropic(Gradients<'a>),
}

impl MassGradients<'_> {
    pub fn of_side(&self, side: usize) -> &[f64] {
        match self {
            Self::Exact(potentials) => &potentials[side],
            Self::Entropic(gradients) => [&gradients.a, &gradients.b][side],
        }
    }

    /// That of a point of mass 0 on one side, from its costs to the other.
    pub fn of_massless(&self, side: usize, costs: &[f64]) -> f64 {
        match self {
            Self::Exact(potentials) => {
                let gaps = costs.iter().zip(&potentials[1 - side]);
                gaps.map(|(cost, v)| cost - v).fold(f64::INFINITY, f64::min)
            }
            Self::Entropic(gradients) if side == 0 => gradients.massless_row(costs),
            Self::Entropic(gradients) => gradients.massless_column(costs),
        }
    }
}

/// A solved problem.
pub(crate) struct Coupling<'a>(Method<'a>);

enum Method<'a> {
    Exact {
        total: f64,
        plan: Vec<(usize, usize, f64)>,
        potentials: [Vec<f64>; 2],
    },
    Entropic(Box<Entropic<'a>>),
}

impl<'a> Coupling<'a> {
    /// Solves for costs that are not negative, `[a.len(), b.len()]`, and positive masses. It is
    /// `None` if a cost is too large or NaN. `is_rough` asks for the accuracy of `f32` input.
    pub fn new(
        settings: &Settings,
        entries: Vec<f64>,
        [a, b]: [&'a [f64]; 2],
        kind: Kind,
        is_rough: bool,
    ) -> Option<Self> {
        if entries.is_empty() || first_failure(&entries, |cost| cost < COST_LIMIT).is_some() {
            return None;
        }
        let (height, width) = (a.len(), b.len());
        let cost = Matrix {
            height,
            width,
            entries,
        };
        if settings.reg > 0.0 {
            let precision = [Precision::Double, Precision::Single][usize::from(is_rough)];
            let solved =
                Entropic::solve(cost, (a, b), settings, kind == Kind::Symmetric, precision);
            return Some(Self(Method::Entropic(Box::new(solved))));
        }
        let mut exact = EXACT.take().unwrap_or_default();
        let (mut plan, mut potentials) = Default::default();
        let total = if kind == Kind::Metric {
            net_cost(&mut exact, cost, a, b)
        } else {
            plan = Vec::from_iter(exact.solve(&cost.entries, a, b));
            potentials = exact.potentials();
            plan.iter().map(|&(i, j, mass)| cost[i][j] * mass).sum()
        };
        if height + width <= 1 << 12 {
            EXACT.set(Some(exact));
        }
        Some(Self(Method::Exact {
            total,
            plan,
            potentials,
        }))
    }

    /// `<C, P>`.
    pub fn total_cost(&self) -> f64 {
        match &self.0 {
            Method::Exact { total, .. } => *total,
            Method::Entropic(solved) => solved.total_cost(),
        }
    }

    /// `OT = <C, P> + reg · KL(P | a × b)`.
    pub fn objective(&self) -> f64 {
        match &self.0 {
            Method::Exact { total, .. } => *total,
            Method::Entropic(solved) => solved.objective(),
        }
    }

    pub fn converged(&self) -> bool {
        match &self.0 {
            Method::Exact { .. } => true,
            Method::Entropic(solved) => solved.converged(),
        }
    }

    pub(super) fn plan(&self) -> Entries {
        self.gradients(Gradient::Plan, false).0
    }

    /// Those of `<C, P>` by the cost and, if wanted, by the masses. By [`Gradient::Plan`] they are
    /// those of `OT`.
    pub(super) fn gradients(
        &self,
        rule: Gradient,
        by_masses: bool,
    ) -> (Entries, Option<MassGradients<'_>>) {
        match &self.0 {
            Method::Exact {
                plan, potentials, ..
            } => (
                Entries::Sparse(plan.clone()),
                by_masses.then(|| MassGradients::Exact(potentials.clone())),
            ),
            Method::Entropic(solved) if by_masses => {
                let mut gradients = solved.gradients(rule);
                let by_cost = Entries::Dense(std::mem::take(&mut gradients.cost));
                (by_cost, Some(MassGradients::Entropic(gradients)))
            }
            Method::Entropic(solved) => (Entries::Dense(solved.cost_gradient(rule)), None),
        }
    }
}

/// Under a metric, the mass that both sides have at one point may stay there, since a path through
/// that point is never shorter than the direct one. Only the rest is solved for.
fn net_cost(exact: &mut Exact, mut cost: Matrix, a: &[f64], b: &[f64]) -> f64 {
    let (mut a, mut b) = (a.to_vec(), b.to_vec());
    for (row, a) in cost.rows().zip(&mut a) {
        if row.contains(&0.0) {
            let j = row.iter().position(|&cost| cost == 0.0).unwrap_or(0);
            let shared = a.min(b[j]);
            (*a, b[j]) = (*a - shared, b[j] - shared);
        }
    }
    let kept = |masses: &[f64]| {
        let mut kept = Vec::with_capacity(masses.len());
        kept.extend((0..masses.len()).filter(|&at| masses[at] > 0.0));
        kept
    };
    let (rows, columns) = (kept(&a), kept(&b));
    let (width, entries) = (columns.len(), &mut cost.entries);
    if rows.is_empty() || width == 0 {
        return 0.0;
    }
    if rows.len() * width < entries.len() {
        for (to, from) in rows.iter().enumerate() {
            for (at, j) in columns.iter().enumerate() {
                entries[to * width + at] = entries[from * cost.width + j];
            }
        }
        entries.truncate(rows.len() * width);
    }
    let [moved, _] = [&mut a, &mut b].map(|masses| {
        masses.retain(|&mass| mass > 0.0);
        let total: f64 = masses.iter().sum();
        masses.iter_mut().for_each(|mass| *mass /= total);
        total
    });
    let plan = exact.solve(entries, &a, &b);
    moved
        * plan
            .map(|(i, j, mass)| entries[i * width + j] * mass)
            .sum::<f64>()
}
