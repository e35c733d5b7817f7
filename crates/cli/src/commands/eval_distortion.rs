use std::path::PathBuf;

use serde_json::json;
use wasserbed::eval::{self, Distortion};
use wasserbed::{Graph, Model, PairTable, Result, Weights};

use crate::args::{ReadArgs, RunArgs, one_of};
use crate::console::{Console, fields, number};

/// Compare a model's distances with a graph's shortest paths, or with listed distances
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// Graphs or tables of pairs; each is scored alone
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the files are [default: what the model was trained on]
    #[arg(long = "as", value_parser = ["graph", "pairs"])]
    kind: Option<String>,
    /// What the number on an edge means [default: as in training]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let (read, options) = (self.read.options(), self.run.eval_options());
        let are_pairs = self.kind.as_deref().or(model.task()) == Some("pairs");
        let weights = self.weights.unwrap_or(Weights::of(&model));
        let mut scores = Vec::new();
        for file in &self.files {
            let score = match are_pairs {
                true => {
                    eval::pair_distortion(&model, &PairTable::read(file, &read)?, &options, console)
                }
                false => eval::graph_distortion(
                    &model,
                    &Graph::read(file, &read, weights)?,
                    &options,
                    console,
                ),
            };
            scores.push(score.map_err(|error| error.in_file(file))?);
        }

        let mean = scores.iter().map(|score| score.distortion).sum::<f64>() / scores.len() as f64;
        let mut value = if let [only] = &scores[..] {
            json!(only)
        } else {
            json!({ "distortion": mean })
        };
        let files = self.files.iter().zip(&scores);
        let named = files.clone().map(|(file, score)| {
            let mut value = json!(score);
            value["file"] = json!(file.to_string_lossy());
            value
        });
        value["files"] = named.collect();
        console.result(&value, || {
            files
                .map(|(file, score)| describe(file.display().to_string(), score))
                .collect::<Vec<_>>()
                .join("\n")
        })
    }
}

fn describe(file: String, score: &Distortion) -> String {
    let basis = if score.estimate {
        "an estimate, from"
    } else {
        "all"
    };
    let mut rows = vec![
        ("file", file),
        (
            "distortion",
            format!(
                "{} ({basis} {} pairs)",
                number(score.distortion),
                score.pairs
            ),
        ),
        (
            "worst case",
            score
                .worst_case
                .map_or("unbounded: two items coincide".into(), number),
        ),
    ];
    rows.extend(score.map.map(|map| ("neighbour mAP", number(map))));
    fields(rows)
}
