//! A model as pictures and tables.

pub(crate) mod export;
pub(crate) mod picture;
