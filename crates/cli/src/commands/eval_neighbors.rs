use std::path::PathBuf;

use wasserbed::eval::{self, NeighborsOptions, Recall};
use wasserbed::task::Metric;
use wasserbed::{Model, Result, VectorTable};

use crate::args::{ColumnArgs, ReadArgs, RunArgs, one_of};
use crate::console::Console;
use crate::table::fields;

/// Measure how many of each vector's nearest neighbours its cloud keeps, and how pure a map's places are
#[derive(clap::Args)]
pub struct Args {
    /// The model
    model: PathBuf,
    /// The vectors, in any format that `train vectors` reads
    vectors: PathBuf,
    /// How many neighbours to compare
    #[arg(short, long, default_value_t = NeighborsOptions::default().n)]
    n: usize,
    /// Take a random sample of this many items, if there are more
    #[arg(long, value_name = "N", default_value_t = NeighborsOptions::default().queries)]
    queries: usize,
    /// What makes two vectors neighbours [default: as in training]
    #[arg(long, value_parser = one_of::<Metric>(Metric::NAMES))]
    metric: Option<Metric>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    columns: ColumnArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let read = self.columns.options(&self.read, Some(&model));
        let vectors = VectorTable::read(&self.vectors, &read, console)?;
        let options = NeighborsOptions {
            n: self.n,
            queries: self.queries,
            metric: self.metric,
            seed: self.run.seed,
            threads: self.run.threads,
        };
        let score = eval::neighbors(&model, &vectors, &options, console)?;
        console.result(&score, || describe(&score))
    }
}

fn describe(score: &Recall) -> String {
    let (queries, found, total, metric) = (score.queries, score.found, score.total, score.metric);
    let recall = match queries < found {
        true => format!("{:.3} (an estimate, from {queries} items)", score.recall),
        false => format!("{:.3} (all {queries} items)", score.recall),
    };
    let mut rows = vec![(format!("recall at {}", score.n), recall)];
    for (name, value) in [("purity", score.purity), ("places", score.places)] {
        rows.extend(value.map(|value| (name.into(), format!("{value:.3}"))));
    }
    let vectors = format!("{found}/{total} in the model, compared by {metric}");
    rows.push(("vectors".into(), vectors));
    fields(rows)
}
