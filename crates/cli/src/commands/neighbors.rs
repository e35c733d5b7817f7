use std::io::IsTerminal;
use std::path::PathBuf;

use wasserbed::{Error, Index, Model, Query, Result};

use super::answers::AnswerArgs;
use super::text::TextArgs;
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
    /// How many neighbours to list for each item
    #[arg(short, long, default_value_t = Model::NEIGHBORS)]
    n: usize,
    /// Use an index, which for many items is several times faster and misses a few neighbours
    #[arg(long)]
    approximate: bool,
    #[command(flatten)]
    answers: AnswerArgs,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    output: super::neighbor_table::Args,
}

impl Args {
    pub fn run(mut self, console: &mut Console) -> Result<()> {
        self.output.check(&self.model)?;
        let model = Model::load(&self.model)?;
        if self.all {
            self.items = model.labels().iter().map(String::from).collect();
        } else if self.items.is_empty() {
            self.items = read_items(console)?;
        }
        let clouds = self.text.embed(&model, &self.items, console)?;
        let queries: Vec<Query> = match self.text.text {
            true => clouds
                .iter()
                .map(|cloud| Query::Cloud(&cloud.points))
                .collect(),
            false => self.items.iter().map(Query::from).collect(),
        };
        let mut searcher = self.answers.searcher(&model, console)?;
        if self.approximate && queries.len() >= Index::WORTH_QUERIES {
            searcher.approximate(&model.approximate_index(self.threads, console)?)?;
        }
        let found = searcher.neighbor_table(Some(&queries), self.n, self.threads, console)?;
        self.output.give(&self.items, found, console)
    }
}

pub fn read_items(console: &mut Console) -> Result<Vec<String>> {
    if std::io::stdin().is_terminal() {
        console.note("Type one item a line, and end with Ctrl-D.");
    }
    let text = std::io::read_to_string(std::io::stdin())
        .map_err(Error::file("read", "standard input".as_ref()))?;
    let lines = text.trim_start_matches('\u{feff}').lines();
    Ok(lines
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect())
}
