//! The projection and the kernel that all pictures of one model share.

use wasserbed_plot::{Kernel, Palette, Point, Projection};

use crate::model::Place;
use crate::present::data::ItemData;
use crate::{Diagnostic, Error, Geometry, Ground, Model, Result};

/// Both are fitted to at most this many clouds, and to fewer if they are large.
const MOST_CLOUDS: usize = 2000;
const MOST_WORK: usize = 200_000_000;
/// On a map, the bandwidth as a share of its width: two points of one place then have one outline.
const MAP_BANDWIDTH: f64 = 0.018;
/// And the threshold, in points: a lone point is marked, but is no region.
const MAP_THRESHOLD: f64 = 1.1;

/// The caption's sentence on overflow places.
pub(super) const HOLLOW: &str =
    "What is hollow is overflow: it keeps neighbours, and is no meaning. ";

/// How clouds are drawn.
#[derive(Clone, Debug, Default)]
pub struct PlotOptions {
    /// Shown above the picture.
    pub title: Option<String>,
    /// The width of the Gaussian kernel, in the units of the points; chosen for the model if `None`.
    pub bandwidth: Option<f64>,
    /// The density at the outline, between 0 and 1; chosen for the model if `None`.
    pub threshold: Option<f64>,
    /// Gives each item or class a panel of its own, on shared axes.
    pub side_by_side: bool,
    /// Labels each blob of an item with up to this many related items that have most mass there. On a
    /// map the blobs are its [meanings](Model::meanings). If `None`, three on a map and otherwise none.
    pub blob_labels: Option<usize>,
    /// Takes texts to [embed](Model::embed), not labels.
    pub text: bool,
    /// Colours the dots of an [overview](Model::overview), or those behind the clouds.
    pub data: Option<ItemData>,
    /// The colours of the data's classes or scale, or else of the regions or the clouds.
    pub palette: Option<Palette>,
    /// Writes no names on the picture. Its key stays.
    pub hides_labels: bool,
}

/// Makes one picture or page.
pub struct Plotter<'a> {
    pub model: &'a Model,
    pub options: &'a PlotOptions,
    pub projection: Projection,
    pub kernel: Kernel,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Plotter<'a> {
    /// The fit depends on the model and the options alone, so that any two pictures can be compared.
    pub fn new(model: &'a Model, options: &'a PlotOptions) -> Result<Self> {
        let (mut bandwidth, mut threshold) = (options.bandwidth, options.threshold);
        if let Some(bad) = bandwidth.filter(|given| !(1e-40..=1e40).contains(given)) {
            let problem = format!("must be from 1e-40 to 1e40, not {bad:?}");
            return Err(Error::option("bandwidth", problem));
        }
        if let Some(bad) = threshold.filter(|&given| !(given > 0.0 && given < 1.0)) {
            let problem = format!("must be above 0 and below 1, not {bad}");
            return Err(Error::option("threshold", problem));
        }
        let Geometry { points, dim, .. } = *model.geometry();
        let count = (MOST_WORK / (points * (dim * dim + 20 * points))).clamp(16, MOST_CLOUDS);
        let sample = model.clouds(&model.most_frequent(count));
        let projection = Projection::fit(&sample, dim);
        let clouds = Vec::from_iter(sample.chunks(points * dim).map(|it| projection.apply(it)));
        if model.is_map() {
            let width = f64::from(model.width()).max(1.0);
            bandwidth.get_or_insert(MAP_BANDWIDTH * width);
            threshold.get_or_insert((MAP_THRESHOLD / points as f64).min(0.5));
        }
        Ok(Self {
            model,
            options,
            projection,
            kernel: Kernel::fit(&clouds, bandwidth, threshold),
            warnings: Vec::from_iter(options.data.as_ref().and_then(ItemData::idle_warning)),
        })
    }

    pub fn cloud(&self, row: usize) -> Vec<Point> {
        self.projection.apply(self.model.cloud(row))
    }

    /// Where a place of `cloud` is drawn.
    pub(crate) fn position(&self, cloud: &[Point], place: &Place) -> Point {
        let points = Vec::from_iter(place.points.iter().map(|&point| cloud[point]));
        self.kernel.middle(&points)
    }

    /// The rows of the `count` most frequent items that have a place, of which there must be one.
    pub fn shown_rows(&self, count: usize) -> Result<Vec<usize>> {
        let rows = Some(self.model.most_frequent(count)).filter(|rows| !rows.is_empty());
        rows.ok_or_else(|| Error::data("every item is unplaced, so there is nothing to draw"))
    }

    /// What an item is shown as.
    pub fn label<'s>(&'s self, item: &'s str) -> &'s str {
        let chosen = self.options.data.as_ref().and_then(|data| data.label(item));
        let heading = || self.model.heading(self.model.labels().find(item)?);
        let heading = || self.model.has_members().then(heading).flatten();
        chosen.or_else(heading).unwrap_or(item)
    }

    pub fn warn(&mut self, text: String) {
        self.warnings.push(Diagnostic::warning(text));
    }

    /// Sentences on how the plane differs from the model's own space.
    pub fn caveats(&self) -> String {
        let geometry = self.model.geometry();
        let kept = 100.0 * self.projection.variance_kept;
        let plane = match geometry.dim {
            1 => "The points lie on a line. ".into(),
            2 => String::new(),
            dim => format!(
                "The {dim} dimensions are projected onto the model's two main axes, which hold {kept:.0}% of the variance. "
            ),
        };
        let one_unit = "One unit of the axes is a distance of";
        let unit = match geometry.scale {
            1.0 => String::new(),
            scale @ 0.01..1e5 => format!("{one_unit} {}. ", (scale * 1e3).round() / 1e3),
            scale => format!("{one_unit} {scale:.2e}. "),
        };
        plane + &unit + &match geometry.ground {
            Ground::Euclidean => String::new(),
            Ground::Hyperbolic => "Points are tangent vectors of hyperbolic space: gaps far from the origin are larger than they look. ".into(),
            ground => format!("Distances between points are {ground}. "),
        }
    }
}
