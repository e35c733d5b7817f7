//! How a model was trained, as its file records it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wasserbed_io::Cut;
use wasserbed_ot::{Gradient, Ground};

use super::{Kinds, Model};
use crate::choice;

/// How a model was trained. A part is `None` if the file does not have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// Fields of the file that this version does not know.
    #[serde(flatten, skip_deserializing)]
    pub other: Map<String, Value>,
    /// The task, and its own options.
    #[serde(flatten)]
    pub task: Option<TaskSettings>,
    /// What every task has.
    #[serde(flatten)]
    pub run: Option<RunSettings>,
    /// What a fit to distances reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distortion: Option<f64>,
    /// How much too long it made the edges, or the listed pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overshoot: Option<Overshoot>,
    /// The number of items that those were measured on. A subset has fewer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scored_items: Option<usize>,
    /// The items that were added last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub added: Option<Added>,
}

/// W − d, in the input's units, and at least 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overshoot {
    /// Nine in ten have no more.
    pub usual: f64,
    /// The largest.
    pub most: f64,
}

/// The record of added items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Added {
    /// In the record of the run that added them: how many they were.
    Items(usize),
    /// In the record of the model that they joined: that run, with the largest distortion of any addition.
    By(Box<Training>),
}

/// A task, and its own options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum TaskSettings {
    /// A graph's nodes.
    Graph(RelationSettings),
    /// The items of a table of pairs.
    Pairs(RelationSettings),
    /// A corpus's words.
    Words(WordsSettings),
    /// Vectors.
    Vectors(VectorsSettings),
    /// Sets of vectors.
    Sets(SetsSettings),
    /// Texts, each a set of its passages.
    Documents(DocumentsSettings),
    /// A [`Task`](crate::train::Task) from outside this crate.
    Custom {
        /// Its name, and any setting that a resumed run must share.
        name: String,
    },
}

/// How a graph or a table of pairs was fitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RelationSettings {
    /// What the distances between clouds express.
    pub fit: Fit,
    /// How edge weights were taken; `None` if there were none.
    pub weights: Option<Weights>,
    /// The most numbers an item, if the shape was chosen by trials.
    pub budget: Option<usize>,
    /// The input's two kinds of item, if it had two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kinds: Option<Kinds>,
    /// Whether the items were the rows of a matrix, whose numbers are no names.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub matrix: bool,
    /// See [`Training::spread`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
}

/// How a corpus was read and fitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WordsSettings {
    /// The task's options.
    #[serde(flatten)]
    pub options: WordsOptions,
    /// Whether words were put in lower case.
    pub lowercase: Option<bool>,
    /// How the text was cut. `None` if it came as tokens, or if the file does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
    /// Whether Chinese, Japanese, Thai and the like are words, and not characters as they may be in
    /// formats 1 and 2. `None` if the model has none of those, or if the file does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segmented: Option<bool>,
    /// See [`Training::spread`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
}

/// How vectors were fitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VectorsSettings {
    /// What made two vectors neighbours.
    pub metric: Metric,
    /// Whether each column was scaled to a variance of 1.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub standardize: bool,
    /// The names of the columns that made a vector, if they had any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// Whether the rows had labels of their own, which may look like row numbers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub own_labels: bool,
    /// The name of the column that those came from, if it had one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label_column: String,
    /// See [`Training::spread`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
}

/// How sets were read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SetsSettings {
    /// The name of the column that gave each row's sets, if it had one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Those of the members.
    #[serde(flatten)]
    pub vectors: VectorsSettings,
}

/// How documents were read and encoded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DocumentsSettings {
    /// See [`Model::encoder_name`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder: Option<String>,
    /// Those of the texts, the titles and the labels, or `""`. Empty unless the input was a table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// As in [`VectorsSettings`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub own_labels: bool,
    /// As in [`VectorsSettings`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label_column: String,
}

