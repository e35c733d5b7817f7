use std::ffi::OsString;

use clap::Subcommand;
use wasserbed::task::Fit;
use wasserbed::{Error, Result, TrainOptions};

use super::{train_graph, train_pairs, train_vectors, train_words};
use crate::console::Console;
use crate::job;

/// Learn a cloud for each item
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Train,
    /// This process is one rank of an MPI job, whose ranks train one model together
    #[arg(long, global = true, help_heading = "Running")]
    mpi: bool,
    #[arg(long, global = true, value_name = "N", help_heading = "Running", help = format!(
        "With --mpi, the parts that the work is cut into, best a multiple of the ranks [default: {}]",
        TrainOptions::SHARDS
    ))]
    shards: Option<usize>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        job::begin(self.mpi, self.shards, console)?;
        let team = console.job.team.clone();
        team.together(|| match self.task {
            Train::Graph(args) => args.run(console),
            Train::Pairs(args) => args.run(console),
            Train::Words(args) => args.run(console),
            Train::Vectors(args) => args.run(console),
            Train::Links(_) => Err(not_an_input(Fit::Links)),
            Train::Map(_) => Err(not_an_input(Fit::Map)),
            Train::Distances(_) => Err(not_an_input(Fit::Distances)),
        })
    }
}

#[derive(Subcommand)]
enum Train {
    Graph(train_graph::Args),
    Pairs(train_pairs::Args),
    Words(train_words::Args),
    Vectors(train_vectors::Args),
    #[command(hide = true)]
    Links(Mistaken),
    #[command(hide = true)]
    Map(Mistaken),
    #[command(hide = true)]
    Distances(Mistaken),
}

/// A fit that was typed in the place of the input's kind.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct Mistaken {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<OsString>,
}

fn not_an_input(fit: Fit) -> Error {
    let problem = format!(
        "{fit} is how to ask for this: wasserbed train graph FILE --fit {fit} -o MODEL, or train pairs"
    );
    Error::option("fit", problem)
}
