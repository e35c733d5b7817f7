use std::path::PathBuf;

use serde_json::json;
use wasserbed::{Error, Model, Region, Regions, Result};

use super::data::DataArgs;
use crate::console::Console;
use crate::table::table;

/// List the parts of a map that differ in the source, or name them
#[derive(clap::Args)]
pub struct Args {
    /// The map
    model: PathBuf,
    /// List this region's items instead; give its id or its name
    #[arg(long, value_name = "REGION", conflicts_with_all = ["rename", "output"])]
    items: Option<String>,
    /// Store your own names, from a table with the columns id and name
    #[arg(long, value_name = "FILE", requires = "output")]
    rename: Option<PathBuf>,
    /// The model to write with --rename, or else a table ending in .csv, .tsv or .parquet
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
        if regions.iter().next().is_none() {
            console.note(Regions::NONE);
        }
        if let Some(region) = &self.items {
            let items = regions.items(regions.find(region)?);
            return console.result(&items, || {
                table(["item"], items.iter().map(|&item| [item.into()]))
            });
        }
        let Some(output) = &self.output else {
            let row = |it: &Region| {
                let parent = it.parent.map(|id| id.to_string()).unwrap_or_default();
                [
                    it.id.to_string(),
                    it.level.to_string(),
                    parent,
                    it.name.clone(),
                    it.items.to_string(),
                ]
            };
            let text = || {
                table(
                    ["id", "level", "parent", "name", "items"],
                    regions.iter().map(row),
                )
            };
            return console.result(&Vec::from_iter(regions.iter()), text);
        };
        match &self.rename {
            Some(_) if wasserbed::TableFormat::of(output).is_ok() => {
                return Err(Error::option("output", "is the renamed model, not a table")
                    .with("end its name in .safetensors"));
            }
            Some(names) => {
                let renamed = regions.renamed_by(names, console)?;
                console.signals().saving(|| renamed.save(output))
            }
            None => console.signals().saving(|| regions.export(output)),
        }?;
        let value =
            json!({ "output": output.to_string_lossy(), "regions": regions.iter().count() });
        console.result(&value, || output.display().to_string())
    }
}
