//! All of a model's items at their places, for a figure and for the explorer's first screen.

use wasserbed_plot::{Contents, Overview, Point, Spot};

use super::names::{Evidence, is_text};
use super::view::View;
use super::{ItemData, Picture, PlotOptions};
use crate::base::stop;
use crate::query::meanings::{Divider, FAMILIAR};
use crate::query::places;
use crate::{Model, Result};

/// In a vocabulary of at least [`LEAST_VOCABULARY`] words, this many of the first tell no topic.
const FUNCTION_WORDS: usize = 150;
const LEAST_VOCABULARY: usize = 2000;
/// An item is known by this power of how frequent it is.
const FAME_POWER: f64 = 0.2;
const MOST_LANDMARKS: usize = 1000;

impl Model {
    /// Draws every item at its places, with the regions named and coloured. `options.data` can give
    /// the colours, and text to name the regions by.
    pub fn overview(&self, options: &PlotOptions) -> Result<Picture> {
        let view = View::new(self, options.bandwidth, options.threshold)?;
        let overview = view
            .contents(&self.most_frequent(self.len()), options.data.as_ref())?
            .overview;
        let title = options.title.as_deref().unwrap_or_default();
        Ok(Picture(
            overview.draw(title, &view.overview_caption(&overview)),
        ))
    }
}

impl View<'_> {
    /// For these rows of the model, the most frequent first.
    pub(super) fn contents<'a>(
        &self,
        rows: &[usize],
        data: Option<&'a ItemData>,
    ) -> Result<Contents<'a>> {
        let model = self.model;
        let (spots, places) = self.spots(rows)?;
        let mut contents = Contents::new(Overview::new(spots));
        (contents.places, contents.bounded) = (places, model.geometry().bounded);
        let is_words = model.task() == Some("words");
        contents.describers = rows.len().min(if is_words { FAMILIAR } else { usize::MAX });
        if is_words && rows.len() >= LEAST_VOCABULARY {
            contents.commonplace = FUNCTION_WORDS;
        }
        if let Some(joined) = data.map(|data| data.of(model, rows)) {
            (contents.columns, contents.label_column) = joined.columns();
            (contents.colorings, contents.overview.coloring) = joined.colorings()?;
        }
        let chosen = contents.label_column.map(|at| &contents.columns[at].cells);
        let label = |(item, &row): (usize, &usize)| {
            let cell = chosen.map(|cells| cells[item]);
            cell.filter(|cell| !cell.is_empty())
                .unwrap_or(&model.labels()[row])
        };
        let labels: Vec<&str> = rows.iter().enumerate().map(label).collect();
        let landmarks = labels.iter().map(|&label| label.into()).enumerate();
        contents.overview.landmarks = landmarks
            .skip(contents.commonplace)
            .take(MOST_LANDMARKS)
            .collect();
        if model.is_map() {
            contents.place_step = places::meaning_step(model).into();
            contents.overview.find_regions();
            // Files of vectors tend to begin with their most frequent items.
            let fame = |item: usize| match (item < contents.commonplace, model.counts()) {
                (true, _) => 0.0,
                (false, Some(counts)) => (counts[rows[item]] as f64).powf(FAME_POWER),
                (false, None) => ((item + LEAST_VOCABULARY) as f64).powf(-FAME_POWER),
            };
            let columns = contents.columns.iter().map(|column| &column.cells[..]);
            let evidence = Evidence {
                labels: &labels,
                fame: (0..rows.len()).map(fame).collect(),
                texts: [&labels[..]]
                    .into_iter()
                    .chain(columns)
                    .find(|cells| is_text(cells)),
            };
            evidence.name_regions(&mut contents.overview);
        }
        Ok(contents)
    }

    /// Also gives, on a map, the place that each point is in.
    fn spots(&self, rows: &[usize]) -> Result<(Vec<Spot>, Vec<u16>)> {
        let clouds = rows.iter().map(|&row| self.cloud(row)).enumerate();
        if !self.model.is_map() {
            let spots = clouds.map(|(item, cloud)| Spot::at_middle(item, &cloud));
            return Ok((spots.collect(), Vec::new()));
        }
        let (divider, size) = (Divider::new(self.model)?, self.model.geometry().points);
        let (mut spots, mut places) = (Vec::new(), vec![0; rows.len() * size]);
        for (item, cloud) in clouds {
            stop::check()?;
            for (members, place) in divider.places(rows[item]).iter().zip(0..=u16::MAX) {
                members
                    .iter()
                    .for_each(|point| places[item * size + point] = place);
                let points: Vec<Point> = members.iter().map(|&point| cloud[point]).collect();
                // A mean may lie where the item has no point.
                let at = self.kernel.peak(&points, &[]).unwrap_or(points[0]);
                spots.push(Spot {
                    item,
                    at,
                    share: points.len() as f64 / size as f64,
                });
            }
        }
        Ok((spots, places))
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
