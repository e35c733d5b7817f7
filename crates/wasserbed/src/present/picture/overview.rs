//! All of a model's items at their places, for a figure and for the explorer's first screen.

use std::cmp::Reverse;

use wasserbed_io::quote;
use wasserbed_plot::{Bridge, Coloring, Contents, Overview, Palette, Region, Spot};

use super::columns;
use super::drawing::{Picture, Subject};
use super::plotter::{HOLLOW, Plotter};
use crate::base::error::train_map;
use crate::base::stop;
use crate::present::regions::Regions;
use crate::{Diagnostic, Error, Model, Result, warn_about};

/// In a vocabulary of at least [`LEAST_VOCABULARY`] words, this many of the first are stop words.
const STOP_WORDS: usize = 150;
const LEAST_VOCABULARY: usize = 2000;
const MOST_LABELS: usize = 1000;

/// How many of the `count` most frequent items are too common to describe anything.
pub(super) fn stop_words(model: &Model, count: usize) -> usize {
    let is_vocabulary = model.task() == Some("words") && count >= LEAST_VOCABULARY;
    if is_vocabulary { STOP_WORDS } else { 0 }
}

impl<'a> Plotter<'a> {
    pub fn plot_overview(mut self) -> Result<Picture> {
        let rows = self.shown_rows(self.model.len())?;
        let mut overview = self.contents(&rows)?.overview;
        let mut caption = self.overview_caption(&overview);
        if self.model.is_map() {
            self.add_regions(&mut overview, &rows)?;
            if overview.regions.is_empty() {
                caption = format!("{} {caption}", Regions::NONE);
            }
        } else {
            let warning = Diagnostic::warning("this model is no map, so its overview says little");
            self.warnings.push(warning.with(train_map()));
        }
        if let count @ 1.. = overview.outliers() {
            self.warn(format!("dots left out, as too far from the rest: {count}"));
        }
        let (unplaced, what) = (self.model.unplaced(), "unplaced items, left out");
        warn_about(&mut self.warnings, what, &unplaced);
        overview.hides_names = self.options.hides_labels;
        let regions = overview.regions.iter().filter(|region| region.level == 0);
        let regions = Vec::from_iter(regions.map(|region| &*region.name));
        if let Some(palette) = self.palette(overview.coloring.as_ref(), &regions)? {
            overview.paint(palette);
        }
        self.warn_of_grey(&overview);
        let title = self.options.title.clone().unwrap_or_default();
        let subject = Subject::Overview(overview, [title, caption]);
        Ok(Picture::of(subject, self.warnings))
    }

