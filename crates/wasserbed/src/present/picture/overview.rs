//! All of a model's items at their places, for a figure and for the explorer's first screen.

use wasserbed_io::quote;
use wasserbed_plot::{Contents, Overview, Point, Spot};

use super::columns;
use super::drawing::Picture;
use super::names::name_regions;
use super::plotter::{HOLLOW, Plotter};
use crate::base::error::train_map;
use crate::base::stop;
use crate::{Diagnostic, Model, Result, warn_about};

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
        let rows = self.shown_rows(self.model.len())?;
        let overview = self.contents(&rows)?.overview;
        if !self.model.is_map() {
            let warning = Diagnostic::warning("this model is no map, so its overview says little");
            self.warnings.push(warning.with(train_map()));
        }
        if let count @ 1.. = overview.outliers() {
            self.warn(format!("dots left out, as too far from the rest: {count}"));
        }
        let (unplaced, what) = (self.model.unplaced(), "unplaced items, left out");
        warn_about(&mut self.warnings, what, &unplaced);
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
            columns::fill(&mut contents, data, &labels)?;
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
        let (model, size) = (self.model, self.model.geometry().points);
        let (mut spots, mut contents) = (Vec::new(), Contents::default());
        let (places, mut copies) = (model.is_map().then(|| model.places()), vec![0; model.len()]);
        for (item, &row) in rows.iter().enumerate() {
            stop::check()?;
            let (cloud, seen) = (
                self.cloud(row),
                &mut copies[model.copies().first(row as u32) as usize],
            );
            let earlier = std::mem::replace(seen, u16::saturating_add(*seen, 1));
            contents.earlier_copies.push(earlier);
            let whole = Spot {
                is_copy: earlier > 0,
                ..Spot::at_middle(item, &cloud)
            };
            let Some(places) = &places else {
                spots.push(whole);
                continue;
            };
            contents.places.resize((item + 1) * size, 0);
            for (place, index) in places.of(row).iter().zip(0..) {
                (place.points.iter())
                    .for_each(|point| contents.places[item * size + point] = index);
                let points: Vec<Point> = place.points.iter().map(|&point| cloud[point]).collect();
                contents.evidence.push(place.evidence);
                spots.push(Spot {
                    // The peak, since the mean may lie where the item has no point.
                    at: self.kernel.peak(&points, &[]),
                    share: place.share,
                    is_overflow: place.is_overflow,
                    ..whole
                });
            }
        }
        contents.overview = Overview::new(spots);
        Ok(contents)
    }

    pub(super) fn overview_caption(&self, overview: &Overview) -> String {
        let dots = match self.model.is_map() {
            true => format!(
                "An item has a dot at each of its places, sized by its share there. {}Gaps between far regions say little. ",
                if overview.spots.iter().any(|spot| spot.is_overflow) {
                    HOLLOW
                } else {
                    ""
                }
            ),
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
