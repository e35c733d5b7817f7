//! Questions about a model: distances, neighbours, meanings and the clouds of texts.

pub(crate) mod barycenter;
pub mod device;
pub(crate) mod distortion;
pub(crate) mod meanings;
pub(crate) mod places;
pub(crate) mod search;
pub(crate) mod text;

pub use barycenter::barycenter;
pub use device::Device;
pub use meanings::Meaning;
pub use search::{FeatureMap, Index, Neighbor, Query, Searcher};
pub use text::TextCloud;
