//! The options that join a table to a model's items.

use std::path::{Path, PathBuf};

use wasserbed::{DataOptions, ItemData, Model, Result};

use crate::args::ReadArgs;
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own columns")]
pub struct DataArgs {
    /// A table with a row for each item, joined by a column of their labels or by order (see --source). Only the columns that you name appear
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The column that colours the items, by name or by number from 1 [default: the first of classes that is shown]
    #[arg(long, value_name = "COLUMN", alias = "colour", requires = "data")]
    color: Option<String>,
    /// The column that is shown in place of the items' labels
    #[arg(long, value_name = "COLUMN", requires = "data")]
    label: Option<String>,
    /// More columns that may appear; '*' is all
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', requires = "data")]
    show: Vec<String>,
    #[command(flatten)]
    read: ReadArgs,
}

impl DataArgs {
    /// The files that a command on `model` reads.
    pub fn inputs<'a>(&'a self, model: &'a Path) -> Vec<&'a Path> {
        self.data.as_deref().into_iter().chain([model]).collect()
    }

    /// [`Self::join`], with all columns if none is named.
    pub fn join_all(mut self, model: &Model, console: &mut Console) -> Result<Option<ItemData>> {
        if self.color.is_none() && self.label.is_none() && self.show.is_empty() {
            self.show.push("*".into());
        }
        self.join(model, console)
    }

    pub fn join(self, model: &Model, console: &mut Console) -> Result<Option<ItemData>> {
        let options = DataOptions {
            color: self.color,
            label: self.label,
            show: self.show,
            read: self.read.options(),
        };
        let read = |path: PathBuf| ItemData::read(&path, model, &options, console);
        self.data.map(read).transpose()
    }
}