    /// The user's palette, if it suits the `coloring`, or else the things of these `names`.
    pub(super) fn palette(
        &self,
        coloring: Option<&Coloring>,
        names: &[&str],
    ) -> Result<Option<&'a Palette>> {
        let categories =
            coloring.map(|it| Vec::from_iter(it.categories.iter().map(String::as_str)));
        let names = categories.as_deref().unwrap_or(names);
        let problem = match (&self.options.palette, names.first()) {
            (Some(Palette::List(colors) | Palette::Ramp(colors)), _) if colors.is_empty() => {
                "has no colour".into()
            }
            (Some(Palette::Named(_)), None) => {
                "has names, but no class or region is shown; give a list of colours".into()
            }
            (Some(palette), Some(first)) if palette.colors(names).iter().all(Option::is_none) => {
                format!("names nothing that is shown, such as {}", quote(first))
            }
            (palette, _) => return Ok(palette.as_ref()),
        };
        Err(Error::option("palette", problem))
    }

    /// A palette that names some categories leaves the others grey on purpose.
    pub(super) fn warn_of_grey(&mut self, overview: &Overview) {
        if let Some(coloring) = &overview.coloring
            && let count @ 1.. = coloring.grey_categories()
            && !matches!(self.options.palette, Some(Palette::Named(_)))
        {
            let column = quote(&coloring.name);
            self.warn(format!(
                "categories of {column} that share one grey, for lack of colours: {count}"
            ));
        }
    }

    /// For these rows of the model, the most frequent first.
    pub(super) fn contents(&self, rows: &[usize]) -> Result<Contents<'a>> {
        let model = self.model;
        let mut contents = self.spots(rows)?;
        let mut labels = Vec::from_iter(rows.iter().map(|&row| &model.labels()[row]));
        if let Some(data) = &self.options.data {
            columns::fill(&mut contents, data, &labels)?;
        }
        if contents.label_column.is_some() || model.has_members() {
            labels.iter_mut().for_each(|item| *item = self.label(item));
        }
        let skipped = stop_words(model, rows.len());
        let labelled = labels.iter().map(|&label| label.into()).enumerate();
        contents.overview.labels = labelled.skip(skipped).take(MOST_LABELS).collect();
        Ok(contents)
    }

    /// Gives the `overview` of these rows of a map its regions, and returns those with the `(row, place)`
    /// of each spot.
    fn add_regions(
        &self,
        overview: &mut Overview,
        rows: &[usize],
    ) -> Result<(Regions<'a>, Vec<(usize, u16)>)> {
        let regions = Regions::new(self.model, self.options.data.as_ref())?;
        let places = self.model.places();
        let own = |&row: &usize| places.of(row).into_iter().map(move |it| (row, it.number));
        let spots = Vec::from_iter(rows.iter().flat_map(own));
        // A page may hold some of the items only.
        let mut is_shown = vec![false; regions.iter().last().map_or(0, |last| last.id + 1)];
        for region in spots
            .iter()
            .flat_map(|&(row, place)| regions.of_place(row, place))
        {
            is_shown[region.id] = true;
        }
        let shown = Vec::from_iter(regions.iter().filter(|region| is_shown[region.id]));
        let index = |id: usize| shown.partition_point(|region| region.id < id);
        for (spot, &(row, place)) in overview.spots.iter_mut().zip(&spots) {
            spot.region = regions
                .of_place(row, place)
                .next()
                .map(|it| index(it.id) as u16);
        }
        let drawn = shown.iter().map(|region| Region {
            id: region.id,
            level: region.level,
            parent: region.parent.map(index),
            name: region.name.clone(),
            columns: region.columns.clone(),
            ..Region::default()
        });
        overview.set_regions(drawn.collect());
        Ok((regions, spots))
    }

    /// [`Self::contents`], and on a map its regions, their bridges, and why each spot is where it is.
    pub(super) fn page_contents(&mut self, rows: &[usize]) -> Result<Contents<'a>> {
        let mut contents = self.contents(rows)?;
        self.warn_of_grey(&contents.overview);
        if !self.model.is_map() {
            return Ok(contents);
        }
        let (regions, spots) = self.add_regions(&mut contents.overview, rows)?;
        let mut items = vec![None; self.model.len()];
        (rows.iter().enumerate()).for_each(|(item, &row)| items[row] = Some(item));
        let index = |id: usize| contents.overview.regions.partition_point(|it| it.id < id);
        let bridges = regions.bridges()?.into_iter().map(|bridge| Bridge {
            a: index(bridge.a.id),
            b: index(bridge.b.id),
            items: bridge.items.iter().filter_map(|it| items[it.row]).collect(),
        });
        contents.bridges = bridges.filter(|bridge| !bridge.items.is_empty()).collect();
        contents
            .bridges
            .sort_by_key(|bridge| Reverse(bridge.items.len()));
        self.add_members(&mut contents, rows, &spots)?;
        contents.reasons = regions.reasons(&spots)?;
        contents.no_regions = contents
            .overview
            .regions
            .is_empty()
            .then_some(Regions::NONE);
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
                contents.evidence.push(place.evidence);
                spots.push(Spot {
                    at: self.position(&cloud, place),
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
