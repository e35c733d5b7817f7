use std::path::PathBuf;

use serde::Serialize;
use wasserbed::eval::{self, Distortion};
use wasserbed::{GraphOrPairs, Model, RelationKind, Result, Weights};

use crate::args::{EndsArgs, ReadArgs, RunArgs, one_of};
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

/// One file's score, or the mean of several, and then each file's.
#[derive(Serialize)]
struct Scores<'a> {
    #[serde(flatten)]
    overall: Overall<'a>,
    files: Vec<Named<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Overall<'a> {
    Only(&'a Distortion),
    Mean { distortion: f64 },
}

#[derive(Serialize)]
struct Named<'a> {
    file: String,
    #[serde(flatten)]
    score: &'a Distortion,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let (read, options) = (self.read.options(), self.run.eval_options());
        let kind = self.kind.unwrap_or(RelationKind::of(&model));
        let weights = self.weights.unwrap_or(Weights::of(&model));
        let ends = self.ends.ends()?.for_model(&model);
        let mut scores = Vec::new();
        for file in &self.files {
            let input = GraphOrPairs::read(kind, file, &read, weights, ends)?;
            let score = eval::distortion(&model, &input, &options, console);
            scores.push(score.map_err(|error| error.in_file(file))?);
        }

        let mean = scores.iter().map(|score| score.distortion).sum::<f64>() / scores.len() as f64;
        let overall = match &scores[..] {
            [only] => Overall::Only(only),
            _ => Overall::Mean { distortion: mean },
        };
        let names = self.files.iter().map(|file| file.display().to_string());
        let files = names
            .zip(&scores)
            .map(|(file, score)| Named { file, score });
        let files = files.collect();
        let all = Scores { overall, files };
        console.result(&all, || {
            let each: Vec<_> = all.files.iter().map(describe).collect();
            each.join("\n")
        })
    }
}

fn describe(Named { file, score }: &Named) -> String {
    let basis = if score.estimate {
        "an estimate, from"
    } else {
        "all"
    };
    let mut rows = vec![
        ("file", file.clone()),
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