/// What a run's result depends on, beside its task and input. Threads and the device are no part
/// of it. The fields are those of [`TrainOptions`](crate::TrainOptions).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "TrainOptions describes each")]
pub struct RunSettings {
    pub points: usize,
    pub dim: usize,
    pub ground: Ground,
    #[serde(default)]
    pub bounded: bool,
    pub p: f64,
    pub reg: f64,
    pub iterations: Option<u32>,
    pub gradient: Gradient,
    pub seed: u64,
    pub epochs: usize,
    pub rate: Option<f64>,
    /// A digest of the clouds that the run started from.
    pub init: Option<String>,
    /// See [`TrainOptions::shards`](crate::TrainOptions::shards). `None` unless a team trained it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shards: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub n_neighbors: Option<usize>,
}

impl Training {
    pub(super) fn from_json(json: &Value) -> Self {
        let mut training = Self::deserialize(json).unwrap_or_default();
        let (known, fields) = (
            json!(training),
            json.as_object().cloned().unwrap_or_default(),
        );
        (training.other).extend(
            fields
                .into_iter()
                .filter(|field| known.get(&field.0).is_none()),
        );
        training
    }

    /// The larger of this fit's distortion, if it has one, and that of the items that were added.
    pub(crate) fn largest_distortion(&self) -> Option<f64> {
        let added = match &self.added {
            Some(Added::By(added)) => added.distortion,
            _ => None,
        };
        Some(self.distortion?.max(added.unwrap_or(0.0)))
    }

    pub(super) fn forget_errors(&mut self) {
        (self.distortion, self.overshoot, self.scored_items) = (None, None, None);
    }

    /// If the model is a map, its [`TrainOptions::spread`](crate::TrainOptions::spread).
    pub fn spread(&self) -> Option<f64> {
        match self.task.as_ref()? {
            TaskSettings::Graph(settings) | TaskSettings::Pairs(settings) => settings.spread,
            TaskSettings::Words(settings) => settings.spread,
            TaskSettings::Vectors(settings) => settings.spread,
            TaskSettings::Sets(_) | TaskSettings::Documents(_) => Some(0.0),
            TaskSettings::Custom { .. } => None,
        }
    }

    pub(crate) fn relations(&self) -> Option<&RelationSettings> {
        match self.task.as_ref()? {
            TaskSettings::Graph(settings) | TaskSettings::Pairs(settings) => Some(settings),
            _ => None,
        }
    }

    pub(crate) fn kinds(&self) -> Option<&Kinds> {
        self.relations()?.kinds.as_ref()
    }

    /// The settings of a model of vectors.
    pub fn vectors(&self) -> Option<&VectorsSettings> {
        match self.task.as_ref()? {
            TaskSettings::Vectors(settings) => Some(settings),
            _ => None,
        }
    }

    /// The settings of a model of sets.
    pub fn sets(&self) -> Option<&SetsSettings> {
        match self.task.as_ref()? {
            TaskSettings::Sets(settings) => Some(settings),
            _ => None,
        }
    }

    /// The settings of a model of vectors, or of the members of one of sets.
    pub(crate) fn vectors_or_members(&self) -> Option<&VectorsSettings> {
        self.vectors().or(self.sets().map(|it| &it.vectors))
    }

    pub(crate) fn documents(&self) -> Option<&DocumentsSettings> {
        match self.task.as_ref()? {
            TaskSettings::Documents(settings) => Some(settings),
            _ => None,
        }
    }

    pub(crate) fn words(&self) -> Option<&WordsSettings> {
        match self.task.as_ref()? {
            TaskSettings::Words(settings) => Some(settings),
            _ => None,
        }
    }

    /// How edge weights were taken, if there were any.
    pub(crate) fn weights(&self) -> Option<Weights> {
        self.relations()?.weights
    }
}

choice! {
    /// What the distances between clouds should express.
    #[derive(Default)]
    Fit, "fit" {
        /// The given distances, or a graph's shortest paths.
        #[default]
        Distances = "distances",
        /// Which items are linked: neighbours are nearest.
        Links = "links",
        /// A map in the plane, on which an item is at the places of those that it is close to.
        Map = "map",
    }
}

impl Model {
    /// The name of the column that gave its members their sets, if one did.
    pub fn group_column(&self) -> Option<&str> {
        Some(&*self.training.sets()?.group).filter(|name| !name.is_empty())
    }

