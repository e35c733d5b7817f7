//! The command, as a user at a shell runs it.

mod capacity;
#[cfg(unix)]
mod checkpoints;
mod devices;
mod edge_lists;
#[cfg(unix)]
mod every_command;
mod graphs;
mod joins;
mod links;
mod lists;
mod map;
mod meanings;
#[cfg(target_os = "linux")]
mod memory_caps;
mod messages;
mod overview;
mod queries;
mod reading;
mod recommend;
#[cfg(unix)]
mod regions;
mod saving;
#[cfg(unix)]
mod signals;
mod source_file;
#[cfg(unix)]
mod stops;
mod support;
mod words;
