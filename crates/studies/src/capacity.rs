//! The paper's capacity study: four families of random graphs, and fragments of three real ones.

use std::path::PathBuf;

use wasserbed::io::{ReadOptions, Remedy, Setting};

use crate::generate::{self, Family, GenerateOptions};
use crate::{CompareOptions, Comparison, compare};
use wasserbed::{Diagnostic, Ends, Graph, Observer, Result, Weights};

/// The options of [`capacity`]. A real graph that is not given has no panel.
#[derive(Clone, Debug)]
pub struct CapacityOptions {
    /// The nodes of each random graph and each fragment.
    pub nodes: usize,
    /// A co-authorship graph, such as SNAP's `ca-GrQc.txt.gz`.
    pub arxiv: Option<PathBuf>,
    /// A co-purchase graph, such as SNAP's `com-amazon.ungraph.txt.gz`.
    pub amazon: Option<PathBuf>,
    /// A web graph, such as SNAP's `web-Google.txt.gz`.
    pub google: Option<PathBuf>,
}

impl Default for CapacityOptions {
    fn default() -> Self {
        Self {
            nodes: GenerateOptions::default().nodes,
            arxiv: None,
            amazon: None,
            google: None,
        }
    }
}

/// [`compare`] on the paper's kinds of graph, which [`generate`] makes with the first seed.
pub fn capacity(
    study: &CapacityOptions,
    options: &CompareOptions,
    observer: &mut dyn Observer,
) -> Result<Comparison> {
    options.validate()?;
    let making = GenerateOptions {
        nodes: study.nodes,
        seed: options.seed,
        ..GenerateOptions::default()
    };
    let mut graphs = Vec::new();
    for family in [
        Family::ScaleFree,
        Family::SmallWorld,
        Family::Community,
        Family::Tree,
    ] {
        graphs.push((family.to_string(), generate::random_graph(family, &making)?));
    }
    let real = [
        ("arxiv", &study.arxiv),
        ("amazon", &study.amazon),
        ("google", &study.google),
    ];
    for (name, path) in real {
        let Some(path) = path else {
            let remedy = "give {} a graph from https://snap.stanford.edu/data";
            let remedy = Remedy::new(remedy, [Setting::named(name)]);
            observer.report(Diagnostic::note(format!("no {name} panel")).with(remedy));
            continue;
        };
        let whole = Graph::read(
            path,
            &ReadOptions::default(),
            Weights::Ignore,
            Ends::default(),
        )?;
        let fragment = generate::fragment(&whole, &making).map_err(|error| error.in_file(path))?;
        graphs.push((name.into(), fragment));
    }
    compare(&graphs, options, observer)
}
