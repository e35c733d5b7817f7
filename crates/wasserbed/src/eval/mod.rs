//! Scores of a model. Every distance in them is the converged one.

pub(crate) mod distortion;
mod links;
mod split;

pub use distortion::{Distortion, graph_distortion, pair_distortion};
pub use links::{LinkPrediction, graph_links, pair_links};
pub use split::{Split, SplitOptions, split_edges};
mod similarity;

pub use distortion::{Distortion, graph_distortion, pair_distortion};
pub use similarity::{Similarity, similarity};

/// The options that every score shares.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EvalOptions {
    /// Seeds the sample, where a score takes one.
    pub seed: u64,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}
