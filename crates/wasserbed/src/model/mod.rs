//! The trained table: labels, clouds, and the distances between them.

mod condensation;
mod copies;
mod corpus;
mod encoder;
mod file;
mod geometry;
pub(crate) mod grid;
mod kinds;
mod labels;
mod links;
mod lists;
mod pair;
mod paths;
mod pieces;
mod places;
mod regions;
pub(crate) mod senses;
mod sets;
mod source;
pub(crate) mod spelling;
mod subset;
pub(crate) mod tensors;
mod training;
mod untested;
pub(crate) mod upgrade;
mod vectors;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::Serialize;
use wasserbed_io::quote;
use wasserbed_map::Point;
use wasserbed_ot::{Pairs, Solver};

pub(crate) use condensation::Condensation;
pub(crate) use copies::Copies;
pub use corpus::Document;
pub(crate) use corpus::{Corpus, Postings, Terms, titled};
pub use encoder::{Encoder, EncoderLoader};
pub use geometry::Geometry;
pub use kinds::Kinds;
pub use labels::Labels;
pub(crate) use links::KeptLinks;
pub(crate) use lists::Lists;
pub(crate) use paths::{Paths, are_several};
pub(crate) use places::{Place, Places};
pub(crate) use regions::Membership;
pub(crate) use senses::Senses;
pub use sets::Member;
pub(crate) use sets::Sets;
use source::KeptSource;
pub(crate) use source::SourceData;
pub use source::SourceInfo;
use tensors::Floats;
pub use training::{
    Added, DocumentsSettings, Fit, Metric, Overshoot, Recipe, RelationSettings, RunSettings,
    SetsSettings, TaskSettings, Tokens, Training, VectorsSettings, Weights, WordsOptions,
    WordsSettings,
};
pub(crate) use vectors::{KeptVectors, Scaling};

use crate::{Error, Result};
use grid::Grid;

/// A cloud of points for each item. A clone shares the clouds, and is cheap.
#[derive(Clone, Debug)]
pub struct Model {
    labels: Arc<Labels>,
    points: Arc<Floats>,
    derived: Arc<Derived>,
    counts: Option<Arc<[u64]>>,
    total_count: OnceLock<f32>,
    components: Option<Arc<[u32]>>,
    /// Read it through [`Self::source`].
    source: KeptSource,
    /// On a map. Read them through [`Self::places`].
    pub(crate) places: Option<Arc<Places>>,
    /// On a map, and only beside `places`. Read it through [`Self::membership_or`].
    membership: Option<Arc<Membership>>,
    /// On a map of words.
    pub(crate) senses: Option<Arc<Senses>>,
    /// For documents. It is never saved; read it through [`Self::encoder`].
    pub(crate) encoder: Option<Arc<dyn Encoder>>,
    geometry: Geometry,
    pub(crate) training: Training,
    format: u64,
}

/// What follows from the clouds. Each is made when it is first needed, and kept.
#[derive(Debug, Default)]
struct Derived {
    copies: OnceLock<Copies>,
    grid: OnceLock<Grid>,
    width: OnceLock<f32>,
    places: OnceLock<Arc<Places>>,
    membership: OnceLock<Arc<Membership>>,
}

/// What a model is, without its items.
#[derive(Clone, Debug, Serialize)]
pub struct Info<'a> {
    /// See [`Model::len`].
    pub items: usize,
    /// How many of them are [unplaced](Model::unplaced).
    pub unplaced: usize,
    /// See [`Model::format`].
    pub format: u64,
    /// See [`Model::geometry`].
    #[serde(flatten)]
    pub geometry: Geometry,
    /// See [`Model::training`].
    pub training: &'a Training,
    /// What its file holds: `clouds`, `labels`, and any of `counts`, `components`, `places`, `regions` and `senses`. A checkpoint,
    /// or a file of format 1 or 2, also holds its source's `vectors` or `edges`.
    pub holds: Vec<String>,
    /// Its source file, if it has one or would be saved with one.
    pub source: Option<SourceInfo>,
}

