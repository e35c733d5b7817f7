//! The paper's word experiment on any corpus: its table of similarity scores, and its nearest words.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;
use wasserbed::eval::{self, Similarity};
use wasserbed::io::{ReadOptions, read_word_pairs};
use wasserbed::task::{Recipe, Text, Words, WordsOptions};
use wasserbed::train::Fingerprint;
use wasserbed::{Error, Model, Observer, Result, TrainOptions, output};

use crate::journal::{JOURNAL, Journal};

/// The paper spends this many numbers on a word, whatever the dimension of the points.
const NUMBERS: usize = 64;
const NEAREST: usize = 5;

const PUBLISHED_COLUMNS: [&str; 8] = [
    "clouds in R²",
    "clouds in R³",
    "clouds in R⁴",
    "RNN 80-d",
    "Metaoptimize 50-d",
    "SENNA 50-d",
    "Global Context 50-d",
    "word2vec 80-d",
];

/// Frogner, Mirzazadeh and Solomon's scores: a set's name, its pairs, and a value for each column.
const PUBLISHED: [(&str, usize, [f64; 8]); 11] = [
    (
        "RG-65",
        65,
        [0.18, 0.56, 0.69, 0.27, -0.02, 0.50, 0.66, 0.54],
    ),
    (
        "Verb-143",
        144,
        [0.12, 0.14, 0.29, 0.29, 0.06, 0.36, 0.44, 0.27],
    ),
    (
        "WS-353",
        353,
        [0.14, 0.22, 0.37, 0.24, 0.10, 0.49, 0.62, 0.64],
    ),
    (
        "WS-353-S",
        203,
        [0.19, 0.35, 0.47, 0.36, 0.15, 0.61, 0.70, 0.70],
    ),
    (
        "WS-353-R",
        252,
        [0.05, 0.12, 0.24, 0.18, 0.09, 0.40, 0.56, 0.61],
    ),
    (
        "MC-30",
        30,
        [-0.04, 0.43, 0.48, 0.47, -0.14, 0.57, 0.66, 0.63],
    ),
    (
        "Rare-Word",
        2034,
        [0.08, 0.27, 0.11, 0.29, 0.11, 0.39, 0.06, 0.39],
    ),
    (
        "MEN",
        3000,
        [0.20, 0.26, 0.31, 0.24, 0.09, 0.57, 0.31, 0.65],
    ),
    (
        "MTurk-287",
        287,
        [0.30, 0.30, 0.43, 0.33, 0.09, 0.59, 0.36, 0.67],
    ),
    (
        "MTurk-771",
        771,
        [0.10, 0.24, 0.27, 0.26, 0.10, 0.50, 0.32, 0.57],
    ),
    (
        "SimLex-999",
        999,
        [0.06, 0.09, 0.13, 0.23, 0.01, 0.27, 0.10, 0.31],
    ),
];

/// A set of rated word pairs.
#[derive(Clone, Debug)]
pub struct WordSet {
    /// What the table calls it.
    pub name: String,
    /// Two words and how alike they are.
    pub pairs: Vec<(String, String, f64)>,
}

impl WordSet {
    /// A set of the given pairs.
    pub fn new(name: impl Into<String>, pairs: Vec<(String, String, f64)>) -> Self {
        let name = name.into();
        Self { name, pairs }
    }

    /// Reads each file of a folder, in order of name. Hidden files, a README and a licence are not sets.
    pub fn read_folder(folder: &Path, observer: &mut dyn Observer) -> Result<Vec<Self>> {
        let (mut paths, mut sets) = (Vec::new(), Vec::new());
        for entry in folder.read_dir().map_err(Error::file("list", folder))? {
            paths.push(entry.map_err(Error::file("list", folder))?.path());
        }
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let starts_with = |start| name.to_lowercase().starts_with(start);
            if ![".", "readme", "licen"].into_iter().any(starts_with) {
                let read = read_word_pairs(path, &ReadOptions::default())?;
                observer.read(path.display(), &read.description, read.warnings);
                sets.push(Self::new(name, read.pairs));
            }
        }
        if sets.is_empty() {
            let cause = format!("{} holds no files of word pairs", folder.display());
            return Err(Error::data(cause));
        }
        Ok(sets)
    }

    /// Copies of a set go by many names, so it is known by its size and the first letter of its name.
    fn published(&self) -> Option<&'static (&'static str, usize, [f64; 8])> {
        let name = self.name.to_uppercase();
        let mut parts = name.split(|letter: char| !letter.is_alphanumeric());
        let entry = PUBLISHED.iter().find(|entry| entry.1 == self.pairs.len());
        entry.filter(|entry| parts.any(|part| part.starts_with(&entry.0[..1])))
    }
}

