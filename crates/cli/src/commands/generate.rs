use std::path::PathBuf;

use serde_json::json;
use wasserbed::task::Fit;
use wasserbed::{Graph, Observer, Result, Weighting, Weights};
use wasserbed_studies::generate::{self, Family, GenerateOptions};

use crate::args::{EndsArgs, ReadArgs, check_output, one_of};
use crate::console::Console;
use crate::table::fields;

#[derive(clap::Subcommand)]
pub enum Kind {
    /// Barabási–Albert: each new node links to others, chosen by their degrees
    ScaleFree {
        #[arg(long, help = degree_help(Family::ScaleFree))]
        degree: Option<usize>,
        #[command(flatten)]
        common: Common,
    },
    /// Watts–Strogatz: a ring of nodes linked to their nearest, with some edges moved
    SmallWorld {
        #[arg(long, help = degree_help(Family::SmallWorld))]
        degree: Option<usize>,
        /// The chance that an edge is moved
        #[arg(long, value_name = "CHANCE", allow_negative_numbers = true, default_value_t = GenerateOptions::default().rewire)]
        rewire: f64,
        #[command(flatten)]
        common: Common,
    },
    /// Communities of equal size, with few edges between them
    Community {
        #[arg(long, help = degree_help(Family::Community))]
        degree: Option<usize>,
        /// The number of communities
        #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().communities)]
        communities: usize,
        /// The share of a node's edges that leave its community
        #[arg(long, value_name = "SHARE", allow_negative_numbers = true, default_value_t = GenerateOptions::default().mixing)]
        mixing: f64,
        #[command(flatten)]
        common: Common,
    },
    /// Any labelled tree, with equal chance
    Tree(Common),
    /// The first nodes of a breadth-first search in a real graph, with all their edges
    Fragment {
        /// A graph; - is standard input
        file: PathBuf,
        /// The node to start from [default: a random one]
        #[arg(long, value_name = "NODE")]
        start: Option<String>,
        /// What the number on an edge means [default: as its name says, such as count or distance; else lengths]
        #[arg(long, value_parser = one_of::<Weights>(Weights::NAMES))]
        weights: Option<Weights>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        read: Box<ReadArgs>,
        #[command(flatten)]
        ends: EndsArgs,
    },
}

#[derive(clap::Args)]
pub struct Common {
    /// The number of nodes
    #[arg(long, short, value_name = "N", default_value_t = GenerateOptions::default().nodes)]
    nodes: usize,
    /// The same seed gives the same graph
    #[arg(long, default_value_t = GenerateOptions::default().seed)]
    seed: u64,
    /// Where to write the edges [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn degree_help(family: Family) -> String {
    format!("The mean degree [default: {}]", family.default_degree())
}

impl Kind {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let mut options = GenerateOptions::default();
        let (family, common) = match self {
            Self::ScaleFree { degree, common } => {
                options.degree = degree;
                (Family::ScaleFree, common)
            }
            Self::SmallWorld {
                degree,
                rewire,
                common,
            } => {
                (options.degree, options.rewire) = (degree, rewire);
                (Family::SmallWorld, common)
            }
            Self::Community {
                degree,
                communities,
                mixing,
                common,
            } => {
                (options.degree, options.communities, options.mixing) =
                    (degree, communities, mixing);
                (Family::Community, common)
            }
            Self::Tree(common) => (Family::Tree, common),
            Self::Fragment {
                file,
                start,
                weights,
                common,
                read,
                ends,
            } => {
                options.start = start;
                common.prepare(&mut options, &[&file])?;
                let weights = Weighting::for_fit(weights, Fit::Distances);
                let whole = Graph::read(&file, &read.options(), weights, ends.ends()?)?;
                (whole.diagnostics().iter()).for_each(|each| console.report(each.clone()));
                let part = generate::fragment(&whole, &options);
                return common.write(&part.map_err(|error| error.in_file(&file))?, console);
            }
        };
        common.prepare(&mut options, &[])?;
        common.write(&generate::random_graph(family, &options)?, console)
    }
}

impl Common {
    /// Completes the options, and checks the output before any work.
    fn prepare(&self, options: &mut GenerateOptions, inputs: &[&PathBuf]) -> Result<()> {
        (options.nodes, options.seed) = (self.nodes, self.seed);
        (self.output.iter()).try_for_each(|path| check_output(path, inputs))
    }

    fn write(self, graph: &Graph, console: &mut Console) -> Result<()> {
        let (items, edges) = (graph.node_count(), graph.edge_count());
        let mut value = json!({ "items": items, "edges": edges });
        let Some(path) = self.output else {
            let mut bytes = Vec::new();
            (graph.write_edges(&mut bytes)).expect("memory takes every write");
            let text = String::from_utf8_lossy(&bytes);
            value["edge_list"] = json!(text);
            return console.result(&value, || text.into());
        };
        console.signals().saving(|| graph.save(&path))?;
        value["file"] = json!(path.to_string_lossy());
        console.result(&value, || {
            fields([
                ("file", path.display().to_string()),
                ("nodes", items.to_string()),
                ("edges", edges.to_string()),
            ])
        })
    }
}
