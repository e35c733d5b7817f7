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
    Mixture::new(clouds, dim, weights, false)?.barycenter()
}

/// The barycentre of a model's rows, with its bound if it has one.
pub(super) fn average(model: &Model, rows: &[usize], weights: Option<&[f64]>) -> Result<Vec<f32>> {
    let geometry = model.geometry();
    let points = Vec::from_iter(model.clouds(rows).into_iter().map(f64::from));
    let clouds = Vec::from_iter(points.chunks(geometry.numbers()));
    let middle = Mixture::new(&clouds, geometry.dim, weights, geometry.bounded)?.barycenter()?;
    Ok(middle.into_iter().map(|number| number as f32).collect())
}

/// A point or a cloud, and its mass.
type Weighted<'a> = (&'a [f64], f64);

/// Orders points as the leaves of a k-d tree that halves the widest extent. A systematic sample then
/// gives each place its share, in whatever order the clouds came.
fn kd_sort(pool: &mut [Weighted]) {
    let extent = |axis: usize| {
        let numbers = || pool.iter().map(|point| point.0[axis]);
        let low = numbers().fold(f64::MAX, f64::min);
        let high = numbers().fold(f64::MIN, f64::max);
        (high - low, axis, low.midpoint(high))
    };
    let extents = (0..pool[0].0.len()).map(extent);
    let widest = extents.max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, axis, middle) = widest.expect("a point has coordinates");
    pool.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = pool.split_at_mut(pool.partition_point(|point| point.0[axis] < middle));
    if !low.is_empty() {
        kd_sort(low);
        kd_sort(high);
    }
}

struct Mixture<'a> {
    /// The heaviest first. The weights are above 0, and sum to 1.
    clouds: Vec<Weighted<'a>>,
    dim: usize,
    /// Points in the barycentre.
    size: usize,
    bounded: bool,
}

impl<'a> Mixture<'a> {
    fn new(all: &[&'a [f64]], dim: usize, weights: Option<&[f64]>, bounded: bool) -> Result<Self> {
        let is_cloud = |it: &&[f64]| !it.is_empty() && it.len().checked_rem(dim) == Some(0);
        if all.is_empty() || !all.iter().all(is_cloud) {
            let problem = format!("must be one or more clouds of points with {dim} coordinates");
            return Err(Error::option("clouds", problem));
        }
        let size = all.iter().map(|cloud| cloud.len()).max().unwrap_or(0) / dim;
        if size > MOST_POINTS {
            let problem = format!("must have at most {MOST_POINTS} points each, not {size}");
            return Err(Error::option("clouds", problem));
        }
        if let Some(number) = all.iter().copied().flatten().find(|x| !x.is_finite()) {
            let problem = format!("must be finite, but hold {number}");
            return Err(Error::option("clouds", problem));
        }
        let weights = weights.map_or_else(|| vec![1.0; all.len()], Vec::from);
        let (count, given) = (all.len(), weights.len());
        if given != count {
            let problem = format!("must be {count}, one for each cloud, not {given}");
            return Err(Error::option("weights", problem));
        }
        let total: f64 = weights.iter().sum();
        if !(total > 0.0 && total.is_finite() && weights.iter().all(|&weight| weight >= 0.0)) {
            let problem = "must be finite, not negative, and not all 0";
            return Err(Error::option("weights", problem));
        }
        let shares = weights.iter().map(|weight| weight / total);
        let mut clouds = Vec::from_iter(all.iter().copied().zip(shares));
        clouds.retain(|cloud| cloud.1 > 0.0);
        clouds.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Self {
            clouds,
            dim,
            size,
            bounded,
        })
    }

    fn barycenter(&self) -> Result<Vec<f64>> {
        if self.bounded {
            let mut pool = Vec::from_iter(self.clouds.iter().flat_map(|&it| self.masses(it)));
            kd_sort(&mut pool);
            return Ok(self.descend(self.sample(pool))?.1);
        }
        let affordable = ENTRIES_A_ROUND / (self.clouds.len() * self.size.pow(2));
        let starts = self.clouds.iter().take(affordable.clamp(1, MOST_STARTS));
        let found = starts.map(|&(cloud, _)| self.descend(self.sample(self.masses((cloud, 1.0)))));
        let found = found.collect::<Result<Vec<_>>>()?;
        let best = found.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.expect("there is a cloud").1)
    }

    /// Each point of a cloud, with its mass in points of the barycentre.
    fn masses(&self, (cloud, weight): Weighted<'a>) -> Vec<Weighted<'a>> {
        let mass = weight * self.size as f64 / (cloud.len() / self.dim) as f64;
        cloud.chunks(self.dim).map(|point| (point, mass)).collect()
    }

    /// A systematic sample: points at equal steps of mass through `pool`.
    fn sample(&self, pool: Vec<Weighted>) -> Vec<f64> {
        let (mut points, mut passed) = (Vec::new(), 0.0);
        for (point, mass) in pool {
            passed += mass;
            while points.len() < self.dim * (passed.round() as usize).min(self.size) {
                points.extend(point);
            }
        }
        points
    }

    /// The cost and the points of the local minimum that is reached from `points`.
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
        let dim = self.dim;
        let exact = Settings {
            p: 2.0,
            reg: 0.0,
            bounded: self.bounded,
            ..Settings::default()
        };
        let (mut cost, mut sums, mut masses) = (0.0, vec![0.0; points.len()], vec![0.0; self.size]);
        for &(cloud, weight) in &self.clouds {
            crate::base::stop::check()?;
            let solution = reference::solve(&exact, Problem::uniform(points, cloud, dim), None);
            cost += weight * solution.distance.powi(2);
            if !cost.is_finite() {
                let problem = "are too far apart for a finite cost; scale them down";
                return Err(Error::option("clouds", problem));
            }
            for (own, plan) in solution.plan.chunks(cloud.len() / dim).enumerate() {
                let point = &points[own * dim..][..dim];
                for (partner, mass) in cloud.chunks(dim).zip(plan).filter(|it| *it.1 > 0.0) {
                    let mut pull = weight * mass;
                    if self.bounded {
                        // The derivative of d² / (1 + d²) by d².
                        pull *= (1.0 + exact.ground.distance(point, partner).powi(2)).powi(-2);
                    }
                    masses[own] += pull;
                    (sums[own * dim..].iter_mut().zip(partner))
                        .for_each(|(sum, number)| *sum += pull * number);
                }
            }
        }
        (sums.iter_mut().enumerate()).for_each(|(at, sum)| *sum /= masses[at / dim]);
        Ok((cost, sums))
    }
}
