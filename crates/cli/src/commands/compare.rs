use std::path::{Path, PathBuf};

use serde_json::json;
use wasserbed::task::Fit;
use wasserbed::{Graph, Result, Weighting, Weights, output};
use wasserbed_studies::{self as study, CompareOptions, Comparison, Method};

use crate::args::{EndsArgs, ReadArgs, RunArgs, check_output, one_of};
use crate::console::Console;
use crate::table::plain;

/// Chart distortion against numbers per node, for clouds and for four kinds of vector
#[derive(clap::Args)]
pub struct Args {
    /// Graphs, each of which gets a panel
    #[arg(required = true, value_name = "GRAPH")]
    files: Vec<PathBuf>,
    /// What the number on an edge means [default: as its name says, such as count or distance; else lengths]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

/// The arguments that `compare` and `reproduce capacity` share.
#[derive(clap::Args)]
pub struct StudyArgs {
    /// The folder for distortion.csv, distortion.svg and distortion.png; a study carries on from the runs in its runs.jsonl
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The geometries to train, with commas between [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of::<Method>(Method::NAMES),
        default_values_t = CompareOptions::default().methods, hide_default_value = true)]
    methods: Vec<Method>,
    /// Numbers a node, with commas between
    #[arg(long, value_name = "N", value_delimiter = ',', default_values_t = CompareOptions::default().sizes)]
    sizes: Vec<usize>,
    /// Runs of each model, with seeds from --seed upwards
    #[arg(long, value_name = "N", default_value_t = CompareOptions::default().seeds)]
    seeds: usize,
    /// The length of each run [default: as in training]
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    #[command(flatten)]
    run: RunArgs,
}

impl StudyArgs {
    /// Checks the options and the folder, runs `study`, saves its files and prints its table.
    pub fn run(
        &self,
        inputs: &[impl AsRef<Path>],
        console: &mut Console,
        study: impl FnOnce(&CompareOptions, &mut Console) -> Result<Comparison>,
    ) -> Result<()> {
        let options = CompareOptions {
            methods: self.methods.clone(),
            sizes: self.sizes.clone(),
            seeds: self.seeds,
            seed: self.run.seed,
            epochs: self.epochs,
            threads: self.run.threads,
            checkpoint: Some(self.output.join(study::JOURNAL)),
        };
        options.validate()?;
        output::create_folder(&self.output)?;
        let files = Comparison::files(&self.output);
        (files.iter().chain(&options.checkpoint))
            .try_for_each(|file| check_output(file, inputs))?;
        let comparison = study(&options, console)?;
        console.signals().saving(|| comparison.save(&self.output))?;

        let files = files.map(|file| file.to_string_lossy().into_owned());
        let mut value = json!(comparison);
        value["files"] = json!(files);
        console.result(&value, || {
            let text = format!("{}\nwrote {}", comparison.table(), files.join(", "));
            text.lines().map(plain).collect::<Vec<_>>().join("\n")
        })
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.study.run(&self.files, console, |options, console| {
            let (read, mut graphs) = (self.read.options(), Vec::new());
            let weights = Weighting::for_fit(self.weights, Fit::Distances);
            for file in &self.files {
                let graph = Graph::read(file, &read, weights, self.ends.ends()?)?;
                graphs.push((self.name_of(file), graph));
            }
            study::compare(&graphs, options, console)
        })
    }

    /// The file's name without its endings, or its whole path if another has the same.
    fn name_of(&self, file: &Path) -> String {
        let short = file.file_prefix();
        let alike = (self.files.iter()).filter(|other| other.file_prefix() == short);
        match (short, alike.count()) {
            (Some(short), 1) => short.to_string_lossy().into(),
            _ => file.to_string_lossy().into(),
        }
    }
}
