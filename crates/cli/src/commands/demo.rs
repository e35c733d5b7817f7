use std::path::PathBuf;

use serde_json::json;
use wasserbed::task::{self, GraphOptions};
use wasserbed::{Graph, Observer, Result, TrainOptions, output};

use crate::args::RunArgs;
use crate::console::{Console, fields, number};

/// Embed Zachary's karate club, as clouds and as vectors; it needs no input
#[derive(clap::Args)]
pub struct Args {
    /// The folder for the results
    #[arg(long, short, value_name = "DIR", default_value = "wasserbed-demo")]
    output: PathBuf,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        output::create_folder(&self.output)?;
        let graph = Graph::karate_club();
        console.note("Zachary's karate club");
        let mut options = TrainOptions::default();
        (options.seed, options.threads) = (self.run.seed, self.run.threads);
        let clouds = task::train_graph(&graph, &GraphOptions::default(), &options, console)?;
        (options.points, options.dim) = (Some(1), Some(clouds.model.geometry().numbers()));
        let vectors = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ())?;
        let model = self.output.join("karate.safetensors");
        clouds.model.save(&model)?;

        let [ours, theirs] = [&clouds, &vectors].map(|trained| {
            trained.report.details["distortion"]
                .as_f64()
                .unwrap_or_default()
        });
        let value = json!({
            "items": graph.node_count(), "edges": graph.edge_count(), "distortion": ours,
            "vector_distortion": theirs, "model": model.to_string_lossy(),
        });
        console.result(&value, || {
            let scores = fields([(&clouds, ours), (&vectors, theirs)].map(|(trained, distortion)| {
                (format!("  {}", trained.model.geometry()), number(distortion))
            }));
            let model = model.display();
            format!("Distortion, the mean relative error of a distance:\n{scores}\nTry: wasserbed distance {model} 1 34")
        })
    }
}
