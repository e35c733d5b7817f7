//! The command, as a user at a shell runs it.

mod graphs;
#[cfg(unix)]
mod nothing_lost;
mod queries;
mod support;
