use std::path::PathBuf;

use serde_json::json;
use wasserbed::{Bridge, BridgingItem, Model, Regions, Result};

use super::data::DataArgs;
use crate::console::Console;
use crate::table::table;

/// List the pairs of a map's regions by the items that are in both, or one pair's items
#[derive(clap::Args)]
pub struct Args {
    /// The map
    model: PathBuf,
    /// A region's id or name
    #[arg(value_name = "REGION", requires = "b")]
    a: Option<String>,
    /// Another's
    #[arg(value_name = "REGION")]
    b: Option<String>,
    /// Write the table to this file, ending in .csv, .tsv or .parquet; a pair's has the columns of --data too
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    data: DataArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let data = self.data.join_all(&model, console)?;
        let regions = model.regions(data.as_ref())?;
        let items = match (&self.a, &self.b) {
            (Some(a), Some(b)) => Some(regions.bridge(regions.find(a)?, regions.find(b)?)?),
            _ => None,
        };
        let bridges = if items.is_none() {
            regions.bridges()?
        } else {
            Vec::new()
        };
        match items.as_ref().map_or(bridges.len(), Vec::len) {
            _ if regions.iter().next().is_none() => console.note(Regions::NONE),
            0 => console.note("no item is in two of the regions"),
            _ => {}
        }
        if let Some(output) = &self.output {
            console.signals().saving(|| match &items {
                Some(items) => wasserbed::export_bridge(output, items, data.as_ref()),
                None => wasserbed::export_bridges(output, &bridges),
            })?;
            let value = json!({ "output": output.to_string_lossy() });
            return console.result(&value, || output.display().to_string());
        }
        let Some(items) = items else {
            return list_pairs(&bridges, console);
        };
        let row = |it: &BridgingItem| {
            let shown = data.as_ref().and_then(|data| data.label(it.item));
            let [a, b] = [it.share_a, it.share_b].map(|share| format!("{:.0}%", 100.0 * share));
            [
                shown.unwrap_or(it.item).into(),
                format!("{:.2}", it.sureness),
                a,
                b,
            ]
        };
        console.result(&items, || {
            table(
                ["item", "sureness", "share_a", "share_b"],
                items.iter().map(row),
            )
        })
    }
}

fn list_pairs(bridges: &[Bridge], console: &mut Console) -> Result<()> {
    let value = |Bridge { a, b, items }: &Bridge| json!({ "a": a.id, "b": b.id, "items": items.len(), "name_a": a.name, "name_b": b.name });
    let row = |Bridge { a, b, items }: &Bridge| {
        [
            a.id.to_string(),
            b.id.to_string(),
            items.len().to_string(),
            a.name.clone(),
            b.name.clone(),
        ]
    };
    let text = || {
        table(
            ["a", "b", "items", "name_a", "name_b"],
            bridges.iter().map(row),
        )
    };
    console.result(&Vec::from_iter(bridges.iter().map(value)), text)
}
