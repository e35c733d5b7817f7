use std::path::PathBuf;

use serde::Serialize;
use wasserbed::{Meaning, Model, Result};

use super::text::or_standard_input;
use crate::console::Console;
use crate::table::{members, table};

/// List an item's meanings on a map, with their shares, their evidence and the items that describe them or their members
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
    unplaced: bool,
    meanings: Vec<Meaning<'a>>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let items = match &self.context {
            _ if self.all => Vec::from_iter(model.most_divided()?.iter().map(|it| it.0.into())),
            Some(context) if self.items.is_empty() => {
                Vec::from_iter(model.divided_in(context)?.into_iter().map(String::from))
            }
            _ => or_standard_input(self.items, console)?,
        };
        let mut found = model.meaning_table(&items, self.n, self.threads, console)?;
        if let Some(context) = &self.context {
            if items.is_empty() {
                console.note("no word of the context has several meanings");
            }
            let placed = items.iter().zip(&mut found).filter(|it| !it.1.is_empty());
            let (items, found): (Vec<_>, Vec<_>) = placed.unzip();
            let indices = model.meaning_indices(&items, context, console)?;
            for (meanings, index) in found.into_iter().zip(indices) {
                meanings.retain(|meaning| meaning.index == index);
            }
        }
        let entries = Vec::from_iter(items.iter().zip(found).map(|(item, meanings)| Entry {
            item,
            unplaced: meanings.is_empty(),
            meanings,
        }));
        let lists_members = model.has_members() && model.member_map().is_ok();
        let rows = entries.iter().flat_map(|entry| {
            let rows = entry.meanings.iter().map(|meaning| {
                [
                    entry.item.into(),
                    meaning.index.to_string(),
                    format!("{:.0}%", 100.0 * meaning.share),
                    format!("{:.2}", meaning.evidence),
                    match lists_members {
                        true => members(&meaning.members, self.n),
                        false => meaning.neighbors.join(" · "),
                    },
                ]
            });
            let unplaced = || [entry.item, "unplaced", "", "", ""].map(String::from);
            rows.chain(entry.unplaced.then(unplaced))
        });
        let last = if lists_members {
            "members"
        } else {
            "neighbors"
        };
        let heading = ["item", "meaning", "share", "evidence", last];
        console.result(&entries, || table(heading, rows))
    }
}
