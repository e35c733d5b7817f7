//! Items and texts as the layers of a figure, with the tags that explain them.

use wasserbed_plot::{Kernel, Layer, Point, Tag};

use super::PlotOptions;
use super::view::View;
use crate::Result;

/// By default a meaning is labelled with this many items.
const DESCRIBERS: usize = 3;
/// A meaning with a smaller share gets only one, so that stray points do not take over.
const MINOR_SHARE: f64 = 0.1;
/// By default, more items than this in one panel get only their names.
const MOST_DESCRIBED: usize = 3;
const MOST_TAGGED_WORDS: usize = 12;

impl View<'_> {
    /// A layer for each item or, if the options say so, for each text.
    pub(super) fn layers(
        &mut self,
        subjects: &[&str],
        options: &PlotOptions,
    ) -> Result<Vec<Layer>> {
        if options.text {
            return self.text_layers(subjects, options);
        }
        let model = self.model;
        let rows = subjects
            .iter()
            .map(|item| model.index(item))
            .collect::<Result<Vec<_>>>()?;
        let layer = |&row: &usize| Layer {
            name: model.labels()[row].into(),
            points: self.cloud(row),
            tags: Vec::new(),
        };
        let mut layers: Vec<_> = rows.iter().map(layer).collect();
        let is_alone = options.side_by_side || rows.len() == 1;
        let has_room = is_alone || rows.len() <= MOST_DESCRIBED;
        match (model.is_map(), options.blob_labels) {
            (true, 0) if options.hide_meanings || !has_room => {}
            (true, count) => {
                let count = if count == 0 { DESCRIBERS } else { count };
                self.tag_meanings(&mut layers, count, !is_alone, options)?;
            }
            (false, 0) => {}
            (false, count) => {
                for (layer, &row) in layers.iter_mut().zip(&rows) {
                    layer.tags = self.blob_tags(row, count)?;
                }
            }
        }
        Ok(layers)
    }

    fn tag_meanings(
        &self,
        layers: &mut [Layer],
        count: usize,
        with_names: bool,
        options: &PlotOptions,
    ) -> Result<()> {
        let items: Vec<_> = layers.iter().map(|layer| &layer.name).collect();
        let table = self.model.meaning_table(&items, count, Some(1), &mut ())?;
        for (layer, meanings) in layers.iter_mut().zip(table) {
            let shown = (options.data.as_ref()).and_then(|data| data.label(&layer.name));
            let name = shown.unwrap_or(&layer.name);
            for meaning in meanings {
                let points: Vec<_> = meaning
                    .points
                    .iter()
                    .map(|&point| layer.points[point])
                    .collect();
                let share = format!("{:.0}%", 100.0 * meaning.share);
                let lines = meaning
                    .neighbors
                    .iter()
                    .take(if meaning.share < MINOR_SHARE {
                        1
                    } else {
                        count
                    });
                layer.tags.push(Tag {
                    at: self.peak(&points),
                    heading: if with_names {
                        format!("{share} {name}")
                    } else {
                        share
                    },
                    lines: lines.map(|&line| line.into()).collect(),
                });
            }
        }
        Ok(())
    }

    fn text_layers(&mut self, texts: &[&str], options: &PlotOptions) -> Result<Vec<Layer>> {
        let mut layers = Vec::new();
        for &text in texts {
            let cloud = self.model.embed(text)?;
            let points = self.projection.apply(&cloud.points);
            let mut words: Vec<_> = cloud
                .words
                .iter()
                .zip(points.chunks(self.model.geometry().points))
                .collect();
            words.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
            let tag = |&((word, _), points): &(&(String, f64), &[Point])| Tag {
                at: self.peak(points),
                heading: word.clone(),
                ..Tag::default()
            };
            let tags = words.iter().take(MOST_TAGGED_WORDS).map(tag).collect();
            layers.push(Layer {
                name: text.into(),
                points,
                tags,
            });
        }
        self.fit_threshold(&layers, options);
        Ok(layers)
    }

    /// A pool of clouds is spread more thinly than one, and could vanish under the model's threshold.
    pub(super) fn fit_threshold(&mut self, pools: &[Layer], options: &PlotOptions) {
        let clouds: Vec<_> = pools.iter().map(|layer| layer.points.clone()).collect();
        // On a map pools differ widely, and the thinnest must still show.
        let together = if self.model.is_map() {
            1
        } else {
            clouds.len().max(1)
        };
        let fit = |clouds| Kernel::fit(clouds, Some(self.kernel.bandwidth), options.threshold);
        let lowest = clouds
            .chunks(together)
            .map(fit)
            .min_by(|a, b| a.threshold.total_cmp(&b.threshold));
        self.kernel = lowest.unwrap_or(self.kernel);
    }

    fn peak(&self, points: &[Point]) -> Point {
        self.kernel.peak(points, &[]).unwrap_or(points[0])
    }
}