/// The options of [`words`].
#[derive(Clone, Debug)]
pub struct WordsStudyOptions {
    /// The recipes to train with. They replace the one in the words' options.
    pub recipes: Vec<Recipe>,
    /// The dimensions of the points. Unless the points are set, a cloud has as many as 64 numbers allow.
    pub dims: Vec<usize>,
    /// The words whose nearest are listed.
    pub probes: Vec<String>,
}

impl Default for WordsStudyOptions {
    fn default() -> Self {
        let probes = ["one", "united", "algebra"].map(String::from).into();
        Self {
            recipes: vec![Recipe::Paper, Recipe::Default],
            dims: vec![2, 3, 4],
            probes,
        }
    }
}

/// The result of [`words`].
#[derive(Clone, Debug, Serialize)]
pub struct WordsStudy {
    /// The sets' names; the paper's name for a set that it has.
    pub sets: Vec<String>,
    /// One for each recipe and dimension.
    pub models: Vec<WordsResult>,
    /// Each of the paper's columns, with its score on each set that it has.
    pub published: Vec<(&'static str, Vec<Option<f64>>)>,
}

/// One model of a [`WordsStudy`].
#[derive(Clone, Debug, Serialize)]
pub struct WordsResult {
    /// How it was trained.
    pub recipe: Recipe,
    /// Points in a cloud.
    pub points: usize,
    /// Coordinates of a point.
    pub dim: usize,
    /// Its score on each set.
    pub scores: Vec<Similarity>,
    /// The mean of their Spearman correlations.
    pub mean: Option<f64>,
    /// Each probe word that the model has, with its five nearest.
    pub nearest: Vec<(String, Vec<String>)>,
}

/// Trains a model for each recipe and dimension, and scores it on `sets`. With a `folder`, each model
/// is saved there as soon as it is trained, and the tables as `words.md` and `words.json`. A model
/// that the folder's [`JOURNAL`] has from the same corpus and options is not trained again.
pub fn words(
    text: Text,
    sets: &[WordSet],
    study: &WordsStudyOptions,
    words: &WordsOptions,
    options: &TrainOptions,
    folder: Option<&Path>,
    observer: &mut dyn Observer,
) -> Result<WordsStudy> {
    study.validate(words, options)?;
    let mut journal = None;
    if let Some(folder) = folder {
        output::create_folder(folder)?;
        output::check(&folder.join("words.md"))?;
        journal = Some(Journal::open(&folder.join(JOURNAL), observer)?);
    }
    let name = |set: &WordSet| set.published().map_or(&*set.name, |entry| entry.0).into();
    let column = |at: usize| Vec::from_iter(sets.iter().map(|set| Some(set.published()?.2[at])));
    let mut result = WordsStudy {
        sets: sets.iter().map(name).collect(),
        models: Vec::new(),
        published: Vec::from_iter(PUBLISHED_COLUMNS.into_iter().zip((0..).map(column))),
    };
    let mut corpus = Words::new(text, words, observer)?;
    for &recipe in &study.recipes {
        for &dim in &study.dims {
            let options = in_dim(dim, options);
            let model = match &mut journal {
                Some(journal) => load_or_train(&mut corpus, recipe, &options, journal, observer)?,
                None => corpus.train(recipe, &options, observer)?.model,
            };
            (result.models).push(assess(&model, recipe, sets, &study.probes)?);
            if let Some(folder) = folder {
                output::write_bytes(&folder.join("words.md"), result.to_markdown())?;
                output::write_bytes(&folder.join("words.json"), json!(result).to_string())?;
            }
        }
    }
    Ok(result)
}

/// A model beside the journal. A study with other options may have replaced the file since.
#[derive(Serialize, Deserialize, PartialEq)]
struct Saved {
    file: String,
    digest: String,
}

impl Saved {
    fn of(model: &Model, recipe: Recipe) -> Self {
        let (points, dim) = (model.geometry().points, model.geometry().dim);
        Self {
            file: format!("{recipe}-{points}x{dim}.safetensors"),
            digest: (Fingerprint::default().add_labels(model.labels().iter()))
                .add(model.points())
                .finish(),
        }
    }
}

fn load_or_train(
    corpus: &mut Words,
    recipe: Recipe,
    options: &TrainOptions,
    journal: &mut Journal<Saved>,
    observer: &mut dyn Observer,
) -> Result<Model> {
    let key = corpus.fingerprint(recipe, options).finish();
    if let Some(saved) = journal.find(&key)
        && let path = journal.path.with_file_name(&saved.file)
        && let Ok(model) = Model::load(&path)
        && Saved::of(&model, recipe) == *saved
    {
        observer.note(format!("{} is already trained", path.display()));
        return Ok(model);
    }
    let trained = corpus.train(recipe, options, observer);
    let model = trained.map_err(|error| journal.explain(error))?.model;
    let saved = Saved::of(&model, recipe);
    let path = journal.path.with_file_name(&saved.file);
    output::save_or_rescue(&path, |path| model.save(path))?;
    journal.record(&key, &saved, observer);
    Ok(model)
}

/// The options of the runs in one dimension.
fn in_dim(dim: usize, options: &TrainOptions) -> TrainOptions {
    TrainOptions {
        points: options.points.or(Some((NUMBERS / dim.max(1)).max(1))),
        dim: Some(dim),
        ..options.clone()
    }
}

impl WordsStudyOptions {
    /// Checks every run's options, which is worth doing before a long corpus is read.
    pub fn validate(&self, words: &WordsOptions, options: &TrainOptions) -> Result<()> {
        let single = "is for one model, and the study trains one for each recipe and dimension";
        let empty = "must hold at least one value";
        let faults = [
            (options.dim.is_some(), "dim", single),
            (options.init.is_some(), "init", single),
            (options.checkpoint.is_some(), "checkpoint", single),
            (self.recipes.is_empty(), "recipes", empty),
            (self.dims.is_empty(), "dims", empty),
        ];
        words.validate()?;
        match faults.into_iter().find(|fault| fault.0) {
            Some((_, name, problem)) => Err(Error::option(name, problem)),
            None => (self.dims.iter()).try_for_each(|&dim| in_dim(dim, options).validate()),
        }
    }
}

fn assess(
    model: &Model,
    recipe: Recipe,
    sets: &[WordSet],
    probes: &[String],
) -> Result<WordsResult> {
    let scores = sets.iter().map(|set| eval::similarity(model, &set.pairs));
    let scores = scores.collect::<Result<Vec<_>>>()?;
    let mut nearest = Vec::new();
    for probe in probes {
        if model.labels().find(probe).is_some() {
            let neighbors = model.neighbors(probe.as_str(), NEAREST)?;
            let words = neighbors.iter().map(|neighbor| neighbor.item.to_owned());
            nearest.push((probe.clone(), words.collect()));
        }
    }
    Ok(WordsResult {
        recipe,
        points: model.geometry().points,
        dim: model.geometry().dim,
        mean: Similarity::mean(&scores),
        scores,
        nearest,
    })
}

impl WordsStudy {
    /// The scores with the published ones beside them, and then the nearest words.
    pub fn to_markdown(&self) -> String {
        let Some(first) = self.models.first() else {
            return String::new();
        };
        let name = |of: &WordsResult| format!("{} recipe, {}×{}", of.recipe, of.points, of.dim);
        let mut text = heading("Spearman", self.sets.iter().cloned().chain(["mean".into()]));
        let found = (first.scores.iter()).map(|set| format!("{}/{}", set.found, set.total));
        text += &row("pairs found", found.chain([String::new()]));
        for model in &self.models {
            let values = Vec::from_iter(model.scores.iter().map(|set| set.spearman));
            text += &score_row(&name(model), &values);
        }
        for (name, values) in &self.published {
            if values.iter().any(Option::is_some) {
                text += &score_row(&format!("published: {name}"), values);
            }
        }
        if !first.nearest.is_empty() {
            let probes = first.nearest.iter().map(|(probe, _)| probe.clone());
            text = text + "\n" + &heading("Nearest to", probes);
            for model in &self.models {
                let lists = model.nearest.iter().map(|(_, words)| words.join(", "));
                text += &row(&name(model), lists);
            }
        }
        text
    }
}

fn row(name: &str, cells: impl Iterator<Item = String>) -> String {
    let cells = Vec::from_iter(cells.map(|cell| cell.replace('|', "\\|")));
    format!("| {name} | {} |\n", cells.join(" | "))
}

fn heading(name: &str, cells: impl Iterator<Item = String> + Clone) -> String {
    row(name, cells.clone()) + &"|---".repeat(1 + cells.count()) + "|\n"
}

/// The values, and the mean of those that are known.
fn score_row(name: &str, values: &[Option<f64>]) -> String {
    let known = values.iter().flatten();
    let mean = known.clone().sum::<f64>() / known.count() as f64;
    let cell = |value: Option<f64>, digits: usize| match value {
        Some(value) if value.is_finite() => format!("{value:.digits$}"),
        _ => "-".into(),
    };
    let cells = values.iter().map(|&value| cell(value, 2));
    row(name, cells.chain([cell(Some(mean), 3)]))
}
