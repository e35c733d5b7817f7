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

mod choice;
pub mod device;
mod error;
pub mod eval;
mod export;
pub mod generate;
mod graph;
mod memory;
mod model;
pub mod output;
mod picture;
mod random;
mod run;
mod search;
pub mod study;
pub mod task;
mod train;

pub use error::{Error, Result};
pub use export::{ExportOptions, tsv_cell};
pub use graph::{Graph, PairTable, Weights};
pub use model::{Geometry, Labels, Model};
pub use picture::{
    Class, Explanation, ExploreOptions, Explorer, Move, PaperWords, Picture, PlotOptions,
};
pub use run::{Observer, Progress};
pub use search::{FeatureMap, Neighbor, Query};
pub use train::{Device, Report, TrainOptions, Trained};
pub use wasserbed_io as io;
pub use wasserbed_ot as ot;
pub use wasserbed_ot::{Gradient, Ground};
