use std::path::PathBuf;

use wasserbed::eval::{self, LinkPrediction};
use wasserbed::task::Fit;
use wasserbed::{GraphOrPairs, Model, RelationKind, Result, Weighting, Weights};

use crate::args::{EndsArgs, ReadArgs, RunArgs, one_of};
use crate::console::Console;
use crate::table::{fields, number};

/// Rank held-out edges against non-edges: AUC, mean rank, mAP, and recall and NDCG at 10
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The edges to predict; `wasserbed split` makes such a file
    held_out: PathBuf,
    /// More edges that must not count as non-edges, beside those in the model's source file
    known: Vec<PathBuf>,
    /// What the files are; in pairs, a row with a value of 0 is a non-edge [default: what the model was trained on]
    #[arg(long = "as", value_parser = one_of::<RelationKind>(RelationKind::NAMES))]
    kind: Option<RelationKind>,
    /// What the number on an edge means; a strength of 0 is no edge [default: as its name says, else strengths]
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
        let files = [&self.held_out].into_iter().chain(&self.known);
        let kind = self.kind.unwrap_or(RelationKind::of(&model));
        let ends = self.ends.ends()?.for_model(&model);
        let weights = Weighting::for_fit(self.weights, Fit::Links);
        let inputs = files.map(|file| GraphOrPairs::read(kind, file, &read, weights, ends));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let score = eval::links(&model, &inputs[0], &inputs[1..], &options, console);
        let score = score.map_err(|error| error.in_file(&self.held_out))?;
        console.result(&score, || describe(&score))
    }
}

fn describe(score: &LinkPrediction) -> String {
    let basis = match score.estimate {
        true => format!(" (an estimate, from {} items)", score.ranked_items),
        false => String::new(),
    };
    let (edges, non_edges) = (score.edges, score.non_edges);
    let counts = format!(" ({edges} edges against {non_edges} non-edges)");
    let mut rows = vec![
        ("AUC", number(score.auc) + &counts),
        ("mean rank", number(score.mean_rank) + &basis),
        ("mAP", number(score.map) + &basis),
        ("recall at 10", number(score.recall_at_10) + &basis),
        ("NDCG at 10", number(score.ndcg_at_10) + &basis),
    ];
    rows.extend(score.direction.map(|share| ("direction", number(share))));
    fields(rows)
}
