//! Items and their classes.

use std::path::Path;

use crate::error::Result;
use crate::table::number::Numbers;
use crate::table::{Row, Table, names};
use crate::{Diagnostic, ReadOptions};

const ITEMS: &[&str] = &["item", "node", "word", "id", "name", "vertex"];
pub(crate) const CLASSES: &[&str] = &[
    "class",
    "category",
    "group",
    "community",
    "cluster",
    "label",
    "target",
    "type",
    "tag",
    "topic",
];

/// Items and their classes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    /// An item and its class, both as written, in the file's order.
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
    table.settle_header(options, |table| {
        let first: Vec<_> = table.sample[0].cells().enumerate().collect();
        let is_named = |column| {
            table
                .cells(column)
                .filter(|&cell| cell == first[column].1)
                .count()
                == 1
        };
        table.first_row_names_pairs()
            || (names::find(&first, ITEMS).is_some()
                && names::find(&first, CLASSES).is_some_and(is_named))
    })?;
    let (mut item, mut class) = table.ends(options)?;
    if options.source.is_none() && options.target.is_none() {
        let mut columns: Vec<_> = table
            .filled_columns()
            .into_iter()
            .map(|column| (column, table.name(column)))
            .collect();
        if let Some(named) = names::find(&columns, CLASSES) {
            columns.retain(|&(column, _)| column != named);
            item = names::find(&columns, ITEMS).unwrap_or(if item == named { class } else { item });
            class = named;
        }
    }
    let mut rows = Vec::new();
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        let (item, class) = (table.label(&row, item)?, table.label(&row, class)?);
        rows.push((item.into(), class.into()));
    }
    let mut notes = table.notes(Numbers::default());
    notes.add(table.describe_ends((item, class)));
    Ok(Labels {
        rows,
        description: notes.describe("classes"),
        warnings: notes.warnings,
    })
}
