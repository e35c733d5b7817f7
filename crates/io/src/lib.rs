//! Readers for graphs, tables, corpora, documents and vectors, as people really have them.
//!
//! Every reader takes a path (`-` is standard input) and [`ReadOptions`]. Compression, encoding,
//! line ends, separator, decimal mark and header are detected, and each result has a
//! `description` of what was guessed, and `warnings` of what was dropped, merged or changed. An
//! ambiguous or damaged file is an [`Error`] that names the line and the remedy.
//!
//! ```
//! use wasserbed_io::{Entries, ReadOptions, read_relations};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("roads.csv");
//! std::fs::write(&path, "From;To;Length\nKöln;Bonn;2,5\n")?;
//! let graph = read_relations(&path, &ReadOptions::default(), Entries::Adjacency)?;
//! assert_eq!(graph.labels, ["Köln", "Bonn"]);
//! assert_eq!(graph.edges[0].weight, 2.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod cell_lists;
mod collection;
mod diagnostic;
mod dictionary;
mod documents;
mod error;
mod graph;
mod item_rows;
mod label;
mod label_list;
mod labels;
mod limits;
mod matrix_market;
mod notes;
mod npy;
mod options;
mod passages;
mod region_names;
mod remedy;
mod roles;
mod segmentation;
mod settings;
mod source;
mod stop;
mod table;
mod tokenize;
mod vectors;
mod word_pairs;

pub use cell_lists::{is_gap, lists_in_cells, sets_of_cells};
pub use collection::{Collection, read_collection};
pub use diagnostic::{Diagnostic, Severity};
pub use documents::{Documents, is_document_of, read_documents};
pub use error::{Error, quote};
pub use graph::{Edge, Entries, Relations, read_relations};
pub use item_rows::{ItemColumn, ItemRows, Wanted, parse_number};
pub use label::{distinct_labels, normal_form};
pub use label_list::LabelList;
pub use labels::{Labels, read_labels};
pub use options::{Fill, Format, ReadOptions, Sides};
pub use passages::{Passage, Passages};
pub use region_names::RegionNames;
pub use remedy::{Remedy, Setting, SettingValue, Spelling};
pub use roles::key::{Items, Labelling};
pub use roles::pairs::kinds::is_same_kind;
pub use roles::pairs::{Meaning, weight_attribute};
pub use roles::{are_numbered, find_columns};
pub use segmentation::{has_unspaced_script, is_segmented};
pub use stop::{should_stop, stoppable};
pub use table::{Column, Declared, is_guarded};
pub use tokenize::{Cut, Token};
pub use vectors::{AnnDataReader, Values, Vectors, read_vectors};
pub use word_pairs::{WordPairs, read_word_pairs};
