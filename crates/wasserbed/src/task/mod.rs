//! What can be learned. Each task is a sampler and a loss on the one training loop.

pub(crate) mod distances;
pub(crate) mod links;
mod relations;

pub use relations::{Fit, GraphOptions, add_graph, add_pairs, train_graph, train_pairs};
