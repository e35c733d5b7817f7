use std::path::PathBuf;

use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Graph, Result, Weights};

use super::training::train_and_save;
use crate::args::{EndsArgs, ReadArgs, TrainArgs, one_of};
use crate::console::Console;

/// Embed a graph's nodes, by default as 8 points in R^4 that match its shortest paths
#[derive(clap::Args)]
pub struct Args {
    /// An edge list, adjacency list, CSV, Parquet, Matrix Market, GraphML, GEXF, GML or Pajek file; - is standard input
    file: PathBuf,
    #[command(flatten)]
    fit: FitArgs,
    /// What the number on an edge means [default: lengths; strengths for --fit links; or as --init took it]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    train: TrainArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

/// The arguments that graphs and pairs share.
#[derive(clap::Args)]
pub struct FitArgs {
    /// Where to save the model
    #[arg(long, short, value_name = "MODEL")]
    pub output: PathBuf,
    /// What the distances between clouds should express [default: distances, or that of --init]
    #[arg(long, value_parser = one_of::<Fit>(Fit::NAMES))]
    fit: Option<Fit>,
    /// Try shapes and grounds of at most N numbers an item, and train the best
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

impl FitArgs {
    pub fn options(&self) -> GraphOptions {
        let mut task = GraphOptions::default();
        (task.fit, task.budget) = (self.fit, self.budget);
        task
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        train_and_save(
            &self.train,
            &[&self.file],
            &self.fit.output,
            console,
            |options, console| {
                let task = self.fit.options();
                let weights = self.weights.unwrap_or(task.resolve(options).1);
                let read = self.read.options();
                let ends = self.ends.ends()?.for_start(options.init.as_ref());
                let graph = Graph::read(&self.file, &read, weights, ends)?;
                task::train_graph(&graph, &task, options, console)
            },
        )
    }
}
