use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use wasserbed::io::{Collection, ReadOptions, read_collection};
use wasserbed::task::{self, DocumentsOptions};
use wasserbed::{
    Error, ItemData, Model, Observer, PlotOptions, Result, TrainOptions, VectorTable, output,
};

use super::data::ShownArgs;
use super::train_documents::{self, DocumentArgs};
use super::train_vectors::MetricArgs;
use crate::args::{ColumnArgs, GroupArgs, ReadArgs, RunArgs, check_output};
use crate::console::Console;

/// From a file of texts, vectors or measurements to a web page with its map
#[derive(clap::Args)]
pub struct Args {
    /// A table of any kind, a file of vectors, .h5ad, or a folder of text and Markdown files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The page to write, ending in .html
    #[arg(long, short, value_name = "PAGE")]
    output: PathBuf,
    /// Also save the model, for search and for adding items
    #[arg(long = "model", value_name = "FILE")]
    saved: Option<PathBuf>,
    /// The page's heading [default: the file's name]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    shown: ShownArgs,
    /// The column or field that holds the text [default: guessed]
    #[arg(long, value_name = "COLUMN", help_heading = "Documents")]
    text_column: Option<String>,
    #[command(flatten)]
    documents: DocumentArgs,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    group: GroupArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let started = Instant::now();
        output::extension(&self.output, &["html", "htm"])?;
        check_output(&self.output, &self.files)?;
        self.saved.iter().try_for_each(Model::check_output)?;
        if self.shown.is_any() && !matches!(&self.files[..], [only] if only.is_file()) {
            let cause =
                "other columns can be shown only if the input is one file that holds a table";
            return Err(Error::data(cause));
        }
        let (model, key) = self.train(console).map_err(|error| match &self.files[..] {
            [only] => error.in_file(only),
            _ => error,
        })?;
        if let Some(path) = &self.saved {
            (console.signals()).saving(|| output::save_or_rescue(path, |path| model.save(path)))?;
        }

        let read = ReadOptions {
            source: key.or(self.read.options().source),
            ..self.read.options()
        };
        // The reader's warnings have been given once.
        let join = || ItemData::read(&self.files[0], &model, &self.shown.options(read), &mut ());
        let name = self.files[0].file_name().filter(|_| self.files.len() == 1);
        let options = PlotOptions {
            title: self
                .title
                .or(name.map(|name| name.to_string_lossy().into())),
            data: self.shown.is_any().then(join).transpose()?,
            ..PlotOptions::default()
        };
        let explorer = model.explore(None, &options)?;
        explorer.save(&self.output, console)?;
        console.note(explorer.summary);
        let output = self.output.to_string_lossy();
        let value = json!({
            "output": output, "model": self.saved.map(|path| path.to_string_lossy().into_owned()),
            "kind": model.task(), "items": model.len(), "seconds": started.elapsed().as_secs_f64(),
        });
        console.result(&value, || output.to_string())
    }

    /// The map and, for documents, what joins the file's rows to them.
    fn train(&self, console: &mut dyn Observer) -> Result<(Model, Option<String>)> {
        let options = TrainOptions {
            seed: self.run.seed,
            threads: self.run.threads,
            ..TrainOptions::default()
        };
        let encoder =
            (self.documents).encoder(None, self.saved.as_ref().unwrap_or(&self.output))?;
        let read = self
            .group
            .apply(self.columns.options(&self.read, None), None);
        let mut read = self.documents.options(self.text_column.as_ref(), read);
        read.shown = self.shown.named();
        let collection = match encoder {
            Some(_) => Collection::Documents(wasserbed::io::read_documents(&self.files, &read)?),
            None => read_collection(&self.files, &read)?,
        };
        let (name, vectors) = (train_documents::name(&self.files), self.metric.options());
        let (trained, key) = match collection {
            Collection::Documents(mut documents) => {
                let given = [
                    ("metric", vectors.metric.is_some()),
                    ("standardize", vectors.standardize.is_some()),
                    ("fill", read.fill.is_some()),
                ];
                if let Some((name, _)) = given.into_iter().find(|it| it.1) {
                    return Err(Error::option(
                        name,
                        "is for vectors, and the input holds texts",
                    ));
                }
                let said = format!("taken for documents: {}", documents.description);
                console.read(name, &said, std::mem::take(&mut documents.warnings));
                let key = match documents.is_numbered {
                    true => "none".into(),
                    false => documents.label_column.clone(),
                };
                (
                    task::train_documents(
                        documents,
                        &DocumentsOptions { encoder },
                        &options,
                        console,
                    )?,
                    Some(key),
                )
            }
            Collection::Vectors(mut read) => {
                let are_measures = !wasserbed::io::are_numbered(&read.columns);
                let kind = if are_measures {
                    "measurements"
                } else {
                    "vectors"
                };
                read.description
                    .insert_str(0, &format!("taken for {kind}: "));
                let table = VectorTable::from_read(name, read, console)?;
                (
                    task::train_vectors(table, &vectors, &options, console)?,
                    None,
                )
            }
        };
        Ok((trained.model, key))
    }
}