    /// The names of the columns that its vectors or [documents](DocumentsSettings::columns) were made of,
    /// if they had any.
    pub fn columns(&self) -> &[String] {
        self.training
            .vectors_or_members()
            .map(|it| &it.columns)
            .or(self.training.documents().map(|it| &it.columns))
            .map_or(&[], |it| it)
    }
}

impl Fit {
    /// The fit by which a graph or pairs train a model further, or add to it.
    pub fn of(model: &Model) -> Self {
        let recorded = model.training.relations().map(|settings| settings.fit);
        match model.is_map() {
            true => Self::Map,
            false => recorded.filter(|&fit| fit != Self::Map).unwrap_or_default(),
        }
    }

    /// How edge weights are taken unless the user says.
    pub fn default_weights(self) -> Weights {
        match self {
            Self::Distances | Self::Map => Weights::Lengths,
            Self::Links => Weights::Strengths,
        }
    }
}

choice! {
    /// What the number on an edge means.
    #[derive(Default)]
    Weights, "weights" {
        /// Larger is farther.
        #[default]
        Lengths = "lengths",
        /// Larger is closer: the length is 1 / strength, and 0 is no edge.
        Strengths = "strengths",
        /// Every edge has length 1.
        Ignore = "ignore",
    }
}

impl Weights {
    /// How a model's training took weights, which is how more edges for it should be taken.
    pub fn of(model: &Model) -> Self {
        (model.training().weights()).unwrap_or(Fit::of(model).default_weights())
    }
}

choice! {
    /// What makes two vectors neighbours.
    #[derive(Default)]
    Metric, "metric" {
        /// A small angle.
        #[default]
        Cosine = "cosine",
        /// A short straight line.
        Euclidean = "euclidean",
        /// Pearson's: a small angle, once each vector's own mean is taken from its numbers.
        Correlation = "correlation",
    }
}

choice! {
    /// How words are trained.
    #[derive(Default)]
    Recipe, "recipe" {
        /// Fits the clouds to similarities from the corpus's co-occurrence counts.
        #[default]
        Default = "default",
        /// The paper's contrastive loss on words that do and do not share a sentence.
        Paper = "paper",
    }
}

choice! {
    /// How text is cut into tokens.
    #[derive(Default)]
    Tokens, "tokens" {
        /// Words and sentences, by Unicode's rules.
        #[default]
        Words = "words",
        /// A line is a sentence, and a token is all that is between spaces.
        Spaces = "spaces",
        /// A line is a sentence, and a token is a cell as in CSV.
        Commas = "commas",
    }
}

impl Tokens {
    /// `segmented` says whether the text [`is_segmented`](wasserbed_io::is_segmented).
    pub(crate) fn cut(self, segmented: bool) -> Cut {
        match self {
            Self::Words if segmented => Cut::SegmentedWords,
            Self::Words => Cut::Words,
            Self::Spaces => Cut::Spaces,
            Self::Commas => Cut::Commas,
        }
    }
}

/// The options of [`train_words`](crate::task::train_words) and
/// [`add_words`](crate::task::add_words).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WordsOptions {
    /// If `None`, that of [`TrainOptions::init`](crate::TrainOptions::init), or else the default.
    pub recipe: Option<Recipe>,
    /// Words that occur less often are left out.
    pub min_count: u64,
    /// Keeps only this many of the most frequent words.
    pub max_vocab: Option<usize>,
    /// The words on each side that are a word's context. If `None`, the recipe chooses.
    pub window: Option<usize>,
    /// A word whose share of the corpus is `f` is kept with chance `√(sample / f)`; 0 keeps all.
    /// If `None`, the recipe chooses.
    pub sample: Option<f64>,
    /// Lets rare words borrow from words that are spelt like them, in the default recipe.
    pub spelling: bool,
    /// The most co-occurrence counts that are kept. Each takes 24 bytes at the peak.
    pub max_cooccurrences: usize,
}

impl Default for WordsOptions {
    fn default() -> Self {
        Self {
            recipe: None,
            min_count: 5,
            max_vocab: None,
            window: None,
            sample: None,
            spelling: true,
            max_cooccurrences: 50_000_000,
        }
    }
}
