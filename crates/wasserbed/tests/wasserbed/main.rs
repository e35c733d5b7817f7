//! The library, as a Rust user calls it.

mod adding;
mod barycenter;
mod checkpoints;
mod devices;
mod distances;
mod errors;
mod export;
mod formats;
mod large_graphs;
mod links;
mod maps;
mod meanings;
mod model_file;
mod own_task;
mod picture;
mod recommend;
mod search;
mod stopping;
mod subset;
mod support;
mod teams;
mod text;
mod tokens;
mod vectors;
mod warm_start;
mod words;
