//! What [`crate::transport`] asks of its input.

use crate::{Batch, Error, Real, Request, Shape};

/// How far from 1 the masses of a cloud may sum.
const MASS_TOLERANCE: f64 = 1e-3;

impl<T: Real> Batch<'_, T> {
    /// Makes the checks of [`crate::transport`] without solving, and returns the number of pairs.
    pub fn validate(&self, request: &Request) -> Result<usize, Error> {
        let count = batch(self, request)?;
        points(self).map(|()| count)
    }
}

/// Checks all but the points' values, and returns the number of pairs.
pub fn batch<T: Real>(batch: &Batch<T>, request: &Request) -> Result<usize, Error> {
    request.settings.validate()?;
    batch.shape.validate()?;
    if request.threads == Some(0) {
        return Err(Error::new("threads", "must be at least 1, not 0"));
    }
    if request.debias && request.settings.iterations.is_some() {
        return Err(Error::new(
            "iterations",
            "cannot be set with debias: the divergence is always converged",
        ));
    }
    let count = pairs(batch)?;
    for (argument, masses, points) in [
        ("a", batch.a, batch.shape.left),
        ("b", batch.b, batch.shape.right),
    ] {
        for (cloud, masses) in masses.unwrap_or_default().chunks(points).enumerate() {
            self::masses(argument, cloud, masses)?;
        }
    }
    // Otherwise a bad point shows in its distance.
    if batch.a.is_some() || batch.b.is_some() {
        points(batch)?;
    }
    Ok(count)
}

fn pairs<T>(batch: &Batch<T>) -> Result<usize, Error> {
    let Shape { left, right, dim } = batch.shape;
    let tables = [
        ("x", Some(batch.x), left * dim),
        ("y", Some(batch.y), right * dim),
        ("a", batch.a, left),
        ("b", batch.b, right),
    ];
    let (mut count, mut counted) = (1, "x");
    for (argument, table, len) in tables {
        let Some(numbers) = table.map(<[T]>::len) else {
            continue;
        };
        if numbers % len != 0 {
            let problem = format!("must hold {len} numbers for each cloud, but has {numbers}");
            return Err(Error::new(argument, problem));
        }
        match numbers / len {
            1 => {}
            clouds if count == 1 || clouds == count => (count, counted) = (clouds, argument),
            clouds => {
                let problem =
                    format!("must have one cloud or as many as {counted} ({count}), not {clouds}");
                return Err(Error::new(argument, problem));
            }
        }
    }
    Ok(count)
}

fn masses<T: Real>(argument: &'static str, cloud: usize, masses: &[T]) -> Result<(), Error> {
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

/// Checks that every coordinate is finite.
pub fn points<T: Real>(batch: &Batch<T>) -> Result<(), Error> {
    let Shape { left, right, dim } = batch.shape;
    for (argument, table, points) in [("x", batch.x, left), ("y", batch.y, right)] {
        if let Some(at) = table.iter().position(|&z| !z.into().is_finite()) {
            let (cloud, point, value): (_, _, f64) =
                (at / dim / points, at / dim % points, table[at].into());
            let problem = format!("must be finite, but point {point} of cloud {cloud} has {value}");
            return Err(Error::new(argument, problem));
        }
    }
    Ok(())
}
