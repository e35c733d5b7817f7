//! What a search found, printed or written to a file.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use wasserbed::{Neighbor, Result, TableFormat, export_neighbors};

use crate::console::Console;
use crate::table::{number, table};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write the table to this file, ending in .csv, .tsv or .parquet
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Entry<'a> {
    item: &'a str,
    neighbors: &'a [Neighbor<'a>],
}

impl Args {
    /// Refuses, before the search, a file that cannot be written.
    pub fn check(&self) -> Result<()> {
        self.output.iter().try_for_each(|output| {
            TableFormat::of(output)?;
            wasserbed::output::check(output)
        })
    }

    pub fn give(
        &self,
        items: &[String],
        found: &[Vec<Neighbor>],
        console: &mut Console,
    ) -> Result<()> {
        if let Some(output) = &self.output {
            (console.signals()).saving(|| export_neighbors(output, items, found))?;
            let value = json!({ "output": output.to_string_lossy(), "items": items.len() });
            return console.result(&value, || output.display().to_string());
        }
        let answers = || items.iter().zip(found);
        let entries = Vec::from_iter(answers().map(|(item, neighbors)| Entry { item, neighbors }));
        let rows = answers().flat_map(|(item, neighbors)| {
            (neighbors.iter()).map(|near| [item.clone(), near.item.into(), number(near.distance)])
        });
        console.result(&entries, || table(["item", "neighbor", "distance"], rows))
    }
}
