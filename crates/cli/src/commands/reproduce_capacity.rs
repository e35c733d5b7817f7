use std::path::PathBuf;

use wasserbed::Result;
use wasserbed_studies::generate::GenerateOptions;
use wasserbed_studies::{self as study, CapacityOptions};

use super::compare::StudyArgs;
use crate::console::Console;

/// The paper's capacity study: four random families of graphs, and fragments of three real graphs
#[derive(clap::Args)]
#[command(
    after_help = "The real graphs are at https://snap.stanford.edu/data. One that is not given has no panel."
)]
pub struct Args {
    /// A co-authorship graph, such as ca-GrQc.txt.gz
    #[arg(long, value_name = "FILE")]
    arxiv: Option<PathBuf>,
    /// A co-purchase graph, such as com-amazon.ungraph.txt.gz
    #[arg(long, value_name = "FILE")]
    amazon: Option<PathBuf>,
    /// A web graph, such as web-Google.txt.gz
    #[arg(long, value_name = "FILE")]
    google: Option<PathBuf>,
    /// The nodes of each random graph and each fragment
    #[arg(long, value_name = "N", default_value_t = GenerateOptions::default().nodes)]
    nodes: usize,
    #[command(flatten)]
    study: StudyArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let graphs = CapacityOptions {
            nodes: self.nodes,
            arxiv: self.arxiv,
            amazon: self.amazon,
            google: self.google,
        };
        let inputs = [&graphs.arxiv, &graphs.amazon, &graphs.google];
        let inputs = Vec::from_iter(inputs.into_iter().flatten());
        self.study.run(&inputs, console, |options, console| {
            study::capacity(&graphs, options, console)
        })
    }
}
