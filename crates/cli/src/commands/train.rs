use std::ffi::OsString;
use std::path::{Path, PathBuf};

use wasserbed::task::{self, Fit, GraphOptions};
use wasserbed::{Error, GraphOrPairs, RelationKind, Result, TrainOptions, Weights};

use super::training::Training;
use super::{train_documents, train_vectors, train_words};
use crate::args::{EndsArgs, ReadArgs, one_of};
use crate::console::Console;
use crate::job;

/// Learn a cloud for each item of a graph, a table of distances, a text, vectors or documents
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    input: Input,
    /// This process is one rank of an MPI job, whose ranks train one model together
    #[arg(long, global = true, help_heading = "Running")]
    mpi: bool,
    #[arg(long, global = true, value_name = "N", help_heading = "Running", help = format!(
        "With --mpi, the number of parts of the work, ideally a multiple of the ranks [default: {}]",
        TrainOptions::SHARDS
    ))]
    shards: Option<usize>,
}

#[derive(clap::Subcommand)]
enum Input {
    /// Embed a graph's nodes, by default as 8 points in R^4 that match its shortest paths
    Graph {
        /// An edge list, adjacency list, CSV, Parquet, Matrix Market, GraphML, GEXF, GML or Pajek file; - is standard input
        file: PathBuf,
        /// What the number on an edge means [default: as its name says, such as count or distance; else lengths, strengths for --fit links, or that of --init]
        #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
        weights: Option<Weights>,
        #[command(flatten)]
        args: RelationArgs,
    },
    /// Embed items from the distances of some or all of their pairs, by default as 8 points in R^4
    Pairs {
        /// Rows of two items and their distance, or a square matrix; - is standard input
        file: PathBuf,
        #[command(flatten)]
        args: RelationArgs,
    },
    Words(train_words::Args),
    Vectors(train_vectors::Args),
    Documents(train_documents::Args),
    // A fit that was typed in the place of the input's kind.
    #[command(hide = true, aliases = ["map", "distances"], disable_help_flag = true)]
    Links {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        rest: Vec<OsString>,
    },
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        console.job.shards = self.shards;
        if self.mpi {
            console.job.join()?;
        } else if let [0, ranks @ (2..)] = job::launched() {
            console.warn(format!(
                "{ranks} processes were started, and each trains a model of its own; to train one together, add --mpi"
            ));
        }
        let team = console.job.team.clone();
        team.together(|| match self.input {
            Input::Graph {
                file,
                weights,
                args,
            } => args.run(RelationKind::Graph, &file, weights, console),
            Input::Pairs { file, args } => args.run(RelationKind::Pairs, &file, None, console),
            Input::Words(args) => args.run(console),
            Input::Vectors(args) => args.run(console),
            Input::Documents(args) => args.run(console),
            Input::Links { .. } => {
                let problem = "chooses links, map or distances, as in: wasserbed train graph FILE --fit links -o MODEL";
                Err(Error::option("fit", problem))
            }
        })
    }
}

#[derive(clap::Args)]
struct RelationArgs {
    /// What the distances between clouds should express [default: distances, or that of --init]
    #[arg(long, value_parser = one_of::<Fit>(Fit::NAMES))]
    fit: Option<Fit>,
    /// Try shapes and grounds of at most N numbers an item, and train the best
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

impl RelationArgs {
    fn run(
        self,
        kind: RelationKind,
        file: &Path,
        weights: Option<Weights>,
        console: &mut Console,
    ) -> Result<()> {
        let Self { fit, budget, .. } = self;
        let task = GraphOptions { fit, budget };
        self.training.run(&[file], console, |options, console| {
            let weights = task.weighting(weights, options);
            let ends = self.ends.ends()?.for_start(options.init.as_ref());
            match GraphOrPairs::read(kind, file, &self.read.options(), weights, ends)? {
                GraphOrPairs::Graph(graph) => task::train_graph(&graph, &task, options, console),
                GraphOrPairs::Pairs(table) => task::train_pairs(&table, &task, options, console),
            }
        })
    }
}
