//! The library, as a Rust user calls it.

mod checkpoints;
mod compare;
mod devices;
mod distances;
mod export;
mod formats;
mod generate;
mod large_graphs;
mod links;
mod model_file;
mod picture;
mod search;
mod support;
mod vectors;
mod words;
