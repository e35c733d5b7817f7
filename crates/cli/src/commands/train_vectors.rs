use std::path::PathBuf;

use wasserbed::task::{self, Metric, VectorsOptions};
use wasserbed::{Result, VectorTable};

use super::training::Training;
use crate::args::{ColumnArgs, GroupArgs, ReadArgs, one_of};
use crate::console::Console;

/// Map vectors, or sets of them: each gets 16 points in the plane, at the places of its neighbours or its members
#[derive(clap::Args)]
pub struct Args {
    /// word2vec text or binary, GloVe, fastText .vec, .npy, a sparse matrix, CSV, Parquet, .xlsx, JSON or .h5ad; - is standard input
    file: PathBuf,
    #[command(flatten)]
    metric: MetricArgs,
    #[command(flatten)]
    group: GroupArgs,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    columns: ColumnArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Vectors")]
pub struct MetricArgs {
    /// The metric that finds each vector's neighbours [default: cosine for embeddings and sparse rows, else euclidean; or that of --init]
    #[arg(long, value_parser = one_of::<Metric>(Metric::NAMES))]
    metric: Option<Metric>,
    /// Scale each column to a variance of 1 [default: if the columns have different names and there is no --metric]
    #[arg(long, overrides_with = "no_standardize")]
    standardize: bool,
    /// Leave the columns in their own units
    #[arg(long)]
    no_standardize: bool,
}

impl MetricArgs {
    pub fn options(&self) -> VectorsOptions {
        VectorsOptions {
            metric: self.metric,
            standardize: (self.standardize || self.no_standardize).then_some(self.standardize),
        }
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.training
            .run(&[&self.file], console, |options, console| {
                let read = self.columns.options(&self.read, options.init.as_ref());
                let table = VectorTable::read(&self.file, &self.group.apply(read, None), console)?;
                task::train_vectors(table, &self.metric.options(), options, console)
            })
    }
}
