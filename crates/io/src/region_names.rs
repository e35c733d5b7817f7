//! A table of names for a map's regions.

use std::path::Path;

use crate::error::{Error, Result};
use crate::item_rows::read_cells;
use crate::table::{Table, names};
use crate::{Diagnostic, ReadOptions};

/// The rows of a table with the columns `id` and `name`.
#[derive(Debug, Clone, Default)]
pub struct RegionNames {
    /// Each one's line, id and name, which may be empty. A row is left out if its name is its `old_name`.
    pub rows: Vec<(u64, String, String)>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl RegionNames {
    /// Reads a file. Two columns need no header.
    pub fn read(path: &Path) -> Result<Self> {
        Table::read_file(path, &ReadOptions::default(), read)
    }
}

fn read(mut table: Table, options: &ReadOptions) -> Result<RegionNames> {
    table.settle_header(options, |table| {
        !table.sample[0]
            .cell(0)
            .starts_with(|it: char| it.is_ascii_digit())
    })?;
    let column = |name| (0..table.width).find(|&at| names::same(table.name(at), name));
    let columns = match (column("id"), column("name")) {
        (Some(id), Some(name)) => Vec::from_iter([id, name].into_iter().chain(column("old_name"))),
        (id, name) if table.width == 2 && id != Some(1) && name != Some(0) => vec![0, 1],
        _ => {
            return Err(Error::new("the table lacks a column \"id\" or \"name\"")
                .remedy("give it a header with those"));
        }
    };
    let (cells, lines) = read_cells(&mut table, &mut [], &columns, 0)?;
    let is_filled = |&at: &usize| !cells[0][at].is_empty() || !cells[1][at].is_empty();
    let is_edited = |&at: &usize| cells.get(2).is_none_or(|old| old[at] != cells[1][at]);
    let rows = (0..lines.len()).filter(is_filled).filter(is_edited);
    let notes = table.notes(Default::default());
    Ok(RegionNames {
        rows: rows
            .map(|at| (lines[at], cells[0][at].clone(), cells[1][at].clone()))
            .collect(),
        description: notes.describe("names"),
        warnings: notes.warnings,
    })
}
