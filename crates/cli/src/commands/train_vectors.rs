use std::path::PathBuf;

use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Result, VectorTable};

use super::training::Training;
use crate::args::{ReadArgs, one_of};
use crate::console::Console;

/// Map vectors: each gets 16 points in the plane, at the places of its neighbours
#[derive(clap::Args)]
pub struct Args {
    /// word2vec text or binary, GloVe, fastText .vec, .npy, CSV, TSV or Matrix Market; - is standard input
    file: PathBuf,
    /// The metric that finds each vector's neighbours [default: cosine, or that of --init]
    #[arg(long, value_parser = one_of::<Metric>(Metric::NAMES))]
    metric: Option<Metric>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let Self { file, metric, .. } = self;
        self.training.run(&[&file], console, |options, console| {
            let table = VectorTable::read(&file, &self.read.options(), console)?;
            task::train_vectors(table, &VectorsOptions { metric }, options, console)
        })
    }
}
