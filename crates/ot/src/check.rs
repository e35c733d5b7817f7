//! What [`crate::transport`] asks of its input.

use crate::{Batch, Error, Real, Request, Shape};

/// How far from 1 the masses of a cloud may sum.
const MASS_TOLERANCE: f64 = 1e-3;

impl<T: Real> Batch<'_, T> {
    /// Checks the request, the sizes and the masses, and returns the number of pairs. Without
    /// masses it makes no pass over the points: one that is not finite shows in its distance.
    pub fn count_pairs(&self, request: &Request) -> Result<usize, Error> {
        request.settings.validate()?;
        self.shape.validate()?;
        if request.threads == Some(0) {
            return Err(Error::new("threads", "must be at least 1, not 0"));
        }
        if request.debias && request.settings.iterations.is_some() {
            let problem = "cannot be set with debias: the divergence is always converged";
            return Err(Error::new("iterations", problem));
        }
        let (count, Shape { left, right, .. }) = (pairs(self)?, self.shape);
        for (argument, table, points) in [("a", self.a, left), ("b", self.b, right)] {
            for (cloud, row) in table.unwrap_or_default().chunks(points).enumerate() {
                masses(argument, cloud, row)?;
            }
        }
        if self.is_weighted() && !request.propagate_nan {
            self.check_points()?;
        }
        Ok(count)
    }

    /// Checks that every coordinate is finite.
    pub fn check_points(&self) -> Result<(), Error> {
        let Shape { left, right, dim } = self.shape;
        for (argument, table, points) in [("x", self.x, left), ("y", self.y, right)] {
            if let Some(at) = table.iter().position(|&z| !z.into().is_finite()) {
                let (cloud, point) = (at / dim / points, at / dim % points);
                let z: f64 = table[at].into();
                let problem = format!("must be finite, but point {point} of cloud {cloud} has {z}");
                return Err(Error::new(argument, problem));
            }
        }
        Ok(())
    }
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
