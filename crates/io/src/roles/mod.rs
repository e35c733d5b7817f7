//! What each column of a table is for, whether the table is a file or is in memory.

pub(crate) mod key;
pub(crate) mod matrix;
pub(crate) mod pairs;
pub(crate) mod vectors;

pub use vectors::{are_numbered, find_columns};
