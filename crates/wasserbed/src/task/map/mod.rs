//! What joins an input to the crate `wasserbed_map`, and its clouds to a run that puts each item's
//! neighbours in order.

mod mapping;
mod novelty;
mod plan;
mod samples;
pub(super) mod search;
mod start;
mod walks;

pub(super) use mapping::{Mapping, SPREAD, in_context};
pub(super) use novelty::novelty;
pub(super) use samples::Samples;
pub(super) use start::{Source, Start};
pub(super) use walks::{Closeness, items_by_walks};