impl Model {
    /// A model of the given clouds; `points` is `[labels, geometry.points, geometry.dim]`.
    pub fn new(
        labels: impl IntoIterator<Item = impl AsRef<str>>,
        points: Vec<f32>,
        geometry: Geometry,
    ) -> Result<Self> {
        let labels = Labels::new(labels);
        if labels.is_empty() || u32::try_from(labels.len()).is_err() {
            return Err(Error::option(
                "labels",
                format!("must hold from 1 to {} items", u32::MAX),
            ));
        }
        if let Some(label) = labels.repeated() {
            let problem = format!("must be distinct, but {} is repeated", quote(label));
            return Err(Error::option("labels", problem));
        }
        check_points(&labels, &points, &geometry)?;
        Ok(Self::from_parts(labels, Floats::Owned(points), geometry))
    }

    fn from_parts(labels: Labels, points: Floats, geometry: Geometry) -> Self {
        Self {
            labels: Arc::new(labels),
            points: Arc::new(points),
            derived: Arc::default(),
            counts: None,
            total_count: OnceLock::new(),
            components: None,
            source: KeptSource::Held(Arc::default()),
            places: None,
            membership: None,
            senses: None,
            encoder: None,
            geometry,
            training: Training::default(),
            format: tensors::FORMAT,
        }
    }

    pub(crate) fn with_counts(mut self, counts: Vec<u64>) -> Self {
        assert_eq!(counts.len(), self.len());
        (self.counts, self.total_count) = (Some(counts.into()), OnceLock::new());
        self
    }

    /// The same items with other clouds. All else is kept, except recorded errors that no
    /// longer hold. On a map, each point stays in its place, wherever it has moved.
    pub fn with_clouds(&self, points: Vec<f32>, geometry: Geometry) -> Result<Self> {
        check_points(&self.labels, &points, &geometry)?;
        let is_same = geometry == self.geometry && points == self.points();
        let mut model = Self {
            points: Arc::new(Floats::Owned(points)),
            derived: Arc::default(),
            geometry,
            format: tensors::FORMAT,
            ..self.clone()
        };
        if !is_same {
            model.training.forget_errors();
        }
        // They rest on the numbers of the cloud's points.
        if geometry.points != self.geometry.points {
            (model.places, model.membership, model.senses) = (None, None, None);
        }
        Ok(model)
    }

    /// The number of items, at least 1.
    #[expect(clippy::len_without_is_empty, reason = "a model is never empty")]
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The items' names.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The row of an item, or an error that suggests near spellings.
    pub fn index(&self, label: &str) -> Result<usize> {
        let of_kinds = self
            .kinds()
            .into_iter()
            .flat_map(|it| [0, 1].map(|side| it.label(side, label)));
        self.labels.row(label).map_err(|error| {
            match Vec::from_iter(of_kinds.filter(|it| self.labels.find(it).is_some())) {
                known if known.is_empty() => error,
                known => Error::unknown_item(label, known),
            }
        })
    }

    /// Every cloud, `[items, points, dim]`.
    pub fn points(&self) -> &[f32] {
        self.points.as_slice()
    }

    pub(crate) fn copies(&self) -> &Copies {
        (self.derived.copies).get_or_init(|| Copies::new(self.points(), self.geometry.numbers()))
    }

    /// Of the [distinct](Copies::distinct) placed clouds. `None` unless the model has some, in the plane.
    pub(crate) fn grid(&self) -> Option<&Grid> {
        let points = self.points().as_chunks().0;
        let rows = || (self.copies().distinct()).filter(|&row| self.is_placed(row as usize));
        let new = || Grid::new(points, self.geometry.points, rows());
        (self.geometry.dim == 2 && u32::try_from(points.len()).is_ok() && rows().next().is_some())
            .then(|| self.derived.grid.get_or_init(new))
    }

    /// In the plane, the points of the placed items. Equal clouds count once.
    pub(crate) fn placed_points(&self) -> Vec<Point> {
        let rows = self.copies().distinct().map(|row| row as usize);
        let clouds = rows.filter(|&row| self.is_placed(row));
        let clouds = clouds.flat_map(|row| self.cloud(row).as_chunks().0);
        clouds.copied().collect()
    }

    /// The [`wasserbed_map::width`] of [`Self::placed_points`].
    pub(crate) fn width(&self) -> f32 {
        *(self.derived.width).get_or_init(|| match &self.placed_points()[..] {
            [] => 0.0,
            points => wasserbed_map::width(points),
        })
    }

    /// The longest step within an untested place: a thirtieth of the width, and on a map at least
    /// enough to reach from one site to the next.
    pub(crate) fn place_step(&self) -> f32 {
        (self.width() / 30.0).max(if self.is_map() { 24.0 } else { 0.0 })
    }

