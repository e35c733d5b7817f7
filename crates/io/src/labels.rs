//! Items and their classes.

use std::path::Path;

use crate::error::Result;
use crate::roles::pairs::check_item;
use crate::table::number::Numbers;
use crate::table::{Row, Table};
use crate::{Diagnostic, ReadOptions, normal_form};

/// Items and their classes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    /// An item and its class, both in normal form C, in the file's order.
    pub rows: Vec<(String, String)>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

/// Reads rows of an item and its class. The options `source` and `target` choose the two columns.
pub fn read_labels(path: &Path, options: &ReadOptions) -> Result<Labels> {
    Table::read_file(path, options, read)
}

fn read(mut table: Table, options: &ReadOptions) -> Result<Labels> {
    let (item, class) = table.class_columns(options)?;
    table.select(&[item, class], &[]);
    let mut rows = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        let (item, class) = (table.label(&row, item)?, table.label(&row, class)?);
        (check_item(item).and(check_item(class))).map_err(|error| error.on_line(row.line))?;
        rows.push((normal_form(item).into(), normal_form(class).into()));
    }
    let mut notes = table.notes(Numbers::default());
    notes.add(table.describe_ends((item, class)));
    Ok(Labels {
        rows,
        description: notes.describe("classes"),
        warnings: notes.warnings,
    })
}
