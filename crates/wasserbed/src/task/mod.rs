//! What can be learned. Each task turns its input into a plan for the one driver, in
//! [`train`](crate::train).

mod affinity;
mod distances;
mod documents;
mod graph_map;
mod independent;
mod links;
mod map;
mod related;
mod relations;
mod vectors;
mod words;

pub use distances::HIGH_P;
pub use documents::{DocumentsOptions, add_documents, place_documents, train_documents};
pub use relations::{GraphOptions, add_graph, add_pairs, train_graph, train_pairs};
pub use vectors::sets::dot_map;
pub use vectors::{
    VectorsOptions, add_vectors, place, place_with_novelty, train_vectors, with_placed,
};
pub use words::{Text, Words, add_words, train_words};

pub use crate::model::{Fit, Metric, Recipe, Tokens, WordsOptions};

/// The default of [`TrainOptions::spread`](crate::TrainOptions::spread).
pub const SPREAD: f64 = map::SPREAD;

/// A map uses no more of each item's nearest than this.
pub const MAP_NEIGHBORS: usize = wasserbed_map::Neighbors::MOST;
