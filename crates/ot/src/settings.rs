use serde::{Deserialize, Serialize};

use crate::names::named;
use crate::{Error, Ground};

/// How the distance is differentiated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gradient {
    /// The true gradient of the converged distance, from one linear system.
    #[default]
    Implicit,
    /// Back-propagation through [`Settings::iterations`] steps. Without a count it is the limit
    /// of many steps, which is the implicit gradient.
    Unrolled,
    /// The plan is held constant: cheapest, and exact only at `reg = 0`.
    Plan,
}

named!(Gradient, "gradient", 3: Implicit = "implicit", Unrolled = "unrolled", Plan = "plan");

/// How closely `f32` pairs are solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Accuracy {
    /// Distances within 1e-3 of the true value.
    #[default]
    Reported,
    /// Marginals within about a tenth: enough for a gradient step, never for a reported figure.
    Training,
}

/// The transport problem, and how it is solved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The metric between points.
    pub ground: Ground,
    /// Whether a ground distance `r` becomes [`bound`](crate::bound)`(r)` before the power `p`.
    pub bounded: bool,
    /// The cost is the ground distance to this power, at least 1.
    pub p: f64,
    /// The weight λ of the entropy, in the unit of the cost. The default, 0, is exact transport.
    pub reg: f64,
    /// Runs this many steps of `u = a / Kv`, `v = b / Kᵀu` from `v = 1`, instead of converging.
    /// It needs a `reg`.
    pub iterations: Option<u32>,
    /// The tolerance of the `f32` path.
    pub accuracy: Accuracy,
    /// Spreads the Chebyshev ground's gradient, and leaves its value alone: coordinate `d` gets a
    /// share proportional to `max(0, |delta[d]| / max|delta| - (1 - softness))`.
    pub softness: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ground: Ground::default(),
            bounded: false,
            p: 1.0,
            reg: 0.0,
            iterations: None,
            accuracy: Accuracy::default(),
            softness: 0.0,
        }
    }
}

impl Settings {
    /// The unrolled gradient stores every step, so the count is bounded.
    const MOST_ITERATIONS: u32 = 100_000;

    /// The defaults, but with the entropy weighted by `reg`.
    pub fn entropic(reg: f64) -> Self {
        Self {
            reg,
            ..Self::default()
        }
    }

    /// Checks that every setting is in range.
    pub fn validate(&self) -> Result<(), Error> {
        let Self {
            p, reg, softness, ..
        } = *self;
        for (argument, value, least) in [
            ("p", p, 1.0),
            ("reg", reg, 0.0),
            ("softness", softness.into(), 0.0),
        ] {
            if !(value.is_finite() && value >= least) {
                let problem = format!("must be a finite number of at least {least}, not {value}");
                return Err(Error::new(argument, problem));
            }
        }
        let most = Self::MOST_ITERATIONS;
        match self.iterations {
            Some(count) if !(1..=most).contains(&count) => Err(Error::new(
                "iterations",
                format!("must be from 1 to {most}, not {count}"),
            )),
            Some(_) if reg == 0.0 => Err(Error::new(
                "iterations",
                "needs reg above 0, as exact transport has no Sinkhorn iteration; give reg, or \
                 leave iterations out",
            )),
            _ => Ok(()),
        }
    }
}

/// What [`transport`](crate::transport) computes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// The problem and its solver.
    pub settings: Settings,
    /// Also gives both gradients, by this rule.
    pub gradient: Option<Gradient>,
    /// Also gives the gradients by the masses: those of the result at `a / sum(a)` and `b / sum(b)`,
    /// one-sided for a mass of 0.
    pub mass_gradient: bool,
    /// Gives the Sinkhorn divergence instead of `W`; every rule gives its true gradient. At a
    /// `reg` of 0 it is `W^p`.
    pub debias: bool,
    /// Also gives the plans.
    pub plan: bool,
    /// A pair whose points are not finite, or whose cost overflows, gets results that are not
    /// finite, where otherwise the call fails.
    pub propagate_nan: bool,
    /// The most threads to use; all cores if absent.
    pub threads: Option<usize>,
}

impl Request {
    /// Whether nothing but the distance is wanted.
    pub(crate) fn is_bare(&self) -> bool {
        self.gradient.is_none() && !self.mass_gradient && !self.plan
    }
}

/// The sizes of the two clouds of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Points in a cloud of `x`.
    pub left: usize,
    /// Points in a cloud of `y`.
    pub right: usize,
    /// Coordinates of a point.
    pub dim: usize,
}

impl Shape {
    /// The cost matrix is dense, and the solver holds several of its size.
    pub(crate) const MOST_ENTRIES: usize = 1 << 26;

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let Self { left, right, dim } = *self;
        for (argument, points) in [("x", left), ("y", right)] {
            if points == 0 || dim == 0 {
                let problem =
                    format!("needs at least one point and one coordinate, not {points} × {dim}");
                return Err(Error::new(argument, problem));
            }
        }
        let most = Self::MOST_ENTRIES;
        if left.saturating_mul(right) > most || left.max(right).saturating_mul(dim) > most {
            let problem = format!(
                "and y are too large: {left} and {right} points of {dim} coordinates need a matrix \
                 of more than {most} entries; use fewer points"
            );
            return Err(Error::new("x", problem));
        }
        Ok(())
    }

    /// The numbers in a cloud of `x`, and in a cloud of `y`.
    pub fn numbers(&self) -> (usize, usize) {
        (self.left * self.dim, self.right * self.dim)
    }
}
