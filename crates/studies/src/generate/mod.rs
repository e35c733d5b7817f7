//! Seeded random graphs, and fragments of real ones.

mod families;

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use wasserbed::io::quote;
use wasserbed::{Error, Graph, Remedy, Result, Setting, Weights, choice, memory, random};

choice! {
    /// A kind of random graph.
    Family, "family" {
        /// Barabási–Albert: each new node links to `degree / 2` others, chosen by their degrees.
        ScaleFree = "scale-free",
        /// Watts–Strogatz: a ring of nodes, each linked to its `degree` nearest, then rewired.
        SmallWorld = "small-world",
        /// A stochastic block model with communities of equal size.
        Community = "community",
        /// Any labelled tree, with equal chance.
        Tree = "tree",
    }
}

impl Family {
    /// The mean degree, unless it is given or the nodes are too few for it.
    pub fn default_degree(self) -> usize {
        match self {
            Self::ScaleFree | Self::SmallWorld => 6,
            Self::Community => 10,
            Self::Tree => 2,
        }
    }
}

/// The options of [`random_graph`] and [`fragment`]. Each kind of graph reads those that concern it.
#[derive(Clone, Debug)]
pub struct GenerateOptions {
    /// The number of nodes.
    pub nodes: usize,
    /// The mean degree, roughly; [`Family::default_degree`] if `None`.
    pub degree: Option<usize>,
    /// In a small world, the chance that an edge's far end is moved to a random node.
    pub rewire: f64,
    /// The number of communities.
    pub communities: usize,
    /// The share of a node's edges that leave its community.
    pub mixing: f64,
    /// The label of a fragment's first node; a random one if `None`.
    pub start: Option<String>,
    /// The same seed gives the same graph.
    pub seed: u64,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            nodes: 128,
            degree: None,
            rewire: 0.15,
            communities: 4,
            mixing: 0.2,
            start: None,
            seed: 0,
        }
    }
}

impl GenerateOptions {
    fn check_nodes(&self) -> Result<u32> {
        if let Ok(nodes @ 2..) = u32::try_from(self.nodes) {
            return Ok(nodes);
        }
        let problem = format!("must be from 2 to {}, not {}", u32::MAX, self.nodes);
        Err(Error::option("nodes", problem))
    }

    fn check_degree(&self, family: Family) -> Result<u32> {
        let (most, default) = (self.nodes - 1, family.default_degree());
        let in_pairs = matches!(family, Family::ScaleFree | Family::SmallWorld);
        let problem = match self.degree.filter(|_| family != Family::Tree) {
            None => return Ok(default.min(most).max(2) as u32),
            Some(degree) if !(1..=most).contains(&degree) => {
                format!("must be from 1 to {most}, one less than the nodes, not {degree}")
            }
            Some(degree) if in_pairs && degree % 2 == 1 => {
                format!("must be even for a {family} graph, not {degree}")
            }
            Some(degree) => return Ok(degree as u32),
        };
        Err(Error::option("degree", problem))
    }
}

fn check_chance(name: &'static str, chance: f64) -> Result<f64> {
    let refusal = || Error::option(name, format!("must be from 0 to 1, not {chance}"));
    ((0.0..=1.0).contains(&chance).then_some(chance)).ok_or_else(refusal)
}

/// A random graph whose nodes are labelled from 0. Time and memory are about linear in its edges.
pub fn random_graph(family: Family, options: &GenerateOptions) -> Result<Graph> {
    let nodes = options.check_nodes()?;
    let degree = options.check_degree(family)?;
    let bytes = f64::from(nodes) * (160.0 + 32.0 * f64::from(degree));
    let remedy = Remedy::new("lower {} or {}", ["nodes", "degree"].map(Setting::named));
    memory::require(bytes, &format!("a graph of {nodes} nodes"), remedy)?;
    let random = &mut random::stream(options.seed, &family.to_string(), [0, 0]);
    let edges = match family {
        Family::ScaleFree => families::scale_free(nodes, degree / 2, random),
        Family::SmallWorld => {
            let rewire = check_chance("rewire", options.rewire)?;
            families::small_world(nodes, degree / 2, rewire, random)
        }
        Family::Community => {
            let count = options.communities;
            if !(1..=options.nodes).contains(&count) {
                let problem = format!("must be from 1 to the {nodes} nodes, not {count}");
                return Err(Error::option("communities", problem));
            }
            let mixing = check_chance("mixing", options.mixing)?;
            families::community(nodes, count as u32, degree, mixing, random)
        }
        Family::Tree => families::tree(nodes, random),
    };
    let labels = (0..nodes).map(|node| node.to_string()).collect();
    let edges = edges.into_iter().map(|(a, b)| (a, b, 1.0));
    Graph::new(labels, edges, Weights::Ignore)
}

/// The first `nodes` nodes that a breadth-first search reaches, with all the edges among them.
pub fn fragment(graph: &Graph, options: &GenerateOptions) -> Result<Graph> {
    let wanted = options.check_nodes()? as usize;
    let roles = 1 + usize::from(graph.kinds().is_some_and(|kinds| kinds.directed));
    let sizes = graph.component_sizes();
    let mut starts: Vec<_> = (0..graph.node_count() as u32).collect();
    if let Some(label) = &options.start {
        starts.retain(|&node| graph.labels()[node as usize] == *label);
        if starts.is_empty() {
            let cause = format!("the graph has no node {} to start from", quote(label));
            return Err(Error::data(cause));
        }
    }
    let size = |&node: &u32| sizes[node as usize] / roles;
    let most = starts.iter().map(size).max().unwrap_or(0);
    starts.retain(|node| size(node) >= wanted);
    let Some(&start) = starts.choose(&mut random::stream(options.seed, "fragment", [0, 0])) else {
        let cause = format!("a search reaches at most {most} nodes, not {wanted}");
        return Err(Error::data(cause).advise("lower {}", [Setting::named("nodes")]));
    };
    let inside = HashSet::<u32>::from_iter(graph.breadth_first(start, roles * wanted));
    let edges = (graph.edges()).filter(|(a, b, _)| inside.contains(a) && inside.contains(b));
    graph.subgraph(&Vec::from_iter(edges), inside.iter().copied())
}
