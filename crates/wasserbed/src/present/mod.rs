//! A model as pictures and tables.

mod export;
mod methods;
mod picture;

pub use export::{ExportOptions, ExportRows, TableFormat, export_neighbors, tsv_cell};
pub use picture::{
    Class, DataOptions, Explanation, Explorer, ItemData, Move, Picture, Place, PlaceMass,
    PlaceTable, PlotOptions,
};
