use std::path::PathBuf;

use wasserbed::{Index, Model, Query, Result};

use super::answers::AnswerArgs;
use super::text::{TextArgs, or_standard_input};
use crate::console::Console;

/// List the nearest items
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The items to start from [default: one a line from standard input]
    #[arg(value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,
    /// Start from every item of the model
    #[arg(long, conflicts_with_all = ["items", "text"])]
    all: bool,
    #[command(flatten)]
    text: TextArgs,
    /// Use an index, which for many items is several times faster and misses a few neighbours
    #[arg(long)]
    approximate: bool,
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    output: super::neighbor_table::Args,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.output.check()?;
        let (model, AnswerArgs { n, threads, .. }) = (Model::load(&self.model)?, &self.answers);
        let items = match self.all {
            true => model.labels().iter().map(String::from).collect(),
            false => or_standard_input(self.items, console)?,
        };
        let clouds = self.text.embed(&model, &items, console)?;
        let queries: Vec<Query> = match self.text.text {
            true => clouds.iter().map(|it| Query::Cloud(&it.points)).collect(),
            false => items.iter().map(Query::from).collect(),
        };
        let mut searcher = self.answers.searcher(&model, console)?;
        if self.approximate && queries.len() >= Index::WORTH_QUERIES {
            searcher.approximate(&model.approximate_index(*threads, console)?)?;
        }
        let found = searcher.neighbor_table(Some(&queries), *n, *threads, console)?;
        self.output.give(&items, &found, console)
    }
}
