//! What can be learned. Each task is a sampler and a loss on the one training loop.

mod affinity;
pub(crate) mod distances;
pub(crate) mod links;
mod relations;
pub(crate) mod vectors;
pub(crate) mod words;

pub use relations::{Fit, GraphOptions, add_graph, add_pairs, train_graph, train_pairs};
pub use vectors::{Metric, VectorsOptions, add_vectors, train_vectors};
pub use words::{Recipe, Text, WordsOptions, add_words, train_words};
