//! The entry points for graphs and tables of pairs.

use super::distances::{self, Source};
use crate::choice::choice;
use crate::run::Run;
use crate::{Geometry, Graph, Observer, PairTable, Result, TrainOptions, Trained, Weights};

choice! {
    /// What the distances between clouds should express.
    #[derive(Default)]
    Fit, "fit" {
        /// The given distances, or a graph's shortest paths.
        #[default]
        Distances = "distances",
    }
}

impl Fit {
    /// How edge weights are taken unless the user says.
    pub fn default_weights(self) -> Weights {
        match self {
            Self::Distances => Weights::Lengths,
        }
    }
}

/// The options of [`train_graph`] and [`train_pairs`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOptions {
    /// What the distances between clouds should express.
    pub fit: Fit,
}

impl GraphOptions {
    /// The default shape: 8 points in R⁴.
    pub fn default_geometry() -> Geometry {
        Geometry::new(8, 4)
    }
}

/// Learns a cloud for each node. The report adds `edges`, `components` and, for
/// [`Fit::Distances`], `distortion`.
pub fn train_graph(
    graph: &Graph,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    options.validate()?;
    Run::start(options.threads, observer, |run| {
        graph.notes().iter().for_each(|note| run.note(note));
        let mut trained = match task.fit {
            Fit::Distances => distances::fit(Source::Graph(graph), options, run)?,
        };
        trained.report.add("edges", graph.edge_count());
        trained
            .report
            .add("components", graph.adjacency().components().sizes.len());
        trained.report.seconds = run.seconds();
        Ok(trained)
    })
}

/// Learns a cloud for each item of a table, from the listed pairs alone. The report adds `rows`
/// and, for [`Fit::Distances`], `distortion`.
pub fn train_pairs(
    table: &PairTable,
    task: &GraphOptions,
    options: &TrainOptions,
    observer: &mut dyn Observer,
) -> Result<Trained> {
    options.validate()?;
    Run::start(options.threads, observer, |run| {
        table.notes().iter().for_each(|note| run.note(note));
        let mut trained = match task.fit {
            Fit::Distances => distances::fit(Source::Table(table), options, run)?,
        };
        trained.report.add("rows", table.rows().len());
        trained.report.seconds = run.seconds();
        Ok(trained)
    })
}
