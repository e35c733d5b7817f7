//! The studies and generators, as a Rust user calls them.

mod compare;
mod generate;
mod pictures;
#[path = "../../../wasserbed/tests/wasserbed/support.rs"]
#[expect(dead_code, reason = "the library's tests use the rest")]
mod support;
mod words;
