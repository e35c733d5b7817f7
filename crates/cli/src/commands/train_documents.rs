use std::path::{Path, PathBuf};
use std::sync::Arc;

use wasserbed::io::{Documents, ReadOptions};
use wasserbed::task::{self, DocumentsOptions};
use wasserbed::{Encoder, Model, Observer, Result};

use super::training::Training;
use crate::args::ReadArgs;
use crate::console::Console;

/// Map documents; a long one has a place for each topic of its passages
#[derive(clap::Args)]
pub struct Args {
    /// A table with a column of text, a folder of text and Markdown files, or such files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The column or field that holds the text [default: guessed]
    #[arg(long, value_name = "COLUMN", help_heading = "Documents")]
    text_column: Option<String>,
    #[command(flatten)]
    documents: DocumentArgs,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Documents")]
pub struct DocumentArgs {
    /// The column of the titles, or "none" [default: guessed]
    #[arg(long, value_name = "COLUMN")]
    title_column: Option<String>,
    /// A sentence-transformers model, by its name or folder; it needs wasserbed[text] [default: term weights, or as in training]
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
}

impl DocumentArgs {
    pub fn options(&self, text_column: Option<&String>, read: ReadOptions) -> ReadOptions {
        ReadOptions {
            text_column: text_column.cloned(),
            title_column: self.title_column.clone(),
            ..read
        }
    }

    /// The encoder that was named, or else that of `model`. It keeps its vectors beside `output`.
    pub fn encoder(
        &self,
        model: Option<&Model>,
        output: &Path,
    ) -> Result<Option<Arc<dyn Encoder>>> {
        let trained = model
            .and_then(Model::encoder_name)
            .filter(|it| !it.is_empty());
        let cache = Model::source_path(output).map(|_| output.with_extension("encoded.sqlite"));
        let load = |name| <dyn Encoder>::load(name, cache.as_deref());
        self.encoder.as_deref().or(trained).map(load).transpose()
    }
}

pub fn read(
    files: &[PathBuf],
    options: &ReadOptions,
    console: &mut dyn Observer,
) -> Result<Documents> {
    let mut documents = wasserbed::io::read_documents(files, options)?;
    let warnings = std::mem::take(&mut documents.warnings);
    console.read(name(files), &documents.description, warnings);
    Ok(documents)
}

/// What a message calls the input.
pub fn name(files: &[PathBuf]) -> String {
    match files {
        [only] => only.display().to_string(),
        _ => format!("{} files", files.len()),
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.training.run(&self.files, console, |options, console| {
            let encoder = self.documents.encoder(None, &self.training.output)?;
            let how = (self.documents).options(self.text_column.as_ref(), self.read.options());
            let documents = read(&self.files, &how, console)?;
            task::train_documents(documents, &DocumentsOptions { encoder }, options, console)
        })
    }
}
