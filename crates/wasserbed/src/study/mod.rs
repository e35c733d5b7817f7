//! Experiments that train many models and set them side by side.

mod capacity;
mod compare;
mod comparison;

pub use capacity::{CapacityOptions, capacity};
pub use compare::{CompareOptions, compare};
pub use comparison::{Comparison, Trial};
