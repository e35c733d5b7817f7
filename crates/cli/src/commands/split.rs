use std::path::PathBuf;

use serde_json::json;
use wasserbed::eval::{self, SplitOptions};
use wasserbed::task::Fit;
use wasserbed::{Error, Graph, Result, Weighting, Weights, output};

use crate::args::{EndsArgs, ReadArgs, one_of};
use crate::console::Console;
use crate::table::fields;

/// Hold out some of a graph's edges for `eval links`, without cutting the graph
#[derive(clap::Args)]
pub struct Args {
    /// A graph; - is standard input
    file: PathBuf,
    /// Where to write the edges to train on
    #[arg(long, value_name = "FILE")]
    train: PathBuf,
    /// Where to write the held-out edges
    #[arg(long, value_name = "FILE")]
    test: PathBuf,
    /// The share of the edges to hold out
    #[arg(long, allow_negative_numbers = true, default_value_t = SplitOptions::default().share)]
    share: f64,
    /// Chooses the edges
    #[arg(long, default_value_t = SplitOptions::default().seed)]
    seed: u64,
    /// What the number on an edge means [default: as its name says, such as count or distance; else strengths]
    #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
    weights: Option<Weights>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    ends: EndsArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        if output::is_same_file(&self.train, &self.test) {
            let problem = "must be another file than --train";
            return Err(Error::option("test", problem));
        }
        output::check(&self.train)?;
        output::check(&self.test)?;
        let Self { share, seed, .. } = self;
        let (read, ends) = (self.read.options(), self.ends.ends()?);
        let weights = Weighting::for_fit(self.weights, Fit::Links);
        let graph = Graph::read(&self.file, &read, weights, ends)?;
        let split = eval::split_edges(&graph, &SplitOptions { share, seed }, console)
            .map_err(|error| error.in_file(&self.file))?;
        let parts = [
            ("train", &self.train, &split.train),
            ("test", &self.test, &split.test),
        ];
        let save = || parts.iter().try_for_each(|(_, path, part)| part.save(path));
        console.signals().saving(save)?;
        let (mut value, mut rows) = (json!({}), Vec::new());
        for (name, path, part) in parts {
            let (file, edges) = (path.to_string_lossy(), part.edge_count());
            value[name] = json!({ "file": file, "edges": edges });
            rows.push((name, format!("{file}, {edges} edges")));
        }
        console.result(&value, || fields(rows))
    }
}
