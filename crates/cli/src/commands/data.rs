//! The options that join a table to a model's items.

use std::path::{Path, PathBuf};

use wasserbed::io::ReadOptions;
use wasserbed::{DataOptions, ItemData, Model, Result};

use crate::args::ReadArgs;
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Your own columns")]
pub struct ShownArgs {
    /// The column that colours the items, by name or by number from 1 [default: the first of classes that is shown]
    #[arg(long, value_name = "COLUMN", alias = "colour")]
    color: Option<String>,
    /// The column that is shown in place of the items' labels
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// More columns that may appear; '*' is all
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    show: Vec<String>,
}

impl ShownArgs {
    pub fn is_any(&self) -> bool {
        self.color.is_some() || self.label.is_some() || !self.show.is_empty()
    }

    /// For [`ReadOptions::shown`].
    pub fn named(&self) -> Vec<(&'static str, String)> {
        let named =
            |option, names: &[String]| Vec::from_iter(names.iter().map(|it| (option, it.clone())));
        [
            named("color", self.color.as_slice()),
            named("label", self.label.as_slice()),
            named("show", &self.show),
        ]
        .concat()
    }

    pub fn options(&self, read: ReadOptions) -> DataOptions {
        DataOptions {
            color: self.color.clone(),
            label: self.label.clone(),
            show: self.show.clone(),
            read,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Your own columns", mut_group("ShownArgs", |shown| shown.requires("data")))]
pub struct DataArgs {
    /// A table with a row for each item, joined by a column of their labels or by order (see --source). Only the columns that you name appear
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    shown: ShownArgs,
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
        if !self.shown.is_any() {
            self.shown.show.push("*".into());
        }
        self.join(model, console)
    }

    pub fn join(self, model: &Model, console: &mut Console) -> Result<Option<ItemData>> {
        let options = self.shown.options(self.read.options());
        let read = |path: PathBuf| ItemData::read(&path, model, &options, console);
        self.data.map(read).transpose()
    }
}
