//! The paper's experiments, which train many models and compare them, and random graphs.

mod capacity;
mod compare;
mod comparison;
pub mod generate;
mod journal;
mod method;
mod pictures;
mod words;

pub use capacity::{CapacityOptions, capacity};
pub use compare::{CompareOptions, compare};
pub use comparison::{Comparison, Trial};
pub use journal::JOURNAL;
pub use method::Method;
pub use pictures::{PicturesOptions, pictures};
pub use words::{WordSet, WordsResult, WordsStudy, WordsStudyOptions, words};
