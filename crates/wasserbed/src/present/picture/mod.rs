//! Pictures of a model's clouds.

mod blobs;
mod class;
mod columns;
mod drawing;
mod explain;
mod explore;
mod figure;
mod layers;
mod members;
mod moves;
mod overview;
mod parts;
mod paths;
mod place_table;
mod plotter;
mod ranks;

pub use class::Class;
pub use drawing::Picture;
pub use explain::{Explanation, Place};
pub use explore::Explorer;
pub use moves::Move;
pub use parts::PlaceMass;
pub use place_table::PlaceTable;
pub(super) use place_table::positions;
pub use plotter::PlotOptions;
pub(super) use plotter::Plotter;
