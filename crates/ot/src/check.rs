//! What [`crate::transport`] asks of its input.

use crate::{Batch, Error, Real, Request, Shape};

/// How far from 1 the masses of a cloud may sum.
const MASS_TOLERANCE: f64 = 1e-3;

impl Request {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.settings.validate()?;
        if self.threads == Some(0) {
            return Err(Error::new("threads", "must be at least 1, not 0"));
        }
        if self.debias && self.settings.iterations.is_some() {
            let problem = "cannot be set with debias: the divergence is always converged";
            return Err(Error::new("iterations", problem));
        }
        Ok(())
    }
}

impl<T: Real> Batch<'_, T> {
    /// Checks that every coordinate is finite.
    pub fn check_points(&self) -> Result<(), Error> {
        let Shape { left, right, dim } = self.shape;
        check_points("x", 0, self.x, [left, dim])?;
        check_points("y", 0, self.y, [right, dim])
    }
}

/// Checks a table of clouds that are numbered from `first`.
pub(crate) fn check_points<T: Real>(
    argument: &'static str,
    first: usize,
    table: &[T],
    [points, dim]: [usize; 2],
) -> Result<(), Error> {
    let Some(at) = first_failure(table, f64::is_finite) else {
        return Ok(());
    };
    let (cloud, point, z) = (
        first + at / dim / points,
        at / dim % points,
        table[at].into(),
    );
    let problem = format!("must be finite, but point {point} of cloud {cloud} has {z}");
    Err(Error::new(argument, problem))
}

/// The place of the first number that is not good.
#[inline(always)]
pub(crate) fn first_failure<T: Real>(
    numbers: &[T],
    is_good: impl Fn(f64) -> bool,
) -> Option<usize> {
    // A fold, unlike a search, is vectorised.
    let all_good = (numbers.iter()).fold(true, |all, &z| all & is_good(z.into()));
    (!all_good).then(|| numbers.iter().take_while(|&&z| is_good(z.into())).count())
}

pub(crate) fn check_masses<T: Real>(
    argument: &'static str,
    cloud: usize,
    masses: &[T],
    points: usize,
) -> Result<(), Error> {
    if masses.len() != points {
        let count = masses.len();
        let problem = format!(
            "must have one mass for each point, but has {count} for the {points} of cloud {cloud}"
        );
        return Err(Error::new(argument, problem));
    }
    let mut total = 0.0;
    for (point, &mass) in masses.iter().enumerate() {
        let mass: f64 = mass.into();
        if !(mass.is_finite() && mass >= 0.0) {
            let problem = format!(
                "must be finite and not negative, but point {point} of cloud {cloud} has {mass}"
            );
            return Err(Error::new(argument, problem));
        }
        total += mass;
    }
    if (total - 1.0).abs() > MASS_TOLERANCE {
        let problem = format!(
            "must sum to 1, but sums to {total} for cloud {cloud}; divide the weights by their sum"
        );
        return Err(Error::new(argument, problem));
    }
    Ok(())
}
