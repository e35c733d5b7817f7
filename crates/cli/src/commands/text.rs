//! Queries as labels or as text, from the arguments or from standard input.

use std::io::IsTerminal;

use wasserbed::{Error, Model, Result, TextCloud};

use crate::console::Console;

#[derive(clap::Args)]
pub struct TextArgs {
    /// Take the arguments as text to embed, not as labels
    #[arg(long)]
    pub text: bool,
}

impl TextArgs {
    /// The cloud of each argument if they are text, with warnings of the words that are left out.
    pub fn embed(
        &self,
        model: &Model,
        arguments: &[impl AsRef<str>],
        console: &mut Console,
    ) -> Result<Vec<TextCloud>> {
        TextCloud::of_each(model, if self.text { arguments } else { &[] }, console)
    }
}

/// `items`, or the lines of standard input if there are none.
pub fn or_standard_input(items: Vec<String>, console: &mut Console) -> Result<Vec<String>> {
    if !items.is_empty() {
        return Ok(items);
    }
    if std::io::stdin().is_terminal() {
        console.note("Type one item a line, and end with Ctrl-D.");
    }
    let text = std::io::read_to_string(std::io::stdin())
        .map_err(Error::file("read", "standard input".as_ref()))?;
    let lines = text.trim_start_matches('\u{feff}').lines();
    let items = lines.filter(|line| !line.is_empty());
    Ok(items.map(String::from).collect())
}
