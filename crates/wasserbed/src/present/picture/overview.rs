//! All of a model's items at their places, for a figure and for the explorer's first screen.

use wasserbed_io::quote;
use wasserbed_plot::{Contents, Overview, Point, Spot};

use super::drawing::Picture;
use super::names::name_regions;
use super::plotter::Plotter;
use crate::base::error::train_map;
use crate::base::stop;
use crate::query::meanings::Divider;
use crate::{Diagnostic, Model, Result};

/// In a vocabulary of at least [`LEAST_VOCABULARY`] words, this many of the first are stop words.
const STOP_WORDS: usize = 150;
const LEAST_VOCABULARY: usize = 2000;
/// In naming a region, an item weighs its frequency to this power.
const FREQUENCY_POWER: f64 = 0.2;
const MOST_LABELS: usize = 1000;

/// How many of the `count` most frequent items are too common to describe anything.
pub(super) fn stop_words(model: &Model, count: usize) -> usize {
    let is_vocabulary = model.task() == Some("words") && count >= LEAST_VOCABULARY;
    if is_vocabulary { STOP_WORDS } else { 0 }
}

impl<'a> Plotter<'a> {
    pub fn plot_overview(mut self) -> Result<Picture> {
        let rows = self.model.most_frequent(self.model.len());
        let overview = self.contents(&rows)?.overview;
        if !self.model.is_map() {
            let warning = Diagnostic::warning("this model is no map, so its overview says little");
            self.warnings.push(warning.with(train_map()));
        }
        if let count @ 1.. = overview.outliers() {
            self.warn(format!("dots left out, as too far from the rest: {count}"));
        }
        let title = self.options.title.as_deref().unwrap_or_default();
        let svg = overview.draw(title, &self.overview_caption(&overview));
        Ok(Picture::new(svg, self.warnings))
    }

    /// For these rows of the model, the most frequent first.
    pub(super) fn contents(&mut self, rows: &[usize]) -> Result<Contents<'a>> {
        let model = self.model;
        let mut contents = self.spots(rows)?;
        let mut labels = Vec::from_iter(rows.iter().map(|&row| &model.labels()[row]));
        if let Some(data) = &self.options.data {
            data.fill(&mut contents, &labels)?;
        }
        if let Some(coloring) = &contents.overview.coloring
            && let count @ 1.. = coloring.grey_categories()
        {
            let column = quote(&coloring.name);
            self.warn(format!(
                "categories of {column} that share one grey, for lack of colours: {count}"
            ));
        }
        if contents.label_column.is_some() {
            labels.iter_mut().for_each(|item| *item = self.label(item));
        }
        let skipped = stop_words(model, rows.len());
        let labelled = labels.iter().map(|&label| label.into()).enumerate();
        contents.overview.labels = labelled.skip(skipped).take(MOST_LABELS).collect();
        if model.is_map() {
            contents.overview.find_regions();
            let weights = Vec::from_iter((0..rows.len()).map(|item| match model.counts() {
                _ if item < skipped => 0.0,
                Some(counts) => (counts[rows[item]] as f64).powf(FREQUENCY_POWER),
                // Files of vectors tend to begin with their most frequent items.
                None => ((item + LEAST_VOCABULARY) as f64).powf(-FREQUENCY_POWER),
            }));
            name_regions(&mut contents, &labels, &weights);
        }
        Ok(contents)
    }

    /// The spots and, on a map, the place that each point is in.
    fn spots(&self, rows: &[usize]) -> Result<Contents<'a>> {
        let clouds = rows.iter().map(|&row| self.cloud(row)).enumerate();
        let (mut spots, mut places) = (Vec::new(), Vec::new());
        if self.model.is_map() {
            let (divider, size) = (Divider::new(self.model)?, self.model.geometry().points);
            places.resize(rows.len() * size, 0);
            for (item, cloud) in clouds {
                stop::check()?;
                for (members, place) in divider.places(rows[item]).iter().zip(0..=u16::MAX) {
                    (members.iter()).for_each(|point| places[item * size + point] = place);
                    let points: Vec<Point> = members.iter().map(|&point| cloud[point]).collect();
                    // The peak, since the mean may lie where the item has no point.
                    let at = self.kernel.peak(&points, &[]);
                    let share = points.len() as f64 / size as f64;
                    spots.push(Spot { item, at, share });
                }
            }
        } else {
            spots.extend(clouds.map(|(item, cloud)| Spot::at_middle(item, &cloud)));
        }
        Ok(Contents {
            overview: Overview::new(spots),
            places,
            ..Contents::default()
        })
    }

    pub(super) fn overview_caption(&self, overview: &Overview) -> String {
        let dots = match self.model.is_map() {
            true => "An item has a dot at each of its places, sized by its share there. Gaps between far regions say little. ".into(),
            false => format!(
                "This model is no map: a dot is only the middle of a cloud, and near dots may be unrelated. {}\
                 For a map, train vectors or words in 2 dimensions, or a graph with the fit “map”. ",
                self.caveats()
            ),
        };
        match overview.outliers() {
            0 => dots,
            outliers => format!("{dots}Dots too far out for the frame: {outliers}."),
        }
    }
}
