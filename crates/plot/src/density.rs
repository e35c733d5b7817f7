//! Kernel density estimates of clouds, their level sets and their blobs.

use crate::raster::{Raster, Rings};
use crate::{Point, add_scaled, bounds, centroid, quantile, squared_distance};

/// Each level of shading is this much denser than the last.
const LEVEL_RATIO: f64 = 1.3;
const LEVELS: usize = 8;
const CELLS_PER_BANDWIDTH: f64 = 12.0;
const MAX_CELLS: f64 = 600.0;
const MOST_PROBES: usize = 512;
/// From this many bandwidths away, a point adds nothing to a density.
const NEGLIGIBLE: f64 = 9.0;
/// In bandwidths, the reach of a cloud's middle. On a map that holds nearly all of one item's place.
const MIDDLE: f64 = 4.0;
/// A larger cloud is shaded from its count in each cell, and probed against this many of its points.
const MOST_EXACT: usize = 2048;

/// How a cloud becomes a region.
///
/// The density at x is the mean over the cloud's points y of exp(−|x − y|² / 2 bandwidth²): the share of
/// the cloud that is near x, from 0 to 1. The region is where that exceeds the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kernel {
    /// Above 0, in the units of the points.
    pub bandwidth: f64,
    /// Between 0 and 1.
    pub threshold: f64,
}

/// One connected part of a cloud's region.
#[derive(Clone, Debug, PartialEq)]
pub struct Blob {
    /// The indices of the cloud's points that lie in it.
    pub members: Vec<usize>,
    /// The member at which the density is highest.
    pub peak: Point,
}

impl Kernel {
    /// A kernel that suits all of `clouds`, keeping whichever of its two settings are given.
    ///
    /// The bandwidth follows the size of a typical cloud. The threshold leaves out stray points.
    pub fn fit(clouds: &[Vec<Point>], bandwidth: Option<f64>, threshold: Option<f64>) -> Kernel {
        let mut kernel = Kernel {
            bandwidth: bandwidth.unwrap_or_else(|| automatic_bandwidth(clouds)),
            threshold: 0.0,
        };
        let densities =
            (clouds.iter()).flat_map(|cloud| probes(cloud).map(|at| kernel.density(cloud, at)));
        kernel.threshold =
            threshold.unwrap_or_else(|| two_digits(0.6 * quantile(densities, 0.4).unwrap_or(1.0)));
        kernel
    }

    /// The density of `cloud` at a position; for a large cloud, that of a sample.
    fn density(&self, cloud: &[Point], at: Point) -> f64 {
        // An even step could pick the same point of every pooled cloud.
        let sample = cloud.iter().step_by(cloud.len().div_ceil(MOST_EXACT) | 1);
        let count = sample.len().max(1) as f64;
        let squares = sample.map(|&point| squared_distance(point, at));
        let near = squares.filter(|&square| square < (NEGLIGIBLE * self.bandwidth).powi(2));
        near.map(|square| self.weight(square)).sum::<f64>() / count
    }

    fn weight(&self, squared_distance: f64) -> f64 {
        (-0.5 * (squared_distance.sqrt() / self.bandwidth).powi(2)).exp()
    }

    /// The point of `cloud`, in its region if any is, whose density is furthest above that of all `others`.
    pub fn peak(&self, cloud: &[Point], others: &[&[Point]]) -> Point {
        let ranked = probes(cloud).map(|at| {
            let own = self.density(cloud, at);
            let others = others.iter().map(|other| self.density(other, at));
            (own >= self.threshold, own - others.fold(0.0, f64::max), at)
        });
        let best = ranked.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.unwrap_or_default().2
    }

    /// The mean of the points around the peak of `cloud`. The mean of all may lie where there is none,
    /// and the peak alone is a point that many clouds share.
    pub fn middle(&self, cloud: &[Point]) -> Point {
        let (peak, reach) = (self.peak(cloud, &[]), MIDDLE * self.bandwidth);
        let near = cloud
            .iter()
            .filter(|&&at| squared_distance(at, peak) <= reach * reach);
        centroid(&Vec::from_iter(near.copied()))
    }

