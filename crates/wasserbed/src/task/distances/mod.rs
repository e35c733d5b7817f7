//! Fitting clouds to distances d. The loss is the distortion: the mean of |W - d| / d.

mod add;
mod block_order;
mod budget;
mod connectivity;
mod extension;
mod far;
mod fit;
mod high_p;
mod input;
mod landmarks;
mod near;
mod packing;
mod problem;
mod refusals;
mod regularization;
mod sampled;
mod scales;
mod score;
mod shortcuts;
mod targets;
mod trials;

pub(super) use add::AddDistances;
pub(super) use budget::shapes;
pub(super) use fit::Distances;
pub use high_p::HIGH_P;
