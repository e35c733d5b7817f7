//! Readers for graphs, tables, corpora and vectors, as people really have them.
//!
//! Every reader takes a path (`-` is standard input) and [`ReadOptions`]. Compression, encoding,
//! line ends, separator, decimal mark and header are detected, and each result describes what was
//! guessed. An ambiguous or damaged file is an [`Error`] that names the line and the remedy.
//!
//! ```
//! use wasserbed_io::{ReadOptions, read_graph};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("roads.csv");
//! std::fs::write(&path, "From;To;Length\nKöln;Bonn;2,5\n")?;
//! let graph = read_graph(&path, &ReadOptions::default())?;
//! assert_eq!(graph.labels, ["Köln", "Bonn"]);
//! assert_eq!(graph.edges[0].weight, 2.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod corpus;
mod cut;
mod diagnostic;
mod dictionary;
mod error;
mod graph;
mod item_rows;
mod label_list;
mod labels;
mod limits;
mod matrix_market;
mod notes;
mod npy;
mod options;
mod passages;
mod remedy;
mod segmentation;
mod settings;
mod source;
mod stop;
mod table;
mod tokenize;
mod vectors;
mod word_pairs;

pub use corpus::Corpus;
pub use cut::Cut;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, quote};
pub use graph::{
    Edge, Entries, Relations, Sides, is_same_kind, read_graph, read_pairs, read_relations,
};
pub use item_rows::{ItemColumn, ItemRows, Wanted};
pub use label_list::LabelList;
pub use labels::read_labels;
pub use options::{Format, ReadOptions};
pub use passages::{Passage, PassageOptions, Passages};
pub use remedy::{Remedy, Setting, SettingValue, Spelling};
pub use segmentation::{has_unspaced_script, is_segmented};
pub use stop::{should_stop, stoppable};
pub use table::Column;
pub use tokenize::{Token, tokenize};
pub use vectors::{AnyVectors, SparseVectors, Vectors, read_any_vectors, read_vectors};
pub use word_pairs::{WordPairs, read_word_pairs};
