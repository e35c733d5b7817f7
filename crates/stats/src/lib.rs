//! The statistics that clouds are fitted to: co-occurrence counts, their positive pointwise mutual
//! information, a truncated singular value decomposition, k-means, and the nearest neighbours of vectors.
//!
//! Everything runs in the caller's rayon pool and gives the same bits at any thread count. Long
//! functions take a [`Watch`].

mod cooccurrence;
mod dense;
mod neighbors;
mod share;
mod sparse;
mod sparse_neighbors;
mod svd;
mod tiled;

pub use cooccurrence::{BREAK, Cooccurrence, Window};
pub use dense::{dot, normalize_rows, squared_distance};
pub use neighbors::{Neighbor, NeighborIndex, k_means};
pub use share::{Alone, Share};
pub use sparse::{SparseMatrix, group_by_row};
pub use sparse_neighbors::SparseIndex;
pub use svd::Svd;

/// Called between parallel steps with the share of the work that is done. An error ends the work.
pub type Watch<'a, E> = &'a mut dyn FnMut(f64) -> Result<(), E>;
