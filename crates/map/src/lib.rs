//! Maps: each item is M points in the plane, in one place or, if its data says so, in several.
//!
//! | Stage | Module | From | To |
//! |---|---|---|---|
//! | Parts | [`parts`] | vectors, or a graph's nodes | [`Item`]s: neighbours, and any [`Part`]s |
//! | Layout | `layout` | items | a site for each item, by t-SNE |
//! | Assignment | `assignment` | items and sites | a site for each point |
//! | Regions | [`regions`] | positions, and vectors or edges | the parts of the map that differ |
//! | Sets | [`sets`] | the positions and the regions of members | the places and the points of a set |
//!
//! Each stage needs only the result of the one before, so any can be replaced.
//!
//! # The objective
//!
//! The overlap oᵢⱼ of two items is the share of their points that are at the same sites. Their target
//! tᵢⱼ falls from 1 to 0 with the logarithm of the rank that each has among the other's neighbours.
//! An item's points minimise
//!
//! Eᵢ = ½ Σⱼ (tᵢⱼ − oᵢⱼ)² − purity · (mean share of related occupants at its sites) + price · (overflow places) / M
//!
//! A place is points that short steps join, within a radius of the first. A whole item has one place,
//! around its site. A divided one has a place for each part, where that part's neighbours are densest, with
//! points in proportion to its share. Any other place is overflow, whose price
//! is infinite unless [`MapParams::spread`] is above 0.
//!
//! Everything runs in the caller's rayon pool, and gives the same bits at any thread count.

mod assignment;
mod item;
mod layout;
mod params;
pub mod parts;
mod plane;
pub mod regions;
pub mod sets;

pub use assignment::{Cloud, Map};
pub use item::{Item, Neighbors, Part};
pub use layout::conditional_probabilities;
pub use params::MapParams;
pub use plane::{Point, middle_range, squared_distance, width};

/// Where a stage runs.
pub struct Context<'a, E> {
    /// The processes that share the work.
    pub ranks: &'a dyn wasserbed_stats::Share<E>,
    /// Called with a stage's name and the share of it that is done. An error ends the work.
    pub progress: &'a dyn Fn(&str, f64) -> Result<(), E>,
}
