//! Maps: clouds in the plane, on a bounded ground, where an item is at the places of its neighbours.
//!
//! A t-SNE layout gives every item a site. Items then choose sites for their points, so that each
//! shares the most with its nearest neighbours, and training puts those neighbours in order.

mod choose;
mod circles;
mod divided;
mod groups;
mod overlooked;
mod params;
mod partners;
mod plan;
mod ranked;
mod seats;
mod sites;
mod start;
mod walks;
mod wanted;

pub(super) use divided::Part;
pub(super) use params::{MapParams, SPREAD};
pub(super) use ranked::{Nearest, Ranked};
pub(super) use start::Start;
pub(super) use walks::{Closeness, rank_by_walks};
