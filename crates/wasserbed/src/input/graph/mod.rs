//! Graphs and tables of pairs, as training and scoring see them.

mod adjacency;
mod complement;
mod components;
mod ends;
mod items;
mod karate;
mod network;
mod pair_table;
mod paths;
mod source;
mod undirected;
mod weighting;
mod write;

pub(crate) use adjacency::Adjacency;
pub(crate) use components::Components;
pub use ends::Ends;
pub(crate) use items::were;
pub(crate) use network::Network;
pub use pair_table::PairTable;
pub(crate) use paths::PathFinder;
pub(crate) use source::Source;
pub use source::{GraphOrPairs, RelationKind};
pub use undirected::Graph;
pub use weighting::Weighting;
