//! Questions about a model: distances, neighbours, meanings and the clouds of texts.
//!
//! The methods of [`Model`](crate::Model) are in `search`, `meanings` and `text`.

mod barycenter;
mod constant;
pub mod device;
pub(crate) mod distortion;
mod documents;
pub(crate) mod meanings;
pub(crate) mod parallel;
pub(crate) mod regions;
mod search;
mod text;
pub(crate) mod words;

pub use barycenter::barycenter;
pub use constant::Constant;
pub use device::Device;
pub use documents::Hit;
pub use meanings::Meaning;
pub use search::{FeatureMap, Index, Neighbor, Query, Searcher, read_list};
pub use text::TextCloud;
pub use words::warn_about;
