use std::path::PathBuf;

use serde_json::json;
use wasserbed::eval::{self, Similarity};
use wasserbed::io::read_word_pairs;
use wasserbed::{Error, Model, Result};

use crate::args::ReadArgs;
use crate::console::{Console, fields};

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
            let set = read_word_pairs(file, &self.read.options())?;
            (console as &mut dyn wasserbed::Observer).read(
                file.display(),
                &set.description,
                set.warnings,
            );
            let score = eval::similarity(&model, &set.pairs)?;
            let spearman = score
                .spearman
                .map_or("none".into(), |value| format!("{value:.3}"));
            rows.push((
                file.display().to_string(),
                format!("{spearman:>6}  {}/{} pairs", score.found, score.total),
            ));
            let mut value = json!(score);
            value["file"] = json!(file.to_string_lossy());
            sets.push(value);
            scores.push(score);
        }
        let mean = Similarity::mean(&scores).ok_or_else(|| {
            let (found, total) = scores.iter().fold((0, 0), |sum, set| (sum.0 + set.found, sum.1 + set.total));
            Error::data(format!(
                "the model has both words of {found} of the {total} pairs, and a correlation needs two whose scores and distances differ"
            ))
        })?;
        let counted = scores.iter().filter(|set| set.spearman.is_some()).count();
        rows.push((
            "mean".into(),
            format!("{mean:6.3}  {counted}/{} sets", scores.len()),
        ));
        console.result(&json!({ "mean": mean, "files": sets }), || fields(rows))
    }
}