    /// The separate parts of the region of `cloud`, the one with most points first.
    pub fn blobs(&self, cloud: &[Point]) -> Vec<Blob> {
        let inside = |at: Point| self.density(cloud, at) >= self.threshold;
        let joined = |a: Point, b: Point| {
            let along = |t: f64| [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])];
            (1..16).all(|step| inside(along(f64::from(step) / 16.0)))
        };
        let mut left = Vec::from_iter((0..cloud.len()).rev().filter(|&i| inside(cloud[i])));
        let mut blobs = Vec::new();
        while let Some(first) = left.pop() {
            let mut members = vec![first];
            let mut visited = 0;
            while let Some(&member) = members.get(visited) {
                members.extend(left.extract_if(.., |other| joined(cloud[member], cloud[*other])));
                visited += 1;
            }
            members.sort_unstable();
            let points: Vec<Point> = members.iter().map(|&i| cloud[i]).collect();
            let peak = self.peak(&points, &[]);
            blobs.push(Blob { members, peak });
        }
        blobs.sort_by_key(|blob| std::cmp::Reverse(blob.members.len()));
        blobs
    }

    /// The densities at which the shading darkens, from the threshold up.
    pub(crate) fn levels(&self) -> [f64; LEVELS] {
        std::array::from_fn(|level| self.threshold * LEVEL_RATIO.powi(level as i32))
    }

    /// The closed curves that bound each level of shading, from the threshold up.
    pub(crate) fn contours(&self, cloud: &[Point]) -> Vec<Rings> {
        let [low, high] = bounds(cloud.iter().copied());
        // The region ends within bandwidth · √(−2 ln threshold) of a point.
        let room = self.bandwidth * (-2.0 * self.threshold.ln()).max(0.0).sqrt() + self.bandwidth;
        let span = [0, 1].map(|axis| high[axis] - low[axis] + 2.0 * room);
        let step = (self.bandwidth / CELLS_PER_BANDWIDTH).max(span[0].max(span[1]) / MAX_CELLS);
        let mut raster = Raster::new(low.map(|x| x - room), high.map(|x| x + room), step);
        let mass = 1.0 / cloud.len() as f64;
        if cloud.len() > MOST_EXACT {
            let counts = raster.add_masses(cloud.iter().map(|&at| (at, mass)));
            return counts.blurred(self.bandwidth).contours(&self.levels());
        }
        // A Gaussian is a product of one factor an axis, which saves an exponential for each cell.
        for point in cloud {
            let [across, down] = [(0, raster.columns), (1, raster.rows)].map(|(axis, cells)| {
                let factor = |cell| self.weight((raster.middle(axis, cell) - point[axis]).powi(2));
                (0..cells).map(factor).collect::<Vec<_>>()
            });
            let is_near = |&factor: &f64| factor > (-0.5 * NEGLIGIBLE.powi(2)).exp();
            let first = across.iter().position(is_near).unwrap_or(0);
            let near = first..first + across.iter().filter(|factor| is_near(factor)).count();
            let rows = raster.values.chunks_exact_mut(across.len()).zip(down);
            for (row, down) in rows.filter(|row| is_near(&row.1)) {
                add_scaled(&mut row[near.clone()], &across[near.clone()], mass * down);
            }
        }
        raster.contours(&self.levels())
    }
}

/// The points of a cloud, or an even sample of a large one.
fn probes(cloud: &[Point]) -> impl Iterator<Item = Point> {
    let step = cloud.len().div_ceil(MOST_PROBES).max(1);
    cloud.iter().step_by(step).copied()
}

/// A quarter of the median cloud's root-mean-square radius.
fn automatic_bandwidth(clouds: &[Vec<Point>]) -> f64 {
    let radii = clouds.iter().map(|cloud| {
        let center = centroid(cloud);
        let squares = cloud.iter().map(|&at| squared_distance(at, center));
        (squares.sum::<f64>() / cloud.len() as f64).sqrt()
    });
    let [width, height] = [0, 1].map(|axis| {
        let along = || clouds.iter().flatten().map(|point| point[axis]);
        quantile(along(), 0.99).unwrap_or(0.0) - quantile(along(), 0.01).unwrap_or(0.0)
    });
    // Single points and collapsed clouds have no radius, and still need a visible size.
    match (quantile(radii, 0.5).unwrap_or(0.0) / 4.0).max(width.max(height) / 50.0) {
        0.0 => 1.0,
        bandwidth => two_digits(bandwidth),
    }
}

/// Rounded, so that the settings in a caption reproduce its picture exactly.
fn two_digits(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_lies_where_the_density_equals_the_threshold() {
        let kernel = Kernel {
            bandwidth: 0.5,
            threshold: 0.1,
        };
        let cloud = [[0.0, 0.0], [0.6, 0.3], [7.0, -2.0]];
        for (copies, error) in [(1, 0.002), (MOST_EXACT, 0.015)] {
            let outline = &kernel.contours(&cloud.repeat(copies))[0];
            assert_eq!(outline.len(), 2);
            for &at in outline.iter().flatten() {
                assert!((kernel.density(&cloud, at) - 0.1).abs() < error, "{at:?}");
            }
        }
    }
}
