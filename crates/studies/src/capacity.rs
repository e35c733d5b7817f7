//! The paper's capacity study: four families of random graphs, and fragments of three real ones.

use std::path::PathBuf;

use wasserbed::io::ReadOptions;
use wasserbed::{Diagnostic, Ends, Graph, Observer, Remedy, Result, Setting, Weights};

use crate::compare::{CompareOptions, compare, report};
use crate::comparison::Comparison;
use crate::generate::Family::{Community, ScaleFree, SmallWorld, Tree};
use crate::generate::{self, GenerateOptions};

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

/// [`compare`] on the paper's kinds of graph, which [`generate`] makes with the first seed.
pub fn capacity(
    study: &CapacityOptions,
    options: &CompareOptions,
    observer: &mut dyn Observer,
) -> Result<Comparison> {
    options.validate()?;
    let generating = GenerateOptions {
        nodes: study.nodes,
        seed: options.seed,
        ..GenerateOptions::default()
    };
    let mut graphs = Vec::new();
    for family in [ScaleFree, SmallWorld, Community, Tree] {
        graphs.push((
            family.to_string(),
            generate::random_graph(family, &generating)?,
        ));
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
        let (read, ends) = (ReadOptions::default(), Ends::default());
        let whole = Graph::read(path, &read, Weights::Ignore, ends)?;
        report(name, &whole, observer);
        let fragment =
            generate::fragment(&whole, &generating).map_err(|error| error.in_file(path))?;
        graphs.push((name.into(), fragment));
    }
    compare(&graphs, options, observer)
}
