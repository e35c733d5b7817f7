//! The library, as a Rust user calls it.

mod checkpoints;
mod compare;
mod distances;
mod export;
mod generate;
mod links;
mod formats;
mod model_file;
mod picture;
mod search;
mod support;
