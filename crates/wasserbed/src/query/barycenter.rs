//! The Wasserstein barycentre: the cloud whose weighted mean of W² to some others is least.
//!
//! Exact plans are found for the points as they are, and each point then moves to the mean of its
//! partners (Cuturi and Doucet 2014). That finds a local minimum, so it is tried from several starts.

use wasserbed_ot::Settings;
use wasserbed_ot::reference::{self, Problem};

use crate::{Error, Model, Result};

const MOST_POINTS: usize = 1024;
const MOST_STARTS: usize = 8;
/// There are fewer starts if a round would otherwise solve more entries of cost matrices than this.
const ENTRIES_A_ROUND: usize = 1 << 18;
const MOST_ROUNDS: usize = 200;
/// The rounds end when the cost falls by less than this share.
const LEAST_GAIN: f64 = 1e-9;

/// The barycentre of `clouds`, each `[any points, dim]`, under exact transport with squared
/// Euclidean cost. It has as many points as the largest of them. `weights` are equal if `None`.
///
/// ```
/// let middle = wasserbed::barycenter(&[&[0.0, 10.0], &[14.0, 2.0]], 1, None)?;
/// assert_eq!(middle, [1.0, 12.0]);
/// # Ok::<(), wasserbed::Error>(())
/// ```
pub fn barycenter(clouds: &[&[f64]], dim: usize, weights: Option<&[f64]>) -> Result<Vec<f64>> {
    Blend::new(clouds, dim, weights, false)?.solve()
}

impl Model {
    /// The [`barycenter`] of some items' clouds, `[points, dim]`.
    ///
    /// On a bounded ground the space between two places is no nearer to either, so there the items
    /// share out the points by their weights, and only points that are near each other are averaged.
    pub fn average(&self, items: &[impl AsRef<str>], weights: Option<&[f64]>) -> Result<Vec<f32>> {
        let rows = items.iter().map(|item| self.index(item.as_ref()));
        match rows.collect::<Result<Vec<_>>>()?.as_slice() {
            [] => Err(Error::option("items", "must not be empty")),
            rows => self.average_rows(rows, weights),
        }
    }

    pub(crate) fn average_rows(&self, rows: &[usize], weights: Option<&[f64]>) -> Result<Vec<f32>> {
        let geometry = self.geometry();
        let points: Vec<f64> = self.clouds(rows).into_iter().map(f64::from).collect();
        let clouds: Vec<_> = points.chunks(geometry.numbers()).collect();
        let middle = Blend::new(&clouds, geometry.dim, weights, geometry.bounded)?.solve()?;
        Ok(middle.into_iter().map(|number| number as f32).collect())
    }
}

type Mass<'a> = (&'a [f64], f64);

/// Puts near points together, by halving their widest extent again and again. Steps through them
/// then give each place its share, in whatever order the clouds came.
fn sort_by_place(pool: &mut [Mass]) {
    let extent = |axis: usize| {
        let numbers = || pool.iter().map(|mass| mass.0[axis]);
        let (low, high) = (
            numbers().fold(f64::MAX, f64::min),
            numbers().fold(f64::MIN, f64::max),
        );
        (high - low, axis, low.midpoint(high))
    };
    let widest = (0..pool[0].0.len())
        .map(extent)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, axis, middle) = widest.expect("a point has coordinates");
    pool.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = pool.split_at_mut(pool.partition_point(|mass| mass.0[axis] < middle));
    if !low.is_empty() {
        sort_by_place(low);
        sort_by_place(high);
    }
}

struct Blend<'a> {
    /// The heaviest first. The weights are above 0, and sum to 1.
    clouds: Vec<(&'a [f64], f64)>,
    dim: usize,
    size: usize,
    bounded: bool,
}

impl<'a> Blend<'a> {
    fn new(
        clouds: &[&'a [f64]],
        dim: usize,
        weights: Option<&[f64]>,
        bounded: bool,
    ) -> Result<Self> {
        let is_cloud =
            |cloud: &&[f64]| !cloud.is_empty() && cloud.len().checked_rem(dim) == Some(0);
        if clouds.is_empty() || !clouds.iter().all(is_cloud) {
            let problem = format!("must be one or more clouds of points with {dim} coordinates");
            return Err(Error::option("clouds", problem));
        }
        let size = clouds
            .iter()
            .map(|cloud| cloud.len() / dim)
            .max()
            .unwrap_or(0);
        if size > MOST_POINTS {
            let problem = format!("must have at most {MOST_POINTS} points each, not {size}");
            return Err(Error::option("clouds", problem));
        }
        if let Some(number) = clouds
            .iter()
            .copied()
            .flatten()
            .find(|number| !number.is_finite())
        {
            return Err(Error::option(
                "clouds",
                format!("must be finite, but hold {number}"),
            ));
        }
        let weights = weights.map_or_else(|| vec![1.0; clouds.len()], Vec::from);
        if weights.len() != clouds.len() {
            let problem = format!(
                "must be {}, one for each cloud, not {}",
                clouds.len(),
                weights.len()
            );
            return Err(Error::option("weights", problem));
        }
        let total: f64 = weights.iter().sum();
        if !(total > 0.0 && total.is_finite() && weights.iter().all(|&weight| weight >= 0.0)) {
            return Err(Error::option(
                "weights",
                "must be finite, not negative, and not all 0",
            ));
        }
        let shares = weights.iter().map(|weight| weight / total);
        let mut clouds: Vec<_> = clouds
            .iter()
            .copied()
            .zip(shares)
            .filter(|cloud| cloud.1 > 0.0)
            .collect();
        clouds.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Self {
            clouds,
            dim,
            size,
            bounded,
        })
    }

