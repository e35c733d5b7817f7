use std::path::PathBuf;

use wasserbed::{Model, Result};

use super::answers::AnswerArgs;
use super::text::or_standard_input;
use crate::console::Console;

/// List the nearest items that an item is not linked to yet, of the other kind if there are two
#[derive(clap::Args)]
pub struct Args {
    /// A model of a graph, best from --fit links
    model: PathBuf,
    /// The items to recommend to, such as userId:1 [default: one a line from standard input]
    #[arg(value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,
    /// Recommend to every item, or to every one of the first kind if there are two
    #[arg(long, conflicts_with = "items")]
    all: bool,
    #[command(flatten)]
    answers: AnswerArgs,
    #[command(flatten)]
    output: super::neighbor_table::Args,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        self.output.check()?;
        let (model, answers) = (Model::load(&self.model)?, self.answers);
        let is_first = |label: &&str| model.kinds().is_none_or(|kinds| kinds.is_first(label));
        let items = match self.all {
            true => Vec::from_iter(model.labels().iter().filter(is_first).map(String::from)),
            false => or_standard_input(self.items, console)?,
        };
        let searcher = answers.searcher(&model, console)?;
        let found = searcher.recommend_table(&items, answers.n, answers.threads, console)?;
        self.output.give(&items, &found, console)
    }
}
