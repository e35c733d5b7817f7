//! The user's data, checked and in the form that training and scoring take.

pub(crate) mod graph;
pub(crate) mod vectors;
