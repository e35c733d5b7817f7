use wasserbed::io::quote;
use wasserbed::{Model, Result, TextCloud};

use crate::console::Console;

#[derive(clap::Args)]
pub struct TextArgs {
    /// Take the arguments as text to embed, not as labels
    #[arg(long)]
    pub text: bool,
}

impl TextArgs {
    /// The cloud of each argument if they are text, with notes on the words that the model lacks.
    pub fn embed(
        &self,
        model: &Model,
        arguments: &[impl AsRef<str>],
        console: &mut Console,
    ) -> Result<Vec<TextCloud>> {
        let texts = arguments.iter().filter(|_| self.text);
        let clouds = texts
            .map(|text| model.embed(text.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        let spelt = clouds.iter().flat_map(|cloud| &cloud.spelt).collect();
        let unknown = clouds.iter().flat_map(|cloud| &cloud.unknown).collect();
        let lists: [(_, Vec<_>); 2] = [("placed by their spelling", spelt), ("left out", unknown)];
        for (fate, words) in lists.iter().filter(|list| !list.1.is_empty()) {
            let first = Vec::from_iter(words.iter().take(5).map(|word| quote(word)));
            let (count, first) = (words.len(), first.join(", "));
            console.warn(format!(
                "words that the model lacks, {fate}: {count}, such as {first}"
            ));
        }
        Ok(clouds)
    }
}
