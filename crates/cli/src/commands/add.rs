use std::path::PathBuf;

use wasserbed::{Graph, Model, PairTable, Result, Weights, task};

use super::training::train_and_save;
use crate::args::{ReadArgs, TrainArgs, one_of};
use crate::console::Console;

/// Fit new items against a model, whose existing clouds stay fixed
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// What the file holds
    kind: Kind,
    /// The new items, with their relations to known ones; a whole new graph fits best
    file: PathBuf,
    /// Where to save the new model
    #[arg(long, short, value_name = "NEW_MODEL")]
    output: PathBuf,
    /// What the number on an edge means [default: as in training]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    train: TrainArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Graph,
    Pairs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let Self { file, .. } = &self;
        let model = Model::load(&self.model)?;
        let read = self.read.options();
        train_and_save(
            &self.train,
            &[file],
            &self.output,
            console,
            |options, console| match self.kind {
                Kind::Graph => {
                    let graph =
                        Graph::read(file, &read, self.weights.unwrap_or(Weights::of(&model)))?;
                    task::add_graph(&model, &graph, options, console)
                }
                Kind::Pairs => {
                    task::add_pairs(&model, &PairTable::read(file, &read)?, options, console)
                }
            },
        )
    }
}
