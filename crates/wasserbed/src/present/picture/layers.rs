//! Items and texts as the layers of a figure, with the tags that explain them.

use wasserbed_plot::{Kernel, Layer, Tag};

use super::plotter::Plotter;
use crate::{Result, TextCloud};

/// By default a meaning is labelled with this many items.
const DESCRIBERS: usize = 3;
/// A meaning with a smaller share gets only one, so that stray points do not take over.
const MINOR_SHARE: f64 = 0.1;
/// By default, more items than this in one panel get only their names.
const MOST_DESCRIBED: usize = 3;
const MOST_TAGGED_WORDS: usize = 12;

impl Plotter<'_> {
    /// A layer for each item or, if the options say so, for each text.
    pub(super) fn layers(&mut self, subjects: &[&str]) -> Result<Vec<Layer>> {
        let (model, options) = (self.model, self.options);
        if options.text {
            return self.text_layers(subjects);
        }
        let is_alone = options.side_by_side || subjects.len() == 1;
        let by_default = model.is_map() && (is_alone || subjects.len() <= MOST_DESCRIBED);
        let count = (options.blob_labels).unwrap_or(if by_default { DESCRIBERS } else { 0 });
        let mut layers = Vec::new();
        for subject in subjects {
            let row = model.index(subject)?;
            let mut layer = Layer::new(&model.labels()[row], self.cloud(row));
            if count > 0 && !model.is_map() {
                layer.tags = self.blob_tags(row, count)?;
            }
            layers.push(layer);
        }
        if count > 0 && model.is_map() {
            let table = model.meaning_table(subjects, count, Some(1), &mut ())?;
            for (layer, meanings) in layers.iter_mut().zip(table) {
                for meaning in meanings {
                    let points = Vec::from_iter(meaning.points.iter().map(|&at| layer.points[at]));
                    let mut heading = format!("{:.0}%", 100.0 * meaning.share);
                    if !is_alone {
                        heading += &format!(" {}", self.label(&layer.name));
                    }
                    let most = if meaning.share < MINOR_SHARE {
                        1
                    } else {
                        count
                    };
                    let lines = meaning.neighbors.into_iter().take(most).map(String::from);
                    let (at, lines) = (self.kernel.peak(&points, &[]), lines.collect());
                    layer.tags.push(Tag { at, heading, lines });
                }
            }
        }
        Ok(layers)
    }

    fn text_layers(&mut self, texts: &[&str]) -> Result<Vec<Layer>> {
        let mut layers = Vec::new();
        for (&text, cloud) in
            texts
                .iter()
                .zip(TextCloud::of_each(self.model, texts, &mut self.warnings)?)
        {
            let mut layer = Layer::new(text, self.projection.apply(&cloud.points));
            let clouds = layer.points.chunks(self.model.geometry().points);
            let mut words: Vec<_> = cloud.words.iter().zip(clouds).collect();
            words.sort_by(|((_, a), _), ((_, b), _)| b.total_cmp(a));
            for ((word, _), points) in words.into_iter().take(MOST_TAGGED_WORDS) {
                (layer.tags).push(Tag::new(self.kernel.peak(points, &[]), word));
            }
            layers.push(layer);
        }
        self.fit_threshold(&layers);
        Ok(layers)
    }

    /// Pooled clouds are spread more thinly than one, and could vanish under the model's threshold.
    pub(super) fn fit_threshold(&mut self, pools: &[Layer]) {
        let clouds: Vec<_> = pools.iter().map(|layer| layer.points.clone()).collect();
        // On a map pools differ widely, so each is fitted alone and the lowest threshold wins.
        let together = if self.model.is_map() { 1 } else { clouds.len() };
        let fit = |clouds| Kernel::fit(clouds, Some(self.kernel.bandwidth), self.options.threshold);
        let thresholds = clouds.chunks(together).map(|clouds| fit(clouds).threshold);
        self.kernel.threshold = thresholds.fold(f64::INFINITY, f64::min);
    }
}
