//! Embeddings in which each item is a small cloud of points, compared by entropic Wasserstein
//! distance, after Frogner, Mirzazadeh and Solomon (ICLR 2019).
//!
//! A function of [`task`] trains a [`Model`], the model answers queries, and [`eval`] scores it.
//!
//! ```
//! use wasserbed::task::{self, GraphOptions};
//! use wasserbed::{Graph, TrainOptions};
//!
//! let mut options = TrainOptions::default();
//! options.epochs = Some(20);
//! let graph = Graph::karate_club();
//! let model = task::train_graph(&graph, &GraphOptions::default(), &options, &mut ())?.model;
//! assert!(model.distance("1", "2")? < model.distance("17", "27")?);
//! # Ok::<(), wasserbed::Error>(())
//! ```

mod base;
pub mod eval;
mod input;
mod model;
mod present;
mod query;
pub mod task;
pub mod train;

pub use base::error::{Error, ErrorKind, Result, check_range};
pub use base::run::{Observer, Progress, Run};
pub use base::stop::stoppable;
pub use base::team::{Exchange, Team};
pub use base::{memory, output, random};
pub use input::graph::{Ends, Graph, GraphOrPairs, PairTable, RelationKind, Weighting};
pub use input::vectors::VectorTable;
pub use model::{
    Added, Document, DocumentsSettings, Encoder, EncoderLoader, Geometry, Info, Kinds, Labels,
    Member, Model, Overshoot, RelationSettings, RunSettings, SetsSettings, SourceInfo,
    TaskSettings, Training, VectorsSettings, Weights, WordsSettings,
};
pub use present::*;
pub use query::*;
pub use train::{Report, TrainOptions, Trained};
pub use wasserbed_io as io;
pub use wasserbed_io::{Diagnostic, Remedy, Setting, SettingValue, Severity};
pub use wasserbed_ot as ot;
pub use wasserbed_ot::{Gradient, Ground};
