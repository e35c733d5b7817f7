use std::path::{Path, PathBuf};

use serde_json::json;
use wasserbed::eval::{self, Distortion};
use wasserbed::{GraphOrPairs, Model, RelationKind, Result, Weighting, Weights};

use crate::args::{EndsArgs, ReadArgs, RunArgs, one_of};
use crate::console::Console;
use crate::table::{constant, fields, number};

/// Compare a model's distances with a graph's shortest paths, or with listed distances
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// Graphs or tables of pairs; each is scored alone
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the files are [default: what the model was trained on]
    #[arg(long = "as", value_parser = one_of::<RelationKind>(RelationKind::NAMES))]
    kind: Option<RelationKind>,
    /// What the number on an edge means [default: as in training]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let (read, options) = (self.read.options(), self.run.eval_options());
        let kind = self.kind.unwrap_or(RelationKind::of(&model));
        let weights = Weighting::for_model(self.weights, &model);
        let ends = self.ends.ends()?.for_model(&model);
        let (mut scores, mut files, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        for file in &self.files {
            let input = GraphOrPairs::read(kind, file, &read, weights, ends)?;
            let score = eval::distortion(&model, &input, &options, console);
            let score = score.map_err(|error| error.in_file(file))?;
            let mut value = json!(score);
            value["file"] = json!(file.to_string_lossy());
            files.push(value);
            texts.push(describe(file, &score));
            scores.push(score);
        }
        let mean = scores.iter().map(|score| score.distortion).sum::<f64>() / scores.len() as f64;
        let mut value = match &scores[..] {
            [only] => json!(only),
            _ => json!({ "distortion": mean }),
        };
        value["files"] = files.into();
        console.result(&value, || texts.join("\n"))
    }
}

fn describe(file: &Path, score: &Distortion) -> String {
    let basis = match score.estimate {
        true => format!(" (an estimate, from {} pairs)", score.pairs),
        false => format!(" (all {} pairs)", score.pairs),
    };
    let unbounded = "unbounded: two items coincide".into();
    let mut rows = vec![
        ("file", file.display().to_string()),
        ("distortion", number(score.distortion) + &basis),
        ("a constant", constant(&score.baseline)),
        ("worst case", score.worst_case.map_or(unbounded, number)),
    ];
    rows.extend(score.map.map(|map| ("neighbour mAP", number(map))));
    fields(rows)
}
