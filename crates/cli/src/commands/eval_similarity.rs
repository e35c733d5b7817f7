use std::path::PathBuf;

use serde_json::json;
use wasserbed::eval::{Similarity, similarity};
use wasserbed::io::read_word_pairs;
use wasserbed::{Error, Model, Observer, Result};

use crate::args::ReadArgs;
use crate::console::Console;
use crate::table::fields;

/// Compare a model's distances with people's ratings of word pairs, by Spearman correlation
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// Rows of two words and a score, in which a higher score means more alike
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let (mut scores, mut sets, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for file in &self.files {
            let mut set = read_word_pairs(file, &self.read.options())?;
            let (name, score) = (file.display().to_string(), similarity(&model, &set.pairs)?);
            set.warnings.extend(score.warning());
            <dyn Observer>::read(console, &name, &set.description, set.warnings);
            if score.spearman.is_none() {
                console.warn(format!("{name}: no correlation, so left out of the mean"));
            }
            let mut value = json!(score);
            value["file"] = json!(name);
            sets.push(value);
            let rho = score
                .spearman
                .map_or("none".into(), |it| format!("{it:.3}"));
            let (found, total) = (score.found, score.total);
            rows.push((name, format!("{rho:>6}  {found}/{total} pairs")));
            scores.push(score);
        }
        let Some(mean) = Similarity::mean(&scores) else {
            let found: usize = scores.iter().map(|set| set.found).sum();
            let total: usize = scores.iter().map(|set| set.total).sum();
            return Err(Error::data(format!(
                "the model has both words of {found} of the {total} pairs, and a correlation needs two whose scores and distances differ"
            )));
        };
        let counted = scores.iter().filter(|set| set.spearman.is_some()).count();
        let summary = format!("{mean:6.3}  {counted}/{} sets", scores.len());
        rows.push(("mean".into(), summary));
        console.result(&json!({ "mean": mean, "files": sets }), || fields(rows))
    }
}
