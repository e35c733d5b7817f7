//! The library, as a Rust user calls it.

mod checkpoints;
mod distances;
mod export;
mod model_file;
mod picture;
mod search;
mod support;
