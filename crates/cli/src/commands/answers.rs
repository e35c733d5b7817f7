//! The options that `neighbors` and `recommend` share.

use std::path::PathBuf;

use wasserbed::{Model, Result, Searcher, read_list, warn_about};

use crate::console::Console;

#[derive(clap::Args)]
pub struct AnswerArgs {
    /// How many answers to list for each item
    #[arg(short, long, default_value_t = Model::NEIGHBORS)]
    pub n: usize,
    /// Answer only with these items: a label a line, or a table with a column of them
    #[arg(long, value_name = "FILE")]
    among: Option<PathBuf>,
    /// Never answer with these items
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl AnswerArgs {
    pub fn searcher<'m>(&self, model: &'m Model, console: &mut Console) -> Result<Searcher<'m>> {
        let mut searcher = model.searcher();
        for (path, is_kept) in [(&self.among, true), (&self.exclude, false)] {
            let Some(path) = path else { continue };
            let labels = read_list(model, path, console)?;
            let unknown = match is_kept {
                true => searcher.among(&labels)?,
                false => searcher.exclude(&labels),
            };
            let what = format!("{}: labels that are not in the model", path.display());
            warn_about(console, &what, &unknown);
        }
        Ok(searcher)
    }
}
