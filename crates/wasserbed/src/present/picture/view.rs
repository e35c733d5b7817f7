//! The projection and the kernel that all pictures of one model share.

use wasserbed_plot::{Figure, Kernel, Point, Projection};

use super::{ItemData, Picture};
use crate::model::grid;
use crate::{Error, Geometry, Ground, Model, Result};

/// The view is fitted to at most this many clouds, and to fewer if they are large.
const MOST_CLOUDS: usize = 2000;
const MOST_WORK: usize = 200_000_000;
/// On a map, the bandwidth as a share of its width: two points of one place then have one outline.
const MAP_BANDWIDTH: f64 = 0.018;
/// And the threshold, in points: a lone point is marked, but is no region.
const MAP_THRESHOLD: f64 = 1.1;
/// The most dots behind a picture of a map.
const MOST_DOTS: usize = 40_000;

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
        let sample = model.clouds(&model.most_frequent(count));
        let projection = Projection::fit(&sample, dim);
        let clouds: Vec<_> = sample
            .chunks(points * dim)
            .map(|cloud| projection.apply(cloud))
            .collect();
        let (bandwidth, threshold) = match model.is_map() {
            true => {
                let width = f64::from(grid::width(model.points().as_chunks().0)).max(1.0);
                let lone = (MAP_THRESHOLD / points as f64).min(0.5);
                (
                    bandwidth.or(Some(MAP_BANDWIDTH * width)),
                    threshold.or(Some(lone)),
                )
            }
            false => (bandwidth, threshold),
        };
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

    /// A figure of a map is drawn over the rest of that map, and any figure over items that `data` colours.
    pub fn draw(&self, mut figure: Figure, data: Option<&ItemData>) -> Result<Picture> {
        let model = self.model;
        let relabel = |item: &mut String| {
            data.and_then(|data| data.label(item))
                .inspect(|label| item.clone_from(label));
        };
        for layer in &mut figure.layers {
            relabel(&mut layer.name);
            (layer.tags.iter_mut().flat_map(|tag| &mut tag.lines)).for_each(relabel);
        }
        let overview = data
            .map(|_| self.contents(&model.most_frequent(model.len()), data))
            .transpose()?;
        let colored = overview
            .map(|contents| contents.overview)
            .filter(|overview| overview.coloring.is_some());
        let dots = match &colored {
            _ if model.is_map() => {
                let points = model.points().as_chunks::<2>().0;
                // An odd step does not keep to the same point of every cloud.
                let dots = points.iter().step_by(points.len().div_ceil(MOST_DOTS) | 1);
                (self.projection).apply(&Vec::from_iter(dots.flatten().copied()))
            }
            Some(overview) => overview.spots.iter().map(|spot| spot.at).collect(),
            None => Vec::new(),
        };
        Ok(Picture(figure.draw_over(&dots, colored.as_ref())))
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
