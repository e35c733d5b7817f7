//! A model as pictures and tables.

mod data;
mod export;
mod methods;
mod picture;
mod regions;

pub use data::{DataOptions, ItemData};
pub use export::{
    ColumnValues, ExportOptions, ExportRows, TableFormat, export_bridge, export_bridges,
    export_neighbors, tsv_cell,
};
pub use picture::{
    Class, Explanation, Explorer, Move, Picture, Place, PlaceMass, PlaceTable, PlotOptions,
};
pub use regions::{Bridge, BridgingItem, Region, RegionColumn, Regions};
pub use wasserbed_plot::{Palette, Rgb, Scene};
