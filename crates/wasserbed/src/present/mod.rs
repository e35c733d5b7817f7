//! A model as pictures and tables.

pub(crate) mod export;
pub(crate) mod picture;

pub use export::{ExportOptions, ExportRows, TableFormat, export_neighbors, tsv_cell};
pub use picture::{
    Class, DataOptions, Explanation, ExploreOptions, Explorer, ItemData, Move, PaperWords, Part,
    Picture, Place, PlaceTable, PlotOptions,
};
