//! What every other module needs: errors, threads, processes, files, random streams and words.

mod cgroup;
mod choice;
pub(crate) mod error;
pub(crate) mod fingerprint;
pub mod memory;
pub mod output;
pub mod random;
pub(crate) mod run;
pub(crate) mod stop;
pub(crate) mod team;
pub(crate) mod terms;
