use std::path::PathBuf;

use wasserbed::task::Text;
use wasserbed::{
    GraphOrPairs, Model, RelationKind, Result, TrainOptions, VectorTable, Weights, task,
};

use super::train_words::{CutArgs, WordsArgs};
use super::training::train_and_save;
use crate::args::{EndsArgs, ReadArgs, TrainArgs, one_of};
use crate::console::Console;

/// Fit new items against a model, whose existing clouds stay fixed
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// What the file holds
    kind: Kind,
    /// New relations (a whole new graph fits best), text with new words, or new vectors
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
    words: WordsArgs,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Graph,
    Pairs,
    Words,
    Vectors,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let Self { file, .. } = &self;
        let model = Model::load(&self.model)?;
        let read = self.read.options();
        let relations = |kind, options: &TrainOptions, console: &mut Console| {
            let weights = self.weights.unwrap_or(Weights::of(&model));
            let ends = self.ends.ends()?.for_model(&model);
            match GraphOrPairs::read(kind, file, &read, weights, ends)? {
                GraphOrPairs::Graph(graph) => task::add_graph(&model, &graph, options, console),
                GraphOrPairs::Pairs(table) => task::add_pairs(&model, &table, options, console),
            }
        };
        train_and_save(
            &self.train,
            &[file],
            &self.output,
            console,
            |options, console| match self.kind {
                Kind::Graph => relations(RelationKind::Graph, options, console),
                Kind::Pairs => relations(RelationKind::Pairs, options, console),
                Kind::Words => {
                    let words = self.words.options()?;
                    let mut text = self.cut.apply(Text::for_model(&model)?);
                    text.add_file(file, &read, console)?;
                    task::add_words(&model, text, &words, options, console)
                }
                Kind::Vectors => {
                    let vectors = VectorTable::read(file, &read, console)?;
                    task::add_vectors(&model, vectors, options, console)
                }
            },
        )
    }
}
