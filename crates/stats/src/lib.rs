//! The statistics that clouds are fitted to: co-occurrence counts, their positive pointwise mutual
//! information, a truncated singular value decomposition, the nearest neighbours of vectors, and
//! a layout of items in the plane.
//!
//! Everything runs in the caller's rayon pool and gives the same bits at any thread count. Long
//! functions take a [`Watch`].

mod affinities;
mod cooccurrence;
mod dense;
mod layout;
mod neighbors;
mod repulsion;
mod share;
mod sparse;
mod sparse_neighbors;
mod svd;
mod tiled;

pub use affinities::Affinities;
pub use cooccurrence::{BREAK, Cooccurrence, Window};
pub use dense::{dot, normalize_rows, squared_distance};
pub use layout::attractions;
pub use neighbors::{Neighbor, NeighborIndex};
pub use share::{Alone, Share};
pub use sparse::SparseMatrix;
pub use sparse_neighbors::SparseIndex;
pub use svd::Svd;

/// Called between parallel steps with the share of the work that is done. An error ends the work.
pub type Watch<'a, E> = &'a mut dyn FnMut(f64) -> Result<(), E>;
