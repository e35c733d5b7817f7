use std::path::PathBuf;

use serde_json::json;
use wasserbed::task::{self, GraphOptions};
use wasserbed::{ExploreOptions, Graph, PlotOptions, Result, TrainOptions, output};

use crate::args::RunArgs;
use crate::console::{Console, fields, number};

/// Embed Zachary's karate club, and map words that have two meanings; it needs no input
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
        let [picture, explorer] = ["karate.svg", "karate.html"].map(|name| self.output.join(name));
        let (mut look, mut page) = (PlotOptions::default(), ExploreOptions::default());
        look.title = Some("The instructor (1), a friend (2) and the club's president (34)".into());
        look.side_by_side = true;
        page.title = Some("Zachary's karate club".into());
        clouds
            .model
            .plot(&["1", "2", "34"], &look)?
            .save(&picture)?;
        clouds.model.explore(&page)?.save(&explorer)?;

        let [map, map_picture, map_explorer] = super::demo_map::write(&self.output, &self.run)?;

        let [ours, theirs] = [&clouds, &vectors].map(|trained| {
            let fit = trained.report.figures.fit;
            fit.and_then(|fit| fit.distortion).unwrap_or_default()
        });
        let value = json!({
            "items": graph.node_count(), "edges": graph.edge_count(), "distortion": ours,
            "vector_distortion": theirs, "model": model.to_string_lossy(),
            "picture": picture.to_string_lossy(), "explorer": explorer.to_string_lossy(),
            "map": map.to_string_lossy(), "map_picture": map_picture.to_string_lossy(),
            "map_explorer": map_explorer.to_string_lossy(),
        });
        console.result(&value, || {
            let scores = fields([(&clouds, ours), (&vectors, theirs)].map(|(trained, distortion)| {
                (format!("  {}", trained.model.geometry()), number(distortion))
            }));
            let [picture, map, map_picture, map_explorer] = [&picture, &map, &map_picture, &map_explorer].map(|path| path.display());
            format!(
                "Distortion, the mean relative error of a distance:\n{scores}\n{picture} shows three members' clouds.\n\n\
                 On a map, a word that is in two topics has two places.\n\
                 Open {map_picture} and {map_explorer} in a browser.\nTry: wasserbed meanings {map} bass"
            )
        })
    }
}
