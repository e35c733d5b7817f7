//! Finds the weights among the named attributes of edges, in networkx lists, GraphML, GEXF and GML.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::builder::Builder;
use super::weight::WeightReader;
use crate::dictionary::without_numpy_type;
use crate::error::{Error, Result, quoted};
use crate::roles::pairs::attribute_rank;
use crate::table::names::{self, WEIGHTS};
use crate::table::number::{Numbers, is_number};
use crate::{ReadOptions, settings};

/// Any edge may bring a better name for the weight, so the choice waits for the end of the file.
#[derive(Default)]
pub(super) struct Attributes {
    options: ReadOptions,
    /// In the order of [`weight_attribute`](crate::weight_attribute).
    candidates: BTreeMap<Rank, Candidate>,
    /// For each name that has been seen; `None` if it is no weight's.
    ranks: HashMap<String, Option<Rank>>,
    /// An attribute with numbers and no usual name.
    passed_over: Option<String>,
}

/// [`attribute_rank`], and the name in lower case.
type Rank = (usize, Rc<str>);

struct Candidate {
    name: String,
    /// Each edge that has the attribute, with its value; or the first fault among them.
    values: Result<Vec<(usize, f64)>>,
    default: Option<f64>,
    /// Values that a later one of the same edge replaced.
    replaced: u64,
    weights: WeightReader,
}

impl Attributes {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            options: options.clone(),
            ..Self::default()
        }
    }

    /// Records an attribute of the edge at index `edge`; for `None`, the default for all edges.
    pub fn record(&mut self, edge: Option<usize>, name: &str, value: &str, line: u64) {
        if self.options.ignore_weights {
            return;
        }
        let value = without_numpy_type(value.trim());
        // Only under a usual name is text a fault: a `contact` may be an address.
        let is_weight = |rank: &Rank| rank.0 < WEIGHTS.len() || is_number(value);
        let Some(rank) = self.rank(name).filter(is_weight) else {
            if self.passed_over.is_none() && is_number(value) && !names::is_not_weight(name) {
                self.passed_over = Some(name.into());
            }
            return;
        };
        let candidate = self.candidates.entry(rank).or_insert_with(|| Candidate {
            name: name.into(),
            values: Ok(Vec::new()),
            default: None,
            replaced: 0,
            weights: WeightReader::new(Numbers::with_point()),
        });
        let Ok(values) = &mut candidate.values else {
            return;
        };
        match (candidate.weights.parse(value, line), edge) {
            (Ok(weight), Some(edge)) => {
                // Of an edge's values at several times, the last is kept.
                let earlier = values.pop_if(|last| last.0 == edge);
                candidate.replaced += u64::from(earlier.is_some_and(|last| last.1 != weight));
                values.push((edge, weight));
            }
            (Ok(weight), None) => candidate.default = Some(weight),
            (Err(error), _) => candidate.values = Err(error),
        }
    }

    fn rank(&mut self, name: &str) -> Option<Rank> {
        if let Some(known) = self.ranks.get(name) {
            return known.clone();
        }
        let rank = match &self.options.weight {
            Some(wanted) => wanted.eq_ignore_ascii_case(name).then_some(0),
            None => attribute_rank(name),
        };
        let rank = rank.map(|rank| (rank, name.to_lowercase().into()));
        self.ranks.insert(name.into(), rank.clone());
        rank
    }

    /// Gives the graph's edges the values of the best attribute.
    pub fn apply(self, graph: &mut Builder) -> Result<()> {
        let mut candidates = self.candidates.into_values();
        let (best, notes) = (candidates.next(), &mut graph.notes);
        let second = candidates.next().map(|second| second.name);
        match (&self.options.weight, second.or(self.passed_over)) {
            (Some(wanted), unused) if best.is_none() && !self.options.ignore_weights => {
                let hint = unused.map(|name| format!("try {}", quoted(&name)));
                let hint = hint.as_deref().unwrap_or("leave it out");
                let cause = format!("{} names no attribute of the edges", quoted(wanted));
                return Err(Error::about(&[settings::WEIGHT_COLUMN], cause).hint(hint));
            }
            (None, Some(name)) => {
                let text = format!("the edges' attribute {} was not used", quoted(&name));
                notes.advise(text, settings::CHOOSE_WEIGHTS);
            }
            _ => {}
        }
        let Some(best) = best else { return Ok(()) };
        let values = best.values?;
        let default = best.default.unwrap_or(1.0);
        let edges = &mut graph.edges;
        edges.iter_mut().for_each(|edge| edge.weight = default);
        for &(edge, weight) in &values {
            edges[edge].weight = weight;
        }
        best.weights.finish_edges(edges, notes)?;
        notes.add(format!("weights from attribute {}", quoted(&best.name)));
        if best.default.is_none() {
            let without = edges.len().saturating_sub(values.len()) as u64;
            notes.warn_of(without, "edge", "given the weight 1, for lack of any");
        }
        let fate = "replaced by a later one of the same edge";
        notes.warn_of(best.replaced, "weight", fate);
        (graph.weighted, graph.weight_name) = (true, Some(best.name));
        Ok(())
    }
}
