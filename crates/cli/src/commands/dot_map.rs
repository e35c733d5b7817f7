use std::path::PathBuf;

use wasserbed::{Model, Result, task};

use super::training::Training;
use crate::console::Console;

/// From a map of sets or documents, make an ordinary one with one dot for each
#[derive(clap::Args)]
pub struct Args {
    /// The map of sets or documents
    #[arg(value_name = "MODEL")]
    sets: PathBuf,
    #[command(flatten)]
    training: Training,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.sets)?;
        (self.training).run(&[&self.sets], console, |options, console| {
            task::dot_map(&model, options, console)
        })
    }
}
