//! Regions and bridges as tables, in the [`TableFormat`](super::TableFormat) of their file.

use std::path::Path;

use super::column::CellIter::{self, F32, F64, Text};
use super::{table, write_joined};
use crate::Result;
use crate::present::data::ItemData;
use crate::present::regions::{Bridge, BridgingItem, Regions};

pub(super) fn integers<'a>(cells: impl Iterator<Item = Option<usize>> + 'a) -> CellIter<'a> {
    CellIter::I64(Box::new(cells.map(|cell| cell.map(|it| it as i64))))
}

impl Regions<'_> {
    /// Writes a row of `id`, `level`, `parent`, `name` and `items` for each. `old_name` repeats the name, so
    /// that [`Self::renamed_by`] can tell which were edited.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut columns = [
            ("id", integers(self.iter().map(|it| Some(it.id)))),
            ("level", integers(self.iter().map(|it| Some(it.level)))),
            ("parent", integers(self.iter().map(|it| it.parent))),
            ("name", Text(Box::new(self.iter().map(|it| &*it.name)))),
            ("items", integers(self.iter().map(|it| Some(it.items)))),
            ("old_name", Text(Box::new(self.iter().map(|it| &*it.name)))),
        ];
        table::write(path.as_ref(), self.iter().count(), &mut columns)
    }
}

/// Writes a row for each pair of regions: their ids `a` and `b`, `items`, `name_a` and `name_b`.
pub fn export_bridges(path: impl AsRef<Path>, bridges: &[Bridge]) -> Result<()> {
    let mut columns = [
        ("a", integers(bridges.iter().map(|it| Some(it.a.id)))),
        ("b", integers(bridges.iter().map(|it| Some(it.b.id)))),
        (
            "items",
            integers(bridges.iter().map(|it| Some(it.items.len()))),
        ),
        (
            "name_a",
            Text(Box::new(bridges.iter().map(|it| &*it.a.name))),
        ),
        (
            "name_b",
            Text(Box::new(bridges.iter().map(|it| &*it.b.name))),
        ),
    ];
    table::write(path.as_ref(), bridges.len(), &mut columns)
}

/// Writes a row for each of one pair's items, with the columns of `data` after its own.
pub fn export_bridge(
    path: impl AsRef<Path>,
    items: &[BridgingItem],
    data: Option<&ItemData>,
) -> Result<()> {
    let columns = vec![
        ("item", Text(Box::new(items.iter().map(|it| it.item)))),
        (
            "sureness",
            F32(Box::new(items.iter().map(|it| it.sureness))),
        ),
        ("share_a", F64(Box::new(items.iter().map(|it| it.share_a)))),
        ("share_b", F64(Box::new(items.iter().map(|it| it.share_b)))),
    ];
    write_joined(
        path.as_ref(),
        &Vec::from_iter(items.iter().map(|it| it.item)),
        columns,
        data,
    )
}
