//! Compares the GPU, and the SIMD solver beside it, with the `f64` solver.
//!
//! Every test needs an adapter, and runs with `--include-ignored`.

mod batches;
mod oracle;
mod refusals;
mod steps;
mod support;
