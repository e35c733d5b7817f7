//! A model's numbers in formats that other programs read.

mod column;
mod joined;
mod npz;
mod parquet;
mod regions;
mod separated;
mod table;

use std::iter::repeat_n;
use std::path::Path;
use std::rc::Rc;

use wasserbed_io::quote;

pub use joined::ColumnValues;
pub use regions::{export_bridge, export_bridges};
pub use separated::tsv_cell;
pub use table::TableFormat;

use super::data::ItemData;
use crate::base::error::train_map;
use crate::base::output;
use crate::{Error, FeatureMap, Model, Neighbor, Observer, Result, choice, warn_about};
use column::CellIter::{Bool, F32, F64, Text};
use column::NamedCells;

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
    /// Finds the features through an approximate index.
    pub approximate: bool,
    /// A table's rows. If `None`, places for a map in CSV or Parquet without `features`, and
    /// otherwise items.
    pub rows: Option<ExportRows>,
    /// Columns to write beside a table's own.
    pub data: Option<ItemData>,
    /// The number of threads; all cores if `None`.
    pub threads: Option<usize>,
}

pub(super) fn write(
    model: &Model,
    path: &Path,
    options: &ExportOptions,
    observer: &mut dyn Observer,
) -> Result<()> {
    let format = output::extension(path, &["csv", "parquet", "npz", "tsv"])?;
    output::check(path)?;
    let may_be_places = format != "npz" && options.features.is_none();
    let is_places = match options.rows {
        Some(rows) => rows == ExportRows::Places,
        None => may_be_places && format != "tsv" && model.is_map(),
    };
    if is_places && !may_be_places {
        let problem = "cannot be places in a NumPy archive, or together with features";
        return Err(Error::option("rows", problem));
    }
    let data = options.data.as_ref();
    if format == "npz" && data.is_some() {
        let problem = "cannot go in a NumPy archive; write CSV, TSV or Parquet";
        return Err(Error::option("data", problem));
    }
    let features = options.features.map(|n| {
        let map = FeatureMap::new(model, n, options.approximate, options.threads, observer)?;
        map.apply(None, options.threads, observer)
    });
    let features = features.transpose()?;
    match format {
        "npz" => output::write(path, |file| npz::write(file, model, features.as_deref())),
        _ if is_places => write_places(model, path, data),
        _ => write_items(model, path, features.as_deref(), data),
    }?;
    if format == "npz" {
        let width = npz::label_width(model);
        let is_cut = |label: &&str| label.chars().count() > width;
        if let count @ 1.. = model.labels().iter().filter(is_cut).count() {
            observer.warn(format!(
                "labels cut to {width} letters, since NumPy pads all to the longest: {count}; label_bytes and label_offsets hold them whole"
            ));
        }
    }
    if !is_places {
        let what = "unplaced items, whose numbers mean nothing";
        warn_about(observer, what, &model.unplaced());
    }
    let is_guarded = |label: &&str| separated::is_guarded(label, format == "csv");
    let cells = data
        .iter()
        .flat_map(|data| data.columns())
        .flat_map(|it| &it.cells);
    if let ("csv" | "tsv", count @ 1..) =
        (format, cells.map(String::as_str).filter(is_guarded).count())
    {
        observer.warn(format!(
            "cells of the table that got a leading ' so that no spreadsheet runs them: {count}"
        ));
    }
    let mut guarded = model.labels().iter().filter(is_guarded);
    if let ("csv" | "tsv", Some(first)) = (format, guarded.next()) {
        let (count, first) = (1 + guarded.count(), quote(first));
        observer.warn(format!(
            "labels that got a leading ' so that no spreadsheet runs them: {count}, such as {first}; Parquet keeps them as they are"
        ));
    }
    Ok(())
}

fn write_items(
    model: &Model,
    path: &Path,
    features: Option<&[f32]>,
    data: Option<&ItemData>,
) -> Result<()> {
    let numbers = features.unwrap_or(model.points());
    let (width, dim) = (numbers.len() / model.len(), model.geometry().dim);
    let names = Vec::from_iter((0..width).map(|at| match features {
        Some(_) => format!("feature{at}"),
        None => format!("point{}_{}", at / dim, at % dim),
    }));
    let mut columns = vec![("item", Text(Box::new(model.labels().iter())))];
    for (at, name) in names.iter().enumerate() {
        let cells = numbers[at..].iter().step_by(width).copied();
        columns.push((name, F32(Box::new(cells))));
    }
    write_joined(path, &Vec::from_iter(model.labels().iter()), columns, data)
}

fn write_places(model: &Model, path: &Path, data: Option<&ItemData>) -> Result<()> {
    let no_map = || Error::option("rows", "can be places only for a map").with(train_map());
    let places = model.place_table_with(data)?.ok_or_else(no_map)?;
    let columns = vec![
        ("item", Text(Box::new(places.item.iter().copied()))),
        ("x", F64(Box::new(places.x.iter().copied()))),
        ("y", F64(Box::new(places.y.iter().copied()))),
        ("share", F64(Box::new(places.share.iter().copied()))),
        ("region", Text(Box::new(places.region()))),
        ("evidence", F32(Box::new(places.evidence.iter().copied()))),
        ("novelty", F32(Box::new(places.novelty.iter().copied()))),
        ("overflow", Bool(Box::new(places.overflow.iter().copied()))),
        (
            "region_id",
            regions::integers(places.region_id.iter().copied()),
        ),
        (
            "finest_region_id",
            regions::integers(places.finest_region_id.iter().copied()),
        ),
    ];
    write_joined(path, &places.item, columns, data)
}

/// Writes `columns`, which have a row for each of `items`, and then those of `data`.
fn write_joined<'a>(
    path: &Path,
    items: &[&str],
    mut columns: Vec<NamedCells<'_, 'a>>,
    data: Option<&'a ItemData>,
) -> Result<()> {
    let Some(data) = data else {
        return table::write(path, items.len(), &mut columns);
    };
    let names = data.names_beside(columns.iter().map(|column| column.0));
    let rows = Rc::from_iter(items.iter().map(|item| data.row(item)));
    let is_typed = TableFormat::of(path)? == TableFormat::Parquet;
    let cells = data
        .columns()
        .iter()
        .map(|it| joined::cells(it, rows.clone(), is_typed));
    let joined = names.iter().map(String::as_str).zip(cells);
    let mut all: Vec<NamedCells> = columns;
    all.extend(joined);
    table::write(path, items.len(), &mut all)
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
    let lists = items.iter().zip(neighbors);
    let starts = lists.flat_map(|(item, near)| repeat_n(item.as_ref(), near.len()));
    let all = || neighbors.iter().flatten();
    let mut columns = [
        ("item", Text(Box::new(starts))),
        ("neighbor", Text(Box::new(all().map(|near| near.item)))),
        ("distance", F64(Box::new(all().map(|near| near.distance)))),
    ];
    table::write(path.as_ref(), all().count(), &mut columns)
}
