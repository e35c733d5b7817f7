use std::path::PathBuf;

use wasserbed::io::ReadOptions;
use wasserbed::task::{self, Recipe, Text, Tokens, WordsOptions};
use wasserbed::{Result, TrainOptions};

use super::training::Training;
use crate::args::one_of;
use crate::console::Console;

/// Embed the words of a text, by default as 16 points in R^4
#[derive(clap::Args)]
pub struct Args {
    /// Text of any size, or a table or JSON lines that hold it, compressed or not; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fit the corpus's statistics, or use the paper's contrastive loss [default: default, or that of --init]
    #[arg(long, value_parser = one_of::<Recipe>(Recipe::NAMES))]
    recipe: Option<Recipe>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    words: WordsArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Words")]
pub struct TextArgs {
    /// Keep capitals, so that Apple and apple are two words
    #[arg(long)]
    no_lowercase: bool,
    /// The text's encoding, such as utf-8 or windows-1252 [default: guessed]
    #[arg(long)]
    encoding: Option<String>,
    #[command(flatten)]
    cut: CutArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Words")]
pub struct CutArgs {
    /// Split text into words, or only at spaces, or only at commas [default: words, or as in training]
    #[arg(long, value_parser = one_of::<Tokens>(Tokens::NAMES))]
    tokens: Option<Tokens>,
    /// The column or field that holds the text, in CSV, TSV, JSON lines, Parquet or .xlsx; "none" for plain text [default: guessed]
    #[arg(long, value_name = "NAME")]
    pub text_column: Option<String>,
}

impl CutArgs {
    pub fn apply(&self, text: Text) -> Text {
        text.with_tokens(self.tokens)
            .with_text_column(self.text_column.clone())
    }
}

impl TextArgs {
    pub fn read(
        &self,
        files: &[PathBuf],
        train: &TrainOptions,
        console: &mut Console,
    ) -> Result<Text> {
        let options = ReadOptions {
            encoding: self.encoding.clone(),
            ..Default::default()
        };
        let mut text = self
            .cut
            .apply(Text::for_run(self.no_lowercase.then_some(false), train)?);
        // A mistyped name should not wait for the files before it to be read.
        let mut files = files.to_vec();
        files.sort_by_key(|file| file == "-" || file.exists());
        for file in files {
            text.add_file(file, &options, console)?;
        }
        Ok(text)
    }
}

/// The arguments of every command that reads a corpus.
#[derive(clap::Args)]
#[command(next_help_heading = "Words")]
pub struct WordsArgs {
    /// Leave out words that occur less often
    #[arg(long, value_name = "N", default_value_t = WordsOptions::default().min_count)]
    min_count: u64,
    /// Keep only this many of the most frequent words
    #[arg(long, value_name = "N")]
    max_vocab: Option<usize>,
    /// The words on each side that are a word's context [default: the recipe chooses]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// Subsample words whose share of the corpus is above this; 0 keeps all [default: the recipe chooses]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    sample: Option<f64>,
    /// Do not smooth a rare word's statistics with those of words that are spelt like it
    #[arg(long)]
    no_spelling: bool,
    /// The most co-occurrence counts that are kept; each takes 24 bytes
    #[arg(long, value_name = "N", default_value_t = WordsOptions::default().max_cooccurrences)]
    max_cooccurrences: usize,
}

impl WordsArgs {
    /// The checked options.
    pub fn options(&self) -> Result<WordsOptions> {
        let words = WordsOptions {
            recipe: None,
            min_count: self.min_count,
            max_vocab: self.max_vocab,
            window: self.window,
            sample: self.sample,
            spelling: !self.no_spelling,
            max_cooccurrences: self.max_cooccurrences,
        };
        words.validate().map(|()| words)
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.training.run(&self.files, console, |options, console| {
            let mut words = self.words.options()?;
            words.recipe = self.recipe;
            let text = self.text.read(&self.files, options, console)?;
            task::train_words(text, &words, options, console)
        })
    }
}
