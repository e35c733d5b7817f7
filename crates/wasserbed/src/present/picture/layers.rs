//! Items and texts as the layers of a figure, with the tags that explain them.

use wasserbed_plot::{Kernel, Layer, Tag};

use super::plotter::Plotter;
use crate::present::regions::Regions;
use crate::query::meanings::Describer;
use crate::{Result, TextCloud};

/// By default a meaning is labelled with this many items.
const DESCRIBERS: usize = 3;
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
        let describer = (count > 0 && model.is_map()).then(|| Describer::new(model));
        let (describer, mut layers) = (describer.transpose()?, Vec::new());
        let regions = model
            .has_members()
            .then(|| Regions::new(model, options.data.as_ref()))
            .transpose()?;
        for subject in subjects {
            let row = model.placed_index(subject)?;
            let mut layer = self.layer(&model.labels()[row], &[row]);
            if !model.is_map() && count > 0 {
                layer.tags = self.blob_tags(row, count)?;
            } else if model.is_map() && (count > 0 || !is_alone) {
                let name = if is_alone { "" } else { self.label(subject) };
                for meaning in model.places().meanings(row) {
                    let points = Vec::from_iter(meaning.points.iter().map(|&at| layer.points[at]));
                    let heading = match meaning.share {
                        1.0 if !is_alone => name.into(),
                        share => format!("{:.0}% {name}", 100.0 * share).trim_end().into(),
                    };
                    let mut lines = self.member_lines(row, meaning.number, regions.as_ref())?;
                    if let Some(describer) = describer.as_ref().filter(|_| lines.is_empty()) {
                        lines.extend(
                            describer
                                .describe(row, &meaning, count)?
                                .into_iter()
                                .map(String::from),
                        );
                    }
                    lines.truncate(count);
                    let at = self.kernel.peak(&points, &[]);
                    layer.tags.push(Tag { at, heading, lines });
                }
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    /// For a place of a set, the labels of its members if they have their own. For any other, or a document's, the
    /// terms of its region's name.
    fn member_lines(
        &self,
        row: usize,
        place: u16,
        regions: Option<&Regions>,
    ) -> Result<Vec<String>> {
        if (self.model.training().sets()).is_some_and(|sets| sets.vectors.own_labels) {
            let members = self.model.members_in(row, place)?;
            return Ok(members.iter().map(|it| it.label.into()).collect());
        }
        let region = regions.and_then(|regions| regions.of_place(row, place).next());
        Ok(region
            .iter()
            .flat_map(|it| it.name.split(" · "))
            .map(String::from)
            .collect())
    }

    /// The clouds of these rows, pooled and without tags.
    pub(super) fn layer(&self, name: &str, rows: &[usize]) -> Layer {
        let mut layer = Layer::new(name, rows.iter().flat_map(|&row| self.cloud(row)).collect());
        if let Some(places) = &self.model.places {
            let clouds = layer.is_hollow.chunks_mut(self.model.geometry().points);
            for (&row, is_hollow) in rows.iter().zip(clouds) {
                let overflow = places.of(row).into_iter().filter(|place| place.is_overflow);
                (overflow.flat_map(|place| place.points)).for_each(|at| is_hollow[at] = true);
            }
        }
        layer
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
