//! Items, classes of items and transport plans, drawn as densities.

use std::collections::BTreeSet;

use wasserbed_io::quote;
use wasserbed_plot::{Figure, Flow, Layer, Point, Tag, number};

use super::class::Class;
use super::drawing::{Picture, Subject};
use super::explain::{Explanation, Place};
use super::moves::Move;
use super::plotter::{HOLLOW, Plotter};
use crate::base::error::{numeric, on};
use crate::{Diagnostic, Error, Remedy, Result, warn_about};

/// More than this cannot be told apart.
const MOST_LAYERS: usize = 35;
/// The caption lists the items of a class of up to this many.
const MOST_NAMED_MEMBERS: usize = 12;
/// A picture numbers the ends of this many of the main moves.
const MOST_NUMBERED: usize = 48;
/// The most dots behind a picture of a map.
const MOST_DOTS: usize = 40_000;

impl Plotter<'_> {
    pub fn plot_items(mut self, items: &[&str]) -> Result<Picture> {
        check_count("items", items.len())?;
        // As in a distance, a directed model's first node is a source, and the others are targets.
        let (model, is_text) = (self.model, self.options.text);
        let row = |at: usize| model.index_in_role(items[at], at.min(1)).ok();
        let label = |at| {
            row(at)
                .filter(|_| !is_text)
                .map_or(items[at], |row| &model.labels()[row])
        };
        let items = &Vec::from_iter((0..items.len()).map(label));
        let layers = self.layers(items)?;
        let mut tags = layers.iter().flat_map(|layer| &layer.tags);
        let mut caption = String::from(match tags.any(|tag| !tag.lines.is_empty()) {
            true if self.model.has_members() => {
                "Each place has its share of the points, and what is there. "
            }
            true if self.model.is_map() => {
                "Each meaning has its share of the points, and the items that describe it. "
            }
            true => "Each blob lists the related items that have most mass in it. ",
            false => "",
        });
        if (2..=5).contains(&items.len()) {
            let (first, mut entries) = (items[0], Vec::new());
            for other in &items[1..] {
                let distance = match self.options.text {
                    true => self.model.text_distance(first, other)?,
                    false => self.model.distance(first, other)?,
                };
                entries.push(match distance.is_finite() {
                    true => format!("{} from “{other}”", number(distance, 3)),
                    false => format!("joined by no path to “{other}”"),
                });
            }
            caption += &format!("Distances: “{first}” is {}.", entries.join(", "));
        }
        self.draw(layers, Vec::new(), String::new(), &caption)
    }

    pub fn plot_classes(mut self, classes: &[Class]) -> Result<Picture> {
        check_count("classes", classes.len())?;
        let text = self.options.text;
        if text || self.options.blob_labels > Some(0) {
            let name = if text { "text" } else { "blob_labels" };
            let problem = "applies to items, not to classes; leave it out";
            return Err(Error::option(name, problem));
        }
        let mut layers = Vec::new();
        let mut caption = String::from("A class pools the clouds of its items.");
        for Class { name, items } in classes {
            match items.len() {
                0 => {
                    return Err(Error::data(format!(
                        "the class {} has no items",
                        quote(name)
                    )));
                }
                1..=MOST_NAMED_MEMBERS => caption += &format!(" {name}: {}.", items.join(", ")),
                _ => {}
            }
            let rows = items.iter().map(|item| self.model.index(item));
            let (mut rows, model) = (rows.collect::<Result<Vec<_>>>()?, self.model);
            let unplaced = rows.extract_if(.., |row| !model.is_placed(*row));
            let unplaced = Vec::from_iter(unplaced.map(|row| &model.labels()[row]));
            if rows.is_empty() {
                let cause = format!("every item of the class {} is unplaced", quote(name));
                return Err(Error::data(cause));
            }
            warn_about(&mut self.warnings, "unplaced items, left out", &unplaced);
            layers.push(self.layer(name, &rows));
        }
        self.fit_threshold(&layers);
        self.draw(layers, Vec::new(), String::new(), &caption)
    }

    pub fn plot_plan(mut self, plan: &Explanation, a: &str, b: &str) -> Result<Picture> {
        if self.options.side_by_side {
            let problem = "cannot show a plan, whose arrows join two clouds; leave it out";
            return Err(Error::option("side_by_side", problem));
        }
        let [a, b] = match self.options.text {
            true => [a, b],
            false => self.model.ends(a, b)?,
        };
        let mut layers = self.layers(&[a, b])?;
        number_marks(plan, &mut layers);
        let sources = plan.moves.iter().fold(1, |most, it| most.max(it.from + 1));
        // Far points all cost the same, so between two places the moves are many and thin.
        let mut ends = [0, 1].map(|side| layers[side].points.clone());
        for (ends, places) in ends.iter_mut().zip(plan.places.iter().flatten()) {
            for Place { points, .. } in places {
                let own = Vec::from_iter(points.iter().map(|&point| ends[point]));
                let peak = self.kernel.peak(&own, &[]);
                points.iter().for_each(|&point| ends[point] = peak);
            }
        }
        let flow = |step: &Move| Flow {
            from: ends[0][step.from],
            to: ends[1][step.to],
            share: step.mass * sources as f64,
        };
        let flows = plan.moves.iter().map(flow).collect();
        let title = match plan.distance.is_finite() {
            true => format!("{a} → {b}: distance {}", number(plan.distance, 3)),
            false => format!("{a} → {b}: no path"),
        };
        let title = match plan.rank_in_words() {
            Some(rank) => format!("{title}, {}", plan.unrelated_in_words().unwrap_or(&rank)),
            None => title,
        };
        let caption = match plan.moves.is_empty() {
            true => "The gap between these clouds is not their distance.",
            false => "A thicker arrow carries more mass; the thinnest are left out.",
        };
        self.draw(layers, flows, title, caption)
    }

    /// Draws over the rest of a map, or over the items that the user's data colours. The options'
    /// title replaces `title`.
    fn draw(
        mut self,
        mut layers: Vec<Layer>,
        flows: Vec<Flow>,
        title: String,
        caption: &str,
    ) -> Result<Picture> {
        let (model, options) = (self.model, self.options);
        let mut tags = layers.iter().flat_map(|layer| &layer.tags);
        let mut panel_titles = Vec::new();
        if options.side_by_side {
            panel_titles.extend(
                layers
                    .iter()
                    .map(|layer| self.label(&layer.name).to_owned()),
            );
        } else if layers.len() > 1 && tags.all(|tag| tag.heading.is_empty()) {
            self.name_layers(&mut layers);
        }
        if model.geometry().dim > 2 && !options.side_by_side {
            let text = "this is a projection, in which clouds overlap more than they do";
            let remedy = match flows.is_empty() {
                true => Remedy::new(
                    "try {}, or train with {}",
                    [on("side_by_side"), numeric("dim", 2)],
                ),
                false => Remedy::new("train with {}", [numeric("dim", 2)]),
            };
            self.warnings.push(Diagnostic::warning(text).with(remedy));
        }
        for Layer { name, tags, .. } in &mut layers {
            for item in tags.iter_mut().flat_map(|tag| &mut tag.lines).chain([name]) {
                *item = self.label(item).into();
            }
        }
        let mut colored = None;
        if options.data.is_some() {
            let overview = self.contents(&model.most_frequent(model.len()))?.overview;
            colored = overview.coloring.is_some().then_some(overview);
        }
        let backdrop = if model.is_map() {
            let points = model.placed_points();
            // An even step could pick the same point of every cloud.
            let dots = points.iter().step_by(points.len().div_ceil(MOST_DOTS) | 1);
            dots.map(|at| at.map(f64::from)).collect()
        } else {
            let spots = colored.iter().flat_map(|overview| &overview.spots);
            spots.map(|spot| spot.at).collect()
        };
        let has_overflow = layers.iter().any(|layer| layer.is_hollow.contains(&true));
        let names = Vec::from_iter(layers.iter().map(|layer| &*layer.name));
        let palette = self.palette(colored.as_ref().and_then(|it| it.coloring.as_ref()), &names)?;
        if options.hides_labels {
            layers.iter_mut().for_each(|layer| layer.tags.clear());
        }
        let mut figure = Figure {
            title: options.title.clone().unwrap_or(title),
            caption: self.caveats() + if has_overflow { HOLLOW } else { "" } + caption,
            kernel: self.kernel,
            vertical_axis: model.geometry().dim > 1,
            layers,
            panel_titles,
            flows,
            backdrop,
            colored,
        };
        palette.inspect(|palette| figure.paint(palette));
        figure.colored.iter().for_each(|it| self.warn_of_grey(it));
        Ok(Picture::of(Subject::Figure(figure), self.warnings))
    }

    /// Puts the name of each layer where it stands out most from the others.
    fn name_layers(&self, layers: &mut [Layer]) {
        for index in 0..layers.len() {
            let mut others: Vec<&[Point]> = layers.iter().map(|it| &it.points[..]).collect();
            let own = others.remove(index);
            let tag = Tag::new(self.kernel.peak(own, &others), &layers[index].name);
            layers[index].tags.push(tag);
        }
    }
}

/// Gives the two layers of a plan the numbers that its table has for their places or points.
fn number_marks(plan: &Explanation, layers: &mut [Layer]) {
    for (side, Layer { points, tags, .. }) in layers.iter_mut().enumerate() {
        let tag = |number: usize, point: usize| Tag {
            at: points[point],
            heading: String::new(),
            lines: vec![number.to_string()],
        };
        match &plan.places {
            // The meanings come first, and have a tag each.
            Some(places) => {
                for (number, tag) in tags.iter_mut().enumerate() {
                    tag.heading.insert_str(0, &format!("{number}: "));
                }
                let overflow = places[side].iter().filter(|place| place.overflow);
                tags.extend(overflow.map(|place| tag(place.index, place.points[0])));
            }
            None if plan.words.is_some() => {}
            None => {
                let ends = plan.main_moves.iter().map(|it| [it.from, it.to][side]);
                let ends = BTreeSet::from_iter(ends.take(MOST_NUMBERED));
                tags.extend(ends.into_iter().map(|point| tag(point, point)));
            }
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
