//! Scores of a model. Every distance in them is the converged one.

mod correlation;
mod distortion;
mod links;
mod neighbors;
mod non_edges;
mod options;
mod ranking;
mod similarity;
mod split;

pub use crate::query::distortion::Distortion;
pub use correlation::Correlation;
pub use distortion::distortion;
pub use links::{LinkPrediction, links};
pub use neighbors::{NeighborsOptions, Recall, neighbors};
pub use options::EvalOptions;
pub use similarity::{Similarity, similarity};
pub use split::{Split, SplitOptions, split_edges};
