//! The solver against known values, its own definition and the laws of transport.

mod batches;
mod bounded;
mod derivatives;
mod exact;
mod extremes;
mod indexed;
mod laws;
mod oracle;
mod ragged;
mod support;
