use std::path::PathBuf;

use wasserbed::eval::{self, NeighborsOptions, Recall};
use wasserbed::task::Metric;
use wasserbed::{Model, Result};

use crate::args::{ReadArgs, RunArgs, one_of};
use crate::console::{Console, fields};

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
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let model = Model::load(&self.model)?;
        let vectors = wasserbed::VectorTable::read(&self.vectors, &self.read.options(), console)?;
        let mut options = NeighborsOptions::default();
        (options.n, options.queries, options.metric) = (self.n, self.queries, self.metric);
        (options.seed, options.threads) = (self.run.seed, self.run.threads);
        let score = eval::table_neighbors(&model, &vectors, &options, console)?;
        let Recall {
            recall,
            n,
            queries,
            found,
            total,
            metric,
            ..
        } = score;
        let basis = if queries < found {
            "an estimate, from"
        } else {
            "all"
        };
        console.result(&score, || {
            let rows = [
                (
                    format!("recall at {n}"),
                    format!("{recall:.3} ({basis} {queries} items)"),
                ),
                (
                    "vectors".into(),
                    format!("{found}/{total} in the model, compared by {metric}"),
                ),
            ];
            let picture = [("purity", score.purity), ("places", score.places)];
            let picture = picture
                .into_iter()
                .filter_map(|(name, value)| Some((name.into(), format!("{:.3}", value?))));
            let [recall, vectors] = rows;
            fields([recall].into_iter().chain(picture).chain([vectors]))
        })
    }
}
