//! The command, as a user at a shell runs it.

mod capacity;
mod awkward_files;
mod graphs;
mod links;
#[cfg(unix)]
mod nothing_lost;
mod queries;
mod support;
