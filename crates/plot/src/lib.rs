//! Pictures of point clouds, and line charts, as SVG and PNG.
//!
//! A [`Projection`] takes clouds to the plane, a [`Kernel`] turns them into densities, and a [`Figure`]
//! draws those. An [`Overview`] shows all items at once, and a [`Chart`] draws measurements. Each gives
//! the text of an SVG document. A [`Page`] is the explorer, and a [`Scene`] is for another library to draw.

mod axis;
mod chart;
mod coloring;
mod density;
mod explorer;
mod figure;
mod labels;
mod legend;
mod overview;
mod palette;
#[cfg(feature = "png")]
pub mod png;
mod projection;
mod raster;
mod scene;
mod svg;
mod text;
mod user_palette;

pub use axis::number;
pub use chart::{Chart, ChartPanel, Measurement, Series};
pub use coloring::Coloring;
pub use density::{Blob, Kernel};
pub use explorer::{Bridge, Contents, Metric, Page, Paths, Reasons, SetMembers, TextColumn};
pub use figure::{Figure, Flow, Layer, Tag};
pub use overview::{Overview, Region, RegionColumn, Spot};
pub use projection::Projection;
pub use scene::Scene;
pub use user_palette::{Palette, Rgb};

/// A position in the plane.
pub type Point = [f64; 2];

fn squared_distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
}

fn centroid(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|at| at[axis]).sum::<f64>() / points.len() as f64)
}

/// The lowest and the highest corner of the box around `points`.
fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let boxes = points.map(|point| [point, point]);
    let union = boxes.reduce(|[[left, low], [right, high]], [[x, y], _]| {
        [[left.min(x), low.min(y)], [right.max(x), high.max(y)]]
    });
    union.unwrap_or_default()
}

fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// sums += factor · values
fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    (sums.iter_mut().zip(values)).for_each(|(sum, value)| *sum += factor * value);
}
