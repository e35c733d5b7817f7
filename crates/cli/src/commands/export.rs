use std::path::PathBuf;

use serde_json::json;
use wasserbed::{DataOptions, ExportOptions, ExportRows, ItemData, Model, Result};

use crate::args::{ReadArgs, check_output, one_of};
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
    /// A table with a row for each item, whose columns are written too
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Write only these of its columns
    #[arg(
        long,
        value_name = "A,B,...",
        value_delimiter = ',',
        default_value = "*",
        requires = "data"
    )]
    show: Vec<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        check_output(
            &self.output,
            &Vec::from_iter(self.data.iter().chain([&self.model])),
        )?;
        let model = Model::load(&self.model)?;
        let columns = DataOptions {
            show: self.show,
            read: self.read.options(),
            ..DataOptions::default()
        };
        let data = self
            .data
            .map(|path| ItemData::read(&path, &model, &columns, console));
        let options = ExportOptions {
            data: data.transpose()?,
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