    /// The stored places or, if there are none, those that the clouds suggest, with no evidence.
    pub(crate) fn places(&self) -> Arc<Places> {
        let untested = || (self.derived.places).get_or_init(|| untested::places(self).into());
        self.places.as_ref().unwrap_or_else(untested).clone()
    }

    /// The cloud of a row, `[points, dim]`.
    pub fn cloud(&self, row: usize) -> &[f32] {
        let numbers = self.geometry.numbers();
        &self.points()[row * numbers..][..numbers]
    }

    /// The clouds of `rows`, one after another.
    pub(crate) fn clouds(&self, rows: &[usize]) -> Vec<f32> {
        rows.iter()
            .flat_map(|&row| self.cloud(row))
            .copied()
            .collect()
    }

    /// A model of these distinct rows' clouds, and nothing else.
    pub(crate) fn clouds_alone(&self, rows: &[usize]) -> Result<Self> {
        Self::new(
            rows.iter().map(|&row| &self.labels()[row]),
            self.clouds(rows),
            *self.geometry(),
        )
    }

    /// How frequent each item was in training: a word's count, or a node's degree.
    pub fn counts(&self) -> Option<&[u64]> {
        self.counts.as_deref()
    }

    /// The sum of [`Self::counts`], and at least 1.
    pub(crate) fn total_count(&self) -> f32 {
        let counts = self.counts().unwrap_or_default().iter();
        *(self.total_count)
            .get_or_init(|| counts.map(|&count| count as f64).sum::<f64>().max(1.0) as f32)
    }

    /// The rows of the `count` most frequent placed items, in that order; without counts, the first.
    pub(crate) fn most_frequent(&self, count: usize) -> Vec<usize> {
        let mut rows = Vec::from_iter((0..self.len()).filter(|&row| self.is_placed(row)));
        if let Some(counts) = self.counts() {
            rows.sort_by_key(|&row| std::cmp::Reverse(counts[row]));
        }
        rows.truncate(count);
        rows
    }

    /// The clouds' shape, and how they are compared.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The version of the file that the model was read from, or else that it would be saved in.
    pub fn format(&self) -> u64 {
        self.format
    }

