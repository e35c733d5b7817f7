use std::path::PathBuf;

use wasserbed::task::{self, Text};
use wasserbed::{GraphOrPairs, Model, RelationKind, Result, VectorTable, Weighting, Weights};

use super::train_documents::{self, DocumentArgs};
use super::train_words::{CutArgs, WordsArgs};
use super::training::Training;
use crate::args::{ColumnArgs, EndsArgs, GroupArgs, ReadArgs, one_of};
use crate::console::Console;

/// Add new items to a model, and keep its existing clouds fixed
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// What the file holds
    kind: Kind,
    /// New edges or pairs (the whole new graph fits best), text with new words, new vectors, or new documents
    file: PathBuf,
    /// What the number on an edge means [default: as in training]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    words: WordsArgs,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    columns: ColumnArgs,
    #[command(flatten)]
    ends: EndsArgs,
    #[command(flatten)]
    group: GroupArgs,
    #[command(flatten)]
    documents: DocumentArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Graph,
    Pairs,
    Words,
    Vectors,
    Documents,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let (model, file, read) = (Model::load(&self.model)?, &self.file, self.read.options());
        self.training.run(&[file], console, |options, console| {
            let kind = match self.kind {
                Kind::Graph => RelationKind::Graph,
                Kind::Pairs => RelationKind::Pairs,
                Kind::Words => {
                    let words = self.words.options()?;
                    let mut text = self.cut.apply(Text::for_model(&model)?);
                    text.add_file(file, &read, console)?;
                    return task::add_words(&model, text, &words, options, console);
                }
                Kind::Vectors => {
                    let read = self.columns.options(&self.read, Some(&model));
                    let read = self.group.apply(read, Some(&model));
                    let vectors = VectorTable::read(file, &read, console)?;
                    return task::add_vectors(&model, vectors, options, console);
                }
                Kind::Documents => {
                    let model = match self
                        .documents
                        .encoder(Some(&model), &self.training.output)?
                    {
                        Some(encoder) => model.with_encoder(encoder)?,
                        None => model.clone(),
                    };
                    let read = self.columns.options(&self.read, Some(&model));
                    let read = self.documents.options(self.cut.text_column.as_ref(), read);
                    let documents =
                        train_documents::read(std::slice::from_ref(file), &read, console)?;
                    return task::add_documents(&model, documents, options, console);
                }
            };
            let weights = Weighting::for_model(self.weights, &model);
            let ends = self.ends.ends()?.for_model(&model);
            match GraphOrPairs::read(kind, file, &read, weights, ends)? {
                GraphOrPairs::Graph(graph) => task::add_graph(&model, &graph, options, console),
                GraphOrPairs::Pairs(table) => task::add_pairs(&model, &table, options, console),
            }
        })
    }
}
