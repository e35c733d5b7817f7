//! The driver and its loop, for tasks of your own. [`task`](crate::task) has the built-in ones.
//!
//! A [`Task`] turns its input into a [`Plan`]: a start, a [`Sampler`], a [`Loss`] and a schedule.
//! [`fit`] and [`extend`] run it, with threads, checkpoints, devices and a report.
//! `examples/own_task.rs` is a whole one.

mod backend;
mod checkpoint;
mod cpu;
mod driver;
mod forecast;
#[cfg(feature = "gpu")]
mod gpu;
pub mod loss;
mod optimizer;
mod options;
mod report;
mod rounds;
mod sampler;
mod schedule;
mod steps;
mod task;

pub(crate) use driver::{drive, drive_keeping, trial, with_setup};
pub use driver::{extend, fit};
pub(crate) use forecast::Work;
pub use loss::Loss;
pub use optimizer::Optimizer;
pub use options::TrainOptions;
pub use report::{Candidate, Figures, FitScore, Report, Traffic, Trained};
pub use rounds::Sharing;
pub use sampler::{Batch, Batching, Draw, Sampler};
pub use schedule::{Anneal, Decay, Schedule};
pub use task::{Identity, Plan, RowMapping, Setup, Task};

pub use crate::base::fingerprint::Fingerprint;
pub use crate::base::random::Random;
