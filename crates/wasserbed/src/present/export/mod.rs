//! A model's numbers in formats that other programs read.

mod npz;
mod parquet;
mod separated;
mod table;

use std::iter::repeat_n;
use std::path::Path;

pub use separated::tsv_cell;
pub use table::TableFormat;

use crate::base::error::train_map;
use crate::base::output;
use crate::choice;
use crate::{Error, Model, Neighbor, Observer, Result};
use table::Column;

choice! {
    /// What a row of an exported table is.
    ExportRows, "rows" {
        /// An item, with its points or its features.
        Items = "items",
        /// A place of a map, as in [`Model::place_table`].
        Places = "places",
    }
}

/// What [`Model::export`] writes.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// Writes this many of [`Model::features`] for each item. In a table they replace the points.
    pub features: Option<usize>,
    /// Finds the features as [`Model::approximate_feature_map`] does.
    pub approximate: bool,
    /// A table's rows. If `None`, places for a map in CSV or Parquet without `features`, and
    /// otherwise items.
    pub rows: Option<ExportRows>,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}

impl Model {
    /// Writes a table or a NumPy archive, as `path` ends in `.csv`, `.tsv`, `.parquet` or `.npz`.
    pub fn export(
        &self,
        path: impl AsRef<Path>,
        options: &ExportOptions,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        let path = path.as_ref();
        let format = output::extension(path, &["csv", "parquet", "npz", "tsv"])?;
        output::check(path)?;
        let may_be_places = format != "npz" && options.features.is_none();
        match options.rows {
            Some(ExportRows::Places) if !may_be_places => {
                let problem = "cannot be places in a NumPy archive, or together with features";
                return Err(Error::option("rows", problem));
            }
            Some(ExportRows::Places) => return self.export_places(path),
            None if may_be_places && format != "tsv" && self.is_map() => {
                return self.export_places(path);
            }
            _ => {}
        }
        let features = options
            .features
            .map(|n| {
                let map = self.fit_features(n, options.approximate, options.threads, observer)?;
                map.apply(None, options.threads, observer)
            })
            .transpose()?;
        match format {
            "npz" => output::write(path, |writer| npz::write(writer, self, features.as_deref())),
            _ => self.export_items(path, features.as_deref()),
        }
    }

    fn export_items(&self, path: &Path, features: Option<&[f32]>) -> Result<()> {
        let numbers = features.unwrap_or(self.points());
        let (width, dim) = (numbers.len() / self.len(), self.geometry().dim);
        let column = |at: usize| {
            let name = match features {
                Some(_) => format!("feature{at}"),
                None => format!("point{}_{}", at / dim, at % dim),
            };
            Column::singles(name, numbers[at..].iter().step_by(width).copied())
        };
        let mut columns = vec![Column::text("item", self.labels().iter())];
        columns.extend((0..width).map(column));
        table::write(path, self.len(), columns)
    }

    fn export_places(&self, path: &Path) -> Result<()> {
        let places = self.place_table()?.ok_or_else(|| {
            Error::option("rows", "can be places only for a map").with(train_map())
        })?;
        let columns = vec![
            Column::text("item", places.item.iter().copied()),
            Column::doubles("x", places.x.iter().copied()),
            Column::doubles("y", places.y.iter().copied()),
            Column::doubles("share", places.share.iter().copied()),
            Column::text("region", places.region()),
        ];
        table::write(path, places.item.len(), columns)
    }
}

/// Writes a row of `item`, `neighbor` and `distance` for each neighbour of each of `items`, in the
/// [`TableFormat`] of `path`. `neighbors` is as [`Model::neighbor_table`] gives it.
pub fn export_neighbors(
    path: impl AsRef<Path>,
    items: &[impl AsRef<str>],
    neighbors: &[Vec<Neighbor>],
) -> Result<()> {
    if items.len() != neighbors.len() {
        let (items, lists) = (items.len(), neighbors.len());
        let problem = format!("must have a list for each of {items} items, not {lists} lists");
        return Err(Error::option("neighbors", problem));
    }
    let starts = items.iter().zip(neighbors);
    let all = || neighbors.iter().flatten();
    let columns = vec![
        Column::text(
            "item",
            starts.flat_map(|(item, near)| repeat_n(item.as_ref(), near.len())),
        ),
        Column::text("neighbor", all().map(|near| near.item)),
        Column::doubles("distance", all().map(|near| near.distance)),
    ];
    table::write(path.as_ref(), all().count(), columns)
}
