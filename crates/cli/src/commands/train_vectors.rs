use std::path::PathBuf;

use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Result, VectorTable};

use super::training::train_and_save;
use crate::args::{ReadArgs, TrainArgs, one_of};
use crate::console::Console;

/// Map vectors: each gets 16 points in the plane, at the places of its neighbours
#[derive(clap::Args)]
pub struct Args {
    /// word2vec text or binary, GloVe, fastText .vec, .npy, CSV, TSV or Matrix Market; - is standard input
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
                let table = VectorTable::read(&self.file, &self.read.options(), console)?;
                task::train_vectors(table, &task, options, console)
            },
        )
    }
}
