//! The options that limit what a search may answer.

use std::path::PathBuf;

use wasserbed::io::quote;
use wasserbed::{Model, Result, Searcher};

use crate::console::Console;

#[derive(clap::Args)]
pub struct AnswerArgs {
    /// Answer only with these items: a label a line, or a table with a column of them
    #[arg(long, value_name = "FILE")]
    among: Option<PathBuf>,
    /// Never answer with these items
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
}

impl AnswerArgs {
    pub fn searcher<'m>(&self, model: &'m Model, console: &mut Console) -> Result<Searcher<'m>> {
        let mut searcher = model.searcher();
        for (path, is_kept) in [(&self.among, true), (&self.exclude, false)] {
            let Some(path) = path else { continue };
            let labels = model.read_list(path, console)?;
            let unknown = match is_kept {
                true => searcher.among(&labels)?,
                false => searcher.exclude(&labels),
            };
            if let Some(first) = unknown.first() {
                let (path, count) = (path.display(), unknown.len());
                console.warn(format!(
                    "{path}: labels that are not in the model: {count}, such as {}",
                    quote(first)
                ));
            }
        }
        Ok(searcher)
    }
}
