//! A model as pictures and tables.

mod data;
mod export;
mod methods;
mod picture;

pub use data::{DataOptions, ItemData};
pub use export::{
    ColumnValues, ExportOptions, ExportRows, TableFormat, export_neighbors, tsv_cell,
};
pub use picture::{
    Class, Explanation, Explorer, Move, Picture, Place, PlaceMass, PlaceTable, PlotOptions,
};
