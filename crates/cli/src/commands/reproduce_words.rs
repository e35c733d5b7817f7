use std::path::PathBuf;

use wasserbed::task::Recipe;
use wasserbed::{Result, output};
use wasserbed_studies::{self as study, WordSet, WordsStudyOptions};

use super::train_words::{TextArgs, WordsArgs};
use crate::args::{TrainArgs, check_output, one_of};
use crate::console::Console;
use crate::table::plain;

/// The paper's table of word similarity in R^2, R^3 and R^4, and its nearest words
#[derive(clap::Args)]
pub struct Args {
    /// Plain text, such as text8; - is standard input
    corpus: PathBuf,
    /// A folder of word-pair files
    sets: PathBuf,
    /// The folder for the tables and the models; a study carries on from the models in it
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The recipes to train with
    #[arg(long, value_delimiter = ',', default_values_t = WordsStudyOptions::default().recipes, value_parser = one_of::<Recipe>(Recipe::NAMES))]
    recipes: Vec<Recipe>,
    /// The dimensions of the points; without --points, a cloud has as many as 64 numbers allow
    #[arg(long, value_delimiter = ',', default_values_t = WordsStudyOptions::default().dims)]
    dims: Vec<usize>,
    /// The words whose nearest are listed
    #[arg(long, value_name = "WORDS", value_delimiter = ',', default_values_t = WordsStudyOptions::default().probes)]
    probes: Vec<String>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    words: WordsArgs,
    #[command(flatten)]
    train: TrainArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let corpus = [self.corpus];
        let words = self.words.options()?;
        let options = self.train.options(&corpus, &console.job)?;
        let plan = WordsStudyOptions {
            recipes: self.recipes,
            dims: self.dims,
            probes: self.probes,
        };
        plan.validate(&words, &options)?;
        let sets = WordSet::read_folder(&self.sets, console)?;
        output::create_folder(&self.output)?;
        for file in ["words.md", "words.json", study::JOURNAL] {
            check_output(&self.output.join(file), &corpus)?;
        }
        let text = self.text.read(&corpus, &options, console)?;
        let folder = Some(self.output.as_path());
        let result = study::words(text, &sets, &plan, &words, &options, folder, console)?;
        console.result(&result, || {
            Vec::from_iter(result.to_markdown().lines().map(plain)).join("\n")
        })
    }
}
