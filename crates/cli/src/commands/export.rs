use std::path::PathBuf;

use serde_json::json;
use wasserbed::{ExportOptions, ExportRows, Model, Result};

use crate::args::{check_output, one_of};
use crate::console::Console;

/// Write the clouds, a map's places, or a vector for each item, as a table or for NumPy
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The file to write, ending in .csv, .tsv, .parquet or .npz
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// A table's rows [default: places for a map in .csv or .parquet, and else items]
    #[arg(long, value_parser = one_of::<ExportRows>(ExportRows::NAMES))]
    rows: Option<ExportRows>,
    /// Give each item N numbers that ignore the order of its points, for classifiers
    #[arg(long, value_name = "N")]
    features: Option<usize>,
    /// Find the features through an index, which is faster and a little less exact
    #[arg(long, requires = "features")]
    approximate: bool,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        check_output(&self.output, &[&self.model])?;
        let model = Model::load(&self.model)?;
        let options = ExportOptions {
            features: self.features,
            approximate: self.approximate,
            rows: self.rows,
            threads: self.threads,
        };
        model.export(&self.output, &options, console)?;
        let value = json!({ "output": self.output.to_string_lossy(), "items": model.len() });
        console.result(&value, || self.output.display().to_string())
    }
}
