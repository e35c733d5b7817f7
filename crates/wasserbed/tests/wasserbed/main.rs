//! Tests of the public API.

mod export;
mod picture;
mod search;
