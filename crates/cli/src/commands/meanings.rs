use std::path::PathBuf;

use serde::Serialize;
use wasserbed::{Meaning, Model, Result};

use super::neighbors::read_items;
use crate::console::Console;
use crate::table::table;

/// List an item's places on a map, with their shares and the items that describe them
#[derive(clap::Args)]
pub struct Args {
    /// The map
    model: PathBuf,
    /// The items [default: one a line from standard input, or those of --context with several meanings]
    #[arg(value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,
    /// List only the meaning that this text uses
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
    /// List every item, the most divided first
    #[arg(long, conflicts_with_all = ["items", "context"])]
    all: bool,
    /// How many items describe each meaning
    #[arg(short, long, default_value_t = Model::DESCRIBERS)]
    n: usize,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(Serialize)]
struct Entry<'a> {
    item: &'a str,
    meanings: Vec<Meaning<'a>>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let items = match &self.context {
            _ if self.all => model
                .most_divided()?
                .into_iter()
                .map(|(item, _)| item.into())
                .collect(),
            _ if !self.items.is_empty() => self.items,
            Some(context) => model
                .divided_in(context)?
                .into_iter()
                .map(String::from)
                .collect(),
            None => read_items(console)?,
        };
        let found = model.meaning_table(&items, self.n, self.threads, console)?;
        if !model.is_map() {
            console.note("this model is in the plane but is no map, so its places may mean little");
        }
        if items.is_empty() && self.context.is_some() {
            console.note("no word of the context has several meanings");
        }
        let mut entries = Vec::new();
        for (item, mut meanings) in items.iter().zip(found) {
            if let Some(context) = &self.context {
                meanings = vec![meanings.swap_remove(model.meaning_index(item, context)?)];
            }
            entries.push(Entry { item, meanings });
        }
        console.result(&entries, || {
            let rows = entries.iter().flat_map(|Entry { item, meanings }| {
                meanings.iter().map(|meaning| {
                    let share = format!("{:.0}%", 100.0 * meaning.share);
                    [
                        item.to_string(),
                        meaning.index.to_string(),
                        share,
                        meaning.neighbors.join(" · "),
                    ]
                })
            });
            table(["item", "meaning", "share", "neighbors"], rows)
        })
    }
}
