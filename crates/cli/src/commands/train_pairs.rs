use std::path::PathBuf;

use wasserbed::{PairTable, Result, task};

use super::train_graph::FitArgs;
use super::training::train_and_save;
use crate::args::{EndsArgs, ReadArgs, TrainArgs};
use crate::console::Console;

/// Embed items from the distances of some or all of their pairs, by default as 8 points in R^4
#[derive(clap::Args)]
pub struct Args {
    /// Rows of two items and their distance, or a square matrix; - is standard input
    file: PathBuf,
    #[command(flatten)]
    fit: FitArgs,
    #[command(flatten)]
    train: TrainArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        train_and_save(
            &self.train,
            &[&self.file],
            &self.fit.output,
            console,
            |options, console| {
                let ends = self.ends.ends()?.for_start(options.init.as_ref());
                let table = PairTable::read(&self.file, &self.read.options(), ends)?;
                task::train_pairs(&table, &self.fit.options(), options, console)
            },
        )
    }
}