    /// A summary.
    pub fn info(&self) -> Info<'_> {
        let parts = [
            ("clouds", true),
            ("labels", true),
            ("counts", self.counts.is_some()),
            ("components", self.components.is_some()),
            ("places", self.places.is_some()),
            ("regions", self.membership.is_some()),
            ("senses", self.senses.is_some()),
        ];
        let mut holds = Vec::from_iter(parts.iter().filter(|it| it.1).map(|it| it.0.into()));
        if let KeptSource::Inside(data) = &self.source {
            holds.extend(data.holds());
        }
        Info {
            items: self.len(),
            unplaced: self.unplaced().len(),
            format: self.format,
            geometry: self.geometry,
            training: &self.training,
            holds,
            source: self.source_info(),
        }
    }

    /// Whether the clouds have the ground and the `p` of [`Geometry::MAP`], and no other fit of ours
    /// made them.
    pub fn is_map(&self) -> bool {
        let cost =
            |geometry: Geometry| (geometry.dim, geometry.ground, geometry.bounded, geometry.p);
        let is_other_fit = self.task().is_some() && self.training.spread().is_none();
        cost(self.geometry) == cost(Geometry::MAP) && !is_other_fit
    }

    /// How the model was trained.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// What the model was trained on: `graph`, `pairs`, `words`, `vectors`, `sets` or `documents`. `None`
    /// for clouds from elsewhere.
    pub fn task(&self) -> Option<&'static str> {
        match self.training.task.as_ref()? {
            TaskSettings::Graph(_) => Some("graph"),
            TaskSettings::Pairs(_) => Some("pairs"),
            TaskSettings::Words(_) => Some("words"),
            TaskSettings::Vectors(_) => Some("vectors"),
            TaskSettings::Sets(_) => Some("sets"),
            TaskSettings::Documents(_) => Some("documents"),
            TaskSettings::Custom { .. } => None,
        }
    }

    /// Refuses to add the input of one of `tasks` to a model of another.
    pub(crate) fn require_task(&self, tasks: &[&str]) -> Result<()> {
        match self.task().filter(|own| !tasks.contains(own)) {
            None => Ok(()),
            Some(own) => Err(Error::data(format!(
                "the model was not trained on {} but on {own}, so its new items must come as {own} too",
                tasks.join(" or ")
            ))),
        }
    }

    /// The converged distance between two items, in the input's units. In a fit of distances it is
    /// infinite where there is no path. With `reg` above 0, an item is apart from itself.
    ///
    /// In a directed model, the ids of two nodes stand for the source `a` and the target `b`.
    pub fn distance(&self, a: &str, b: &str) -> Result<f64> {
        Ok(self.distances(&[(a, b)], Some(1))?[0])
    }

    /// The distance of each pair of items, on `threads` threads or on all cores.
    pub fn distances(
        &self,
        pairs: &[(impl AsRef<str>, impl AsRef<str>)],
        threads: Option<usize>,
    ) -> Result<Vec<f64>> {
        let rows = self.pair_rows(pairs)?;
        let distances = match rows.len() <= PAIRS_AT_ONCE {
            true => self.solve(&mut self.geometry.solver()?, &rows),
            false => crate::base::run::Run::start(threads, &mut (), |_| self.row_distances(&rows)),
        };
        self.with_fixed_distances(&rows, distances?)
    }

    pub(crate) fn pair_rows(
        &self,
        pairs: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Vec<(u32, u32)>> {
        let row = |item: &str, role| self.index_in_role(item, role).map(|row| row as u32);
        (pairs.iter())
            .map(|(a, b)| Ok((row(a.as_ref(), 0)?, row(b.as_ref(), 1)?)))
            .collect()
    }

    /// The distance between the clouds of each pair of rows, in the current rayon pool.
    pub(crate) fn row_distances(&self, rows: &[(u32, u32)]) -> Result<Vec<f64>> {
        let parts = rows
            .par_chunks(PAIRS_AT_ONCE)
            .map(|rows| self.solve(&mut self.geometry.solver()?, rows));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The left and the right rows of pairs. A distance's last digits depend on which cloud goes left,
    /// so the lower by its bits does: d(a, b) = d(b, a) exactly, and is the same for copies and in subsets.
    pub(crate) fn ordered(&self, rows: &[(u32, u32)]) -> (Vec<u32>, Vec<u32>) {
        let bits = |row: u32| bytemuck::cast_slice::<f32, u32>(self.cloud(row as usize));
        let ordered = |&(a, b): &(u32, u32)| match bits(a) <= bits(b) {
            true => (a, b),
            false => (b, a),
        };
        rows.iter().map(ordered).unzip()
    }

    /// The distance between the clouds of each pair of rows.
    pub(crate) fn solve(&self, solver: &mut Solver, rows: &[(u32, u32)]) -> Result<Vec<f64>> {
        let (left, right) = self.ordered(rows);
        let pairs = Pairs {
            x: self.points(),
            y: self.points(),
            left: &left,
            right: &right,
        };
        let mut distances = vec![0.0; rows.len()];
        let tally = self.solve_pairs(solver, pairs, &mut distances)?;
        self.scaled(&distances, tally.unconverged == 0)
    }

    /// The solver's distances in the input's units.
    pub(crate) fn scaled(&self, distances: &[f32], converged: bool) -> Result<Vec<f64>> {
        let scaled: Vec<_> = distances
            .iter()
            .map(|&w| self.geometry.scale * f64::from(w))
            .collect();
        if !converged || !scaled.iter().all(|distance| distance.is_finite()) {
            let cause = "a distance did not converge to a finite number: the model's clouds are too far apart for its p and reg";
            return Err(Error::not_finite(cause));
        }
        Ok(scaled)
    }
}

const PAIRS_AT_ONCE: usize = 2048;

fn check_points(labels: &Labels, points: &[f32], geometry: &Geometry) -> Result<()> {
    geometry.validate()?;
    let (items, numbers, given) = (labels.len(), geometry.numbers(), points.len());
    let problem = match points.iter().position(|number| !number.is_finite()) {
        _ if given != items * numbers => {
            format!("must hold {numbers} numbers for each of {items} labels, not {given} in all")
        }
        Some(at) => format!(
            "must be finite, but {} has {}",
            quote(&labels[at / numbers]),
            points[at]
        ),
        None => return Ok(()),
    };
    Err(Error::option("points", problem))
}
