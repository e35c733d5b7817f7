use std::path::{Path, PathBuf};

use wasserbed::io::{Vectors, read_vectors};
use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Observer, Result};

use super::training::train_and_save;
use crate::args::{ReadArgs, TrainArgs, one_of};
use crate::console::Console;

/// Turn vectors into clouds that keep their neighbours, by default as 16 points in the plane
#[derive(clap::Args)]
pub struct Args {
    /// word2vec text or binary, GloVe, fastText .vec, .npy, CSV or TSV; - is standard input
    file: PathBuf,
    /// Where to save the model
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// What makes two vectors neighbours
    #[arg(long, default_value_t, value_parser = one_of::<Metric>(Metric::NAMES))]
    metric: Metric,
    #[command(flatten)]
    train: TrainArgs,
    #[command(flatten)]
    read: ReadArgs,
}

/// Reads vectors, and says what was read.
pub fn read(file: &Path, args: &ReadArgs, console: &mut Console) -> Result<Vectors> {
    let vectors = read_vectors(file, &args.options())?;
    console.note(&format!("{}: {}", file.display(), vectors.description));
    Ok(vectors)
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        train_and_save(
            &self.train,
            &[&self.file],
            &self.output,
            console,
            |options, console| {
                let mut task = VectorsOptions::default();
                task.metric = self.metric;
                let Vectors { labels, values, .. } = read(&self.file, &self.read, console)?;
                task::train_vectors(labels, values, &task, options, console)
            },
        )
    }
}