    fn solve(&self) -> Result<Vec<f64>> {
        if self.bounded {
            let of_cloud = |&(cloud, weight)| self.masses(cloud, weight);
            let mut pool: Vec<_> = self.clouds.iter().flat_map(of_cloud).collect();
            sort_by_place(&mut pool);
            return Ok(self.descend(self.sample(pool))?.1);
        }
        let count =
            (ENTRIES_A_ROUND / (self.clouds.len() * self.size.pow(2))).clamp(1, MOST_STARTS);
        let starts = self.clouds.iter().take(count);
        let found = starts.map(|&(cloud, _)| self.descend(self.sample(self.masses(cloud, 1.0))));
        let best =
            (found.collect::<Result<Vec<_>>>()?.into_iter()).min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.expect("there is a cloud").1)
    }

    /// Each point of a cloud, with how many of the result's points it is worth.
    fn masses(&self, cloud: &'a [f64], weight: f64) -> Vec<Mass<'a>> {
        let mass = weight * self.size as f64 / (cloud.len() / self.dim) as f64;
        cloud.chunks(self.dim).map(|point| (point, mass)).collect()
    }

    /// Points at equal steps of mass through `pool`.
    fn sample(&self, pool: Vec<Mass>) -> Vec<f64> {
        let (mut points, mut passed) = (Vec::new(), 0.0);
        for (point, mass) in pool {
            passed += mass;
            while points.len() < self.dim * (passed.round() as usize).min(self.size) {
                points.extend(point);
            }
        }
        points
    }

    /// The local minimum below `points`, and its cost.
    fn descend(&self, mut points: Vec<f64>) -> Result<(f64, Vec<f64>)> {
        let mut cost = f64::INFINITY;
        for _ in 0..MOST_ROUNDS {
            let (here, moved) = self.round(&points)?;
            let gain = std::mem::replace(&mut cost, here) - here;
            if gain <= LEAST_GAIN * cost || cost == 0.0 {
                break;
            }
            points = moved;
        }
        Ok((cost, points))
    }

    /// The cost of `points`, and where they go next.
    fn round(&self, points: &[f64]) -> Result<(f64, Vec<f64>)> {
        let (dim, exact) = (
            self.dim,
            Settings {
                p: 2.0,
                reg: 0.0,
                bounded: self.bounded,
                ..Settings::default()
            },
        );
        let (mut cost, mut sums, mut masses) = (0.0, vec![0.0; points.len()], vec![0.0; self.size]);
        for &(cloud, weight) in &self.clouds {
            crate::base::stop::check()?;
            let problem = Problem::uniform(points, cloud, dim);
            let solution = reference::solve(&exact, problem, None);
            cost += weight * solution.distance.powi(2);
            if !cost.is_finite() {
                return Err(Error::option(
                    "clouds",
                    "are too far apart for a finite cost; scale them down",
                ));
            }
            let partners = cloud.len() / dim;
            for (at, &mass) in solution
                .plan
                .iter()
                .enumerate()
                .filter(|entry| *entry.1 > 0.0)
            {
                let (own, partner) = (at / partners, &cloud[at % partners * dim..][..dim]);
                // The slope of the cost against the squared distance.
                let slope = match self.bounded {
                    true => (1.0
                        + exact
                            .ground
                            .distance(&points[own * dim..][..dim], partner)
                            .powi(2))
                    .powi(-2),
                    false => 1.0,
                };
                let pull = weight * mass * slope;
                masses[own] += pull;
                (sums[own * dim..].iter_mut().zip(partner))
                    .for_each(|(sum, number)| *sum += pull * number);
            }
        }
        (sums.iter_mut().enumerate()).for_each(|(at, sum)| *sum /= masses[at / dim]);
        Ok((cost, sums))
    }
}
