//! Items and classes of items as densities.

use wasserbed_plot::{Figure, Kernel, Layer, Panel, Point, Tag};

use super::view::View;
use super::{Class, Picture};
use crate::{Error, Model, Result};

/// Past this many, colours and marks repeat.
const MOST_LAYERS: usize = 35;
/// The caption lists the items of a class of up to this many.
const MOST_NAMED_MEMBERS: usize = 12;

/// How clouds are drawn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlotOptions {
    /// Shown above the picture.
    pub title: Option<String>,
    /// The width of the Gaussian kernel, in the units of the points; chosen for the model if `None`.
    pub bandwidth: Option<f64>,
    /// The density at the outline, between 0 and 1; chosen for the model if `None`.
    pub threshold: Option<f64>,
    /// Gives each item or class a panel of its own, on shared axes.
    pub side_by_side: bool,
    /// Labels each blob of an item with up to this many related items that have most mass there.
    pub blob_labels: usize,
}

impl Model {
    /// Draws the density of each item's cloud.
    pub fn plot(&self, items: &[impl AsRef<str>], options: &PlotOptions) -> Result<Picture> {
        check_count("items", items.len())?;
        let view = View::new(self, options.bandwidth, options.threshold)?;
        let rows = items
            .iter()
            .map(|item| self.index(item.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        let layers = view.layers(&rows, options.blob_labels)?;
        let mut caption = String::new();
        if options.blob_labels > 0 {
            caption += "Each blob lists the related items that have most mass in it. ";
        }
        if let [first, others @ ..] = items
            && (1..=4).contains(&others.len())
        {
            let first = first.as_ref();
            let entry = |other| {
                Ok(format!(
                    "{} from “{other}”",
                    rounded(self.distance(first, other)?)
                ))
            };
            let entries = others
                .iter()
                .map(|other| entry(other.as_ref()))
                .collect::<Result<Vec<_>>>()?;
            caption += &format!("Distances: “{first}” is {}.", entries.join(", "));
        }
        Ok(Picture(view.figure(layers, &caption, options).draw()))
    }

    /// Draws one density for each class, from the points of all its items.
    pub fn plot_classes(&self, classes: &[Class], options: &PlotOptions) -> Result<Picture> {
        check_count("classes", classes.len())?;
        if options.blob_labels > 0 {
            return Err(Error::option(
                "blob_labels",
                "applies to items, not to classes; leave it out",
            ));
        }
        let mut view = View::new(self, options.bandwidth, options.threshold)?;
        let (mut layers, mut clouds) = (Vec::new(), Vec::new());
        let mut caption = String::from("A class pools the clouds of its items.");
        for Class { name, items } in classes {
            match items.len() {
                0 => return Err(Error::Data(format!("the class {name:?} has no items"))),
                1..=MOST_NAMED_MEMBERS => caption += &format!(" {name}: {}.", items.join(", ")),
                _ => {}
            }
            let rows = items
                .iter()
                .map(|item| self.index(item))
                .collect::<Result<Vec<_>>>()?;
            let points = view.projection.apply(&self.clouds(&rows));
            clouds.push(points.clone());
            layers.push(Layer {
                name: name.clone(),
                points,
                tags: Vec::new(),
            });
        }
        // A pool is spread more thinly than one cloud, and could vanish under the model's threshold.
        view.kernel = Kernel::fit(&clouds, Some(view.kernel.bandwidth), options.threshold);
        Ok(Picture(view.figure(layers, &caption, options).draw()))
    }
}

impl View<'_> {
    pub(super) fn layers(&self, rows: &[usize], blob_labels: usize) -> Result<Vec<Layer>> {
        let layer = |&row: &usize| {
            let tags = if blob_labels > 0 {
                self.blob_tags(row, blob_labels)?
            } else {
                Vec::new()
            };
            Ok(Layer {
                name: self.model.labels()[row].into(),
                points: self.cloud(row),
                tags,
            })
        };
        rows.iter().map(layer).collect()
    }

    /// Puts the name of each layer where it stands out most from the others.
    fn name_layers(&self, layers: &mut [Layer]) {
        for index in 0..layers.len() {
            let others = layers
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != index);
            let rivals: Vec<&[Point]> = others.map(|(_, layer)| &layer.points[..]).collect();
            let peak = self.kernel.peak(&layers[index].points, &rivals);
            let Layer { name, tags, .. } = &mut layers[index];
            tags.extend(peak.map(|at| Tag {
                at,
                heading: name.clone(),
                ..Tag::default()
            }));
        }
    }

    pub(super) fn figure(
        &self,
        mut layers: Vec<Layer>,
        caption: &str,
        options: &PlotOptions,
    ) -> Figure {
        if !options.side_by_side && layers.len() > 1 {
            self.name_layers(&mut layers);
        }
        let all = || 0..layers.len();
        let own_panel = |index: usize| Panel {
            title: layers[index].name.clone(),
            layers: vec![index],
            outlines: all()
                .filter(|&other| other != index && layers.len() <= 4)
                .collect(),
            ..Panel::default()
        };
        let panels = if options.side_by_side {
            all().map(own_panel).collect()
        } else {
            vec![Panel {
                layers: all().collect(),
                ..Panel::default()
            }]
        };
        Figure {
            title: options.title.clone().unwrap_or_default(),
            caption: self.caveats() + caption,
            kernel: self.kernel,
            vertical_axis: self.model.geometry().dim > 1,
            layers,
            panels,
        }
    }
}

fn check_count(name: &str, count: usize) -> Result<()> {
    match count {
        1..=MOST_LAYERS => Ok(()),
        _ => Err(Error::Data(format!(
            "a picture takes from 1 to {MOST_LAYERS} {name}, not {count}"
        ))),
    }
}

pub(super) fn rounded(distance: f64) -> String {
    wasserbed_plot::number(distance, 3)
}
