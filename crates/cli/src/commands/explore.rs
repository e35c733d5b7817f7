use std::path::PathBuf;

use serde_json::json;
use wasserbed::{Explorer, Model, PlotOptions, Result};

use super::data::DataArgs;
use super::plot::KernelArgs;
use crate::args::check_output;
use crate::console::Console;

/// Write a web page for browsing the model, which works offline
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The page to write, ending in .html
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Take only this many of the most frequent items
    #[arg(long, value_name = "N", default_value_t = Explorer::MAX_ITEMS)]
    max_items: usize,
    /// The page's heading [default: the model's file name]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    data: DataArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        check_output(&self.output, &self.data.inputs(&self.model))?;
        let model = Model::load(&self.model)?;
        let name = (self.model.file_stem()).map(|stem| stem.to_string_lossy().into());
        let options = PlotOptions {
            title: self.title.or(name),
            data: self.data.join(&model, console)?,
            ..self.kernel.options()
        };
        let explorer = model.explore(Some(self.max_items), &options)?;
        explorer.save(&self.output, console)?;
        console.note(explorer.summary);
        let output = self.output.to_string_lossy();
        let value = json!({ "output": output, "items": explorer.items });
        console.result(&value, || output.to_string())
    }
}
