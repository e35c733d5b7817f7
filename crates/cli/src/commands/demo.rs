use std::path::PathBuf;

use serde_json::json;
use wasserbed::io::{ReadOptions, read_documents};
use wasserbed::task::{self, DocumentsOptions, GraphOptions};
use wasserbed::{Graph, Model, PlotOptions, Result, TrainOptions, output};

use super::demo_map::{self, SHOWN, TITLE};
use crate::args::RunArgs;
use crate::console::Console;
use crate::table::{fields, number};

const CLUB: &str = "Zachary's karate club";
const MEMBERS: &str = "The instructor (1), a friend (2) and the club's president (34)";

/// Map some made-up documents, and embed Zachary's karate club; it needs no input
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
        console.note(CLUB);
        let mut options = TrainOptions {
            seed: self.run.seed,
            threads: self.run.threads,
            ..TrainOptions::default()
        };
        let clouds = task::train_graph(&graph, &GraphOptions::default(), &options, console)?;
        let file = self.output.join("documents.jsonl");
        output::write_bytes(&file, demo_map::documents())?;
        let documents = read_documents(&[&file], &ReadOptions::default())?;
        let notes =
            task::train_documents(documents, &DocumentsOptions::default(), &options, &mut ())?
                .model;
        (options.points, options.dim) = (Some(1), Some(clouds.model.geometry().numbers()));
        let vectors = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ())?;

        let look = |title: &str, side_by_side| PlotOptions {
            title: Some(title.into()),
            side_by_side,
            ..PlotOptions::default()
        };
        let mut write = |name, model: &Model, items, picture, page| -> Result<_> {
            let paths =
                ["safetensors", "svg", "html"].map(|to| self.output.join(name).with_extension(to));
            model.save(&paths[0])?;
            model.plot(items, &picture)?.save(&paths[1], console)?;
            model
                .explore(None, &look(page, false))?
                .save(&paths[2], console)?;
            Ok(paths.map(|path| path.display().to_string()))
        };
        let [model, picture, explorer] = write(
            "karate",
            &clouds.model,
            &["1", "2", "34"],
            look(MEMBERS, true),
            CLUB,
        )?;
        let [map, map_picture, map_explorer] =
            write("documents", &notes, &SHOWN, look(TITLE, true), TITLE)?;

        let [ours, theirs] = [&clouds, &vectors].map(|trained| {
            let fit = trained.report.figures.fit;
            fit.and_then(|fit| fit.distortion).unwrap_or_default()
        });
        let file = file.display().to_string();
        let value = json!({
            "items": graph.node_count(), "edges": graph.edge_count(), "distortion": ours,
            "vector_distortion": theirs, "model": model, "picture": picture, "explorer": explorer,
            "documents": file, "map": map, "map_picture": map_picture, "map_explorer": map_explorer,
        });
        console.result(&value, || {
            let scores = fields([(&clouds, ours), (&vectors, theirs)].map(|(trained, distortion)| {
                (format!("  {}", trained.model.geometry()), number(distortion))
            }));
            format!(
                "Distortion, the mean relative error of a distance:\n{scores}\n{picture} shows three members' clouds.\n\n\
                 On a map of {file}, a long document has a place for each of its topics.\n\
                 Open {map_picture} and {map_explorer} in a browser.\nTry: wasserbed meanings {map} observatory\n\
                 For your own file: wasserbed map FILE -o map.html"
            )
        })
    }
}
