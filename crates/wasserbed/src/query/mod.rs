//! Questions about a model: distances, neighbours, meanings and the clouds of texts.

pub(crate) mod barycenter;
pub mod device;
pub(crate) mod distortion;
pub(crate) mod meanings;
pub(crate) mod places;
pub(crate) mod search;
pub(crate) mod text;
