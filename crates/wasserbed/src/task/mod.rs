//! What can be learned. Each task is a sampler and a loss on the one training loop.

pub(crate) mod distances;
mod relations;

pub use relations::{Fit, GraphOptions, train_graph, train_pairs};
