use wasserbed::io::{Edge, Relations};
use wasserbed::task::{self, GraphOptions};
use wasserbed::{
    Diagnostic, Ends, Graph, Ground, Model, Observer, Severity, TrainOptions, Trained, Weights,
};

/// The labels `0`, `1`, and so on.
pub fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|item| item.to_string()).collect()
}

/// A graph of numbered nodes whose edges have length 1.
pub fn graph_of(nodes: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let edges = edges.into_iter().map(|(a, b)| (a, b, 1.0));
    Graph::new(numbered(nodes), edges, Weights::Ignore).unwrap()
}

/// The rows `(from, to, length)` between numbered nodes, each node in both roles.
pub fn one_way(rows: impl IntoIterator<Item = (u32, u32, f64)>) -> (Relations, Ends<'static>) {
    let edges =
        Vec::from_iter(
            rows.into_iter()
                .map(|(from, to, weight)| Edge { from, to, weight }),
        );
    let last = edges.iter().map(|edge| edge.from.max(edge.to)).max();
    let rows = Relations {
        labels: numbered(last.unwrap() as usize + 1),
        edges,
        weighted: true,
        directed: true,
        ..Relations::default()
    };
    (rows.with_roles(), Ends::chosen(None, true).unwrap())
}

/// A directed graph whose edges have length 1.
pub fn digraph(edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let (rows, ends) = one_way(edges.into_iter().map(|(from, to)| (from, to, 1.0)));
    Graph::from_relations(rows, Weights::Lengths, ends).unwrap()
}

/// The edges of a path through these nodes.
pub fn chain(nodes: std::ops::Range<u32>) -> impl Iterator<Item = (u32, u32)> + Clone {
    nodes.skip(1).map(|node| (node - 1, node))
}

pub fn distance(model: &Model, a: u32, b: u32) -> f64 {
    model.distance(&a.to_string(), &b.to_string()).unwrap()
}

/// The labels of all of an item's neighbours, nearest first.
pub fn nearest<'a>(model: &'a Model, item: &str) -> Vec<&'a str> {
    let all = model.neighbors(item, model.len()).unwrap();
    all.iter().map(|near| near.item).collect()
}

/// Options for a short run, with a change.
pub fn brief(change: impl FnOnce(&mut TrainOptions)) -> TrainOptions {
    let mut options = TrainOptions {
        epochs: Some(10),
        ..Default::default()
    };
    change(&mut options);
    options
}

pub fn fit_distances(graph: &Graph, options: &TrainOptions) -> Trained {
    task::train_graph(graph, &GraphOptions::default(), options, &mut ()).unwrap()
}

pub fn distortion(trained: &Trained) -> f64 {
    trained.report.figures.fit.unwrap().distortion.unwrap()
}

pub fn vectors(options: &mut TrainOptions, dim: usize, ground: Ground) {
    (options.points, options.dim, options.ground) = (Some(1), Some(dim), Some(ground));
}

/// Keeps what it is told, and asks to stop once it has seen `stop_after` epochs.
#[derive(Default)]
pub struct Recorder {
    /// Notes and warnings.
    pub notes: String,
    pub warnings: Vec<String>,
    /// The options that advice has named.
    pub advised: Vec<&'static str>,
    pub losses: Vec<f64>,
    pub stop_after: Option<usize>,
}

impl Observer for Recorder {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.notes += &diagnostic.text;
        let settings = diagnostic
            .remedy
            .iter()
            .flat_map(|remedy| remedy.settings());
        self.advised.extend(settings.map(|setting| setting.name));
        if diagnostic.severity == Severity::Warning {
            self.warnings.push(diagnostic.text);
        }
    }

    fn keeps_step(&self) -> bool {
        true
    }

    fn epoch(&mut self, _: usize, loss: f64) {
        self.losses.push(loss);
    }

    fn should_stop(&mut self) -> bool {
        self.stop_after
            .is_some_and(|epochs| self.losses.len() >= epochs)
    }
}
