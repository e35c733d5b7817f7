//! Items and classes of items as densities.

use wasserbed_plot::{Figure, Layer, Panel, Point, Tag};

use super::view::View;
use super::{Class, ItemData, Picture};
use crate::{Error, Model, Result};

/// More than this cannot be told apart.
const MOST_LAYERS: usize = 35;
/// The caption lists the items of a class of up to this many.
const MOST_NAMED_MEMBERS: usize = 12;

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
    /// map those are its [meanings](Model::meanings), which by default get three.
    pub blob_labels: usize,
    /// On a map, leaves out the labels that meanings get by default.
    pub hide_meanings: bool,
    /// Takes texts to [embed](Model::embed), not labels.
    pub text: bool,
    /// Colours the dots of an [overview](Model::overview), or those behind the clouds.
    pub data: Option<ItemData>,
}

impl PlotOptions {
    /// Sets `blob_labels` as a user gave it, for whom 0 means none even on a map.
    pub fn set_blob_labels(&mut self, count: Option<usize>) {
        (self.blob_labels, self.hide_meanings) = (count.unwrap_or(0), count == Some(0));
    }
}

impl Model {
    /// Draws the density of each item's cloud.
    pub fn plot(&self, items: &[impl AsRef<str>], options: &PlotOptions) -> Result<Picture> {
        check_count("items", items.len())?;
        let mut view = View::new(self, options.bandwidth, options.threshold)?;
        let layers = view.layers(&Vec::from_iter(items.iter().map(AsRef::as_ref)), options)?;
        let mut tags = layers.iter().flat_map(|layer| &layer.tags);
        let mut caption = String::from(match tags.any(|tag| !tag.lines.is_empty()) {
            true if self.is_map() => {
                "Each meaning has its share of the points, and the items nearest to it. "
            }
            true => "Each blob lists the related items that have most mass in it. ",
            false => "",
        });
        if let [first, others @ ..] = items
            && (1..=4).contains(&others.len())
        {
            let first = first.as_ref();
            let distance = if options.text {
                Self::text_distance
            } else {
                Self::distance
            };
            let entry = |other| {
                Ok(format!(
                    "{} from “{other}”",
                    rounded(distance(self, first, other)?)
                ))
            };
            let entries = others
                .iter()
                .map(|other| entry(other.as_ref()))
                .collect::<Result<Vec<_>>>()?;
            caption += &format!("Distances: “{first}” is {}.", entries.join(", "));
        }
        view.draw(
            view.figure(layers, &caption, options),
            options.data.as_ref(),
        )
    }

    /// Draws one density for each class, from the points of all its items.
    pub fn plot_classes(&self, classes: &[Class], options: &PlotOptions) -> Result<Picture> {
        check_count("classes", classes.len())?;
        for (name, is_set) in [
            ("blob_labels", options.blob_labels > 0),
            ("text", options.text),
        ] {
            if is_set {
                return Err(Error::option(
                    name,
                    "applies to items, not to classes; leave it out",
                ));
            }
        }
        let mut view = View::new(self, options.bandwidth, options.threshold)?;
        let mut layers = Vec::new();
        let mut caption = String::from("A class pools the clouds of its items.");
        for Class { name, items } in classes {
            match items.len() {
                0 => {
                    return Err(Error::data(format!(
                        "the class {} has no items",
                        wasserbed_io::quote(name)
                    )));
                }
                1..=MOST_NAMED_MEMBERS => caption += &format!(" {name}: {}.", items.join(", ")),
                _ => {}
            }
            let rows = items
                .iter()
                .map(|item| self.index(item))
                .collect::<Result<Vec<_>>>()?;
            let points = view.projection.apply(&self.clouds(&rows));
            layers.push(Layer {
                name: name.clone(),
                points,
                tags: Vec::new(),
            });
        }
        view.fit_threshold(&layers, options);
        view.draw(
            view.figure(layers, &caption, options),
            options.data.as_ref(),
        )
    }
}

impl View<'_> {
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
        let mut tags = layers.iter().flat_map(|layer| &layer.tags);
        if !options.side_by_side && layers.len() > 1 && tags.all(|tag| tag.heading.is_empty()) {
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
        _ => Err(Error::data(format!(
            "a picture takes from 1 to {MOST_LAYERS} {name}, not {count}"
        ))),
    }
}

pub(super) fn rounded(distance: f64) -> String {
    wasserbed_plot::number(distance, 3)
}
