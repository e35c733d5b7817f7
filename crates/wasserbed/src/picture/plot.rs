//! Items and classes of items as densities.

use wasserbed_plot::{Figure, Layer, Panel, Tag};

use super::view::View;
use super::{Class, Picture};
use crate::{Error, Model, Result};

/// Past this many, colours and marks repeat.
const MOST_LAYERS: usize = 35;
/// Past this many, the names of a class's members would hide its shape.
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
            let entry = |other: &str| {
                Ok(format!(
                    "to {other} {}",
                    rounded(self.distance(first, other)?)
                ))
            };
            let entries = others
                .iter()
                .map(|other| entry(other.as_ref()))
                .collect::<Result<Vec<_>>>()?;
            caption += &format!("Distance from {first} {}. ", entries.join(", "));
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
        let view = View::new(self, options.bandwidth, options.threshold)?;
        let layers = classes
            .iter()
            .map(|class| view.class_layer(class))
            .collect::<Result<_>>()?;
        let caption = "A class pools the clouds of its items. ";
        Ok(Picture(view.figure(layers, caption, options).draw()))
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

    fn class_layer(&self, Class { name, items }: &Class) -> Result<Layer> {
        if items.is_empty() {
            return Err(Error::Data(format!("the class {name:?} has no items")));
        }
        let mut layer = Layer {
            name: name.clone(),
            ..Layer::default()
        };
        for item in items {
            let cloud = self.cloud(self.model.index(item)?);
            let at = self
                .kernel
                .peak(&cloud)
                .filter(|_| items.len() <= MOST_NAMED_MEMBERS);
            layer.tags.extend(at.map(|at| Tag {
                at,
                lines: vec![item.clone()],
                ..Tag::default()
            }));
            layer.points.extend(cloud);
        }
        Ok(layer)
    }

    pub(super) fn figure(
        &self,
        layers: Vec<Layer>,
        caption: &str,
        options: &PlotOptions,
    ) -> Figure {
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
