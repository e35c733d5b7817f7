//! The projection and the kernel that all pictures of one model share.

use std::cmp::Reverse;

use wasserbed_plot::{Kernel, Point, Projection};

use crate::{Error, Geometry, Ground, Model, Result};

/// The view is fitted to at most this many clouds, and to fewer if they are large.
const MOST_CLOUDS: usize = 2000;
const MOST_WORK: usize = 200_000_000;

pub(super) struct View<'a> {
    pub model: &'a Model,
    pub projection: Projection,
    pub kernel: Kernel,
}

impl<'a> View<'a> {
    /// Depends on the model and the settings alone, so that any two pictures can be compared.
    pub fn new(model: &'a Model, bandwidth: Option<f64>, threshold: Option<f64>) -> Result<Self> {
        if let Some(bandwidth) = bandwidth.filter(|bandwidth| !(1e-40..=1e40).contains(bandwidth)) {
            return Err(Error::option(
                "bandwidth",
                format!("must be from 1e-40 to 1e40, not {bandwidth:?}"),
            ));
        }
        if let Some(threshold) =
            threshold.filter(|&threshold| !(threshold > 0.0 && threshold < 1.0))
        {
            return Err(Error::option(
                "threshold",
                format!("must be above 0 and below 1, not {threshold}"),
            ));
        }
        let Geometry { points, dim, .. } = *model.geometry();
        let count = (MOST_WORK / (points * (dim * dim + 20 * points))).clamp(16, MOST_CLOUDS);
        let sample = model.clouds(&most_frequent(model, count));
        let projection = Projection::fit(&sample, dim);
        let clouds: Vec<_> = sample
            .chunks(points * dim)
            .map(|cloud| projection.apply(cloud))
            .collect();
        let kernel = Kernel::fit(&clouds, bandwidth, threshold);
        Ok(Self {
            model,
            projection,
            kernel,
        })
    }

    pub fn cloud(&self, row: usize) -> Vec<Point> {
        self.projection.apply(self.model.cloud(row))
    }

    /// Sentences on how the plane differs from the model's own space.
    pub fn caveats(&self) -> String {
        let Geometry {
            dim, ground, scale, ..
        } = *self.model.geometry();
        let kept = 100.0 * self.projection.variance_kept();
        let plane = match dim {
            1 => "The points lie on a line. ".into(),
            2 => String::new(),
            _ => format!(
                "The {dim} dimensions are projected onto the model's two main axes, which hold {kept:.0}% of the variance. "
            ),
        };
        let unit = match scale {
            1.0 => String::new(),
            0.01..1e5 => format!(
                "One unit of the axes is a distance of {}. ",
                (scale * 1e3).round() / 1e3
            ),
            _ => format!("One unit of the axes is a distance of {scale:.2e}. "),
        };
        plane + &unit + &match ground {
            Ground::Euclidean => String::new(),
            Ground::Hyperbolic => "Points are tangent vectors of hyperbolic space: gaps far from the origin are larger than they look. ".into(),
            _ => format!("Distances between points are {ground}. "),
        }
    }
}

/// The rows of the `count` most frequent items, in that order; without counts, the first rows.
pub(super) fn most_frequent(model: &Model, count: usize) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..model.len()).collect();
    if let Some(counts) = model.counts() {
        rows.sort_by_key(|&row| Reverse(counts[row]));
    }
    rows.truncate(count);
    rows
}
