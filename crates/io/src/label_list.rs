//! A list of items: a label on each line, or a column of a table.

use std::path::Path;

use crate::error::{Error, Result};
use crate::roles::key::{Items, Key, Labelling};
use crate::source::{Damage, Source, Text};
use crate::table::number::Numbers;
use crate::table::{Opened, Table};
use crate::{Diagnostic, ReadOptions, item_rows};

/// What may stand beside a label in a row of a table.
const SEPARATORS: [char; 6] = [',', ';', '\t', '|', ' ', '"'];

/// Labels in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LabelList {
    /// The name of their column, or the first line if that is no item.
    pub heading: String,
    /// The labels, as written.
    pub cells: Vec<String>,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl LabelList {
    /// Reads a file of which some lines, or else some cells, are items.
    pub fn read(path: &Path, is_item: &dyn Fn(&str) -> bool) -> Result<Self> {
        read(path, is_item).map_err(|error| error.in_file(path))
    }
}

fn read(path: &Path, is_item: &dyn Fn(&str) -> bool) -> Result<LabelList> {
    let options = &ReadOptions::default();
    let table = match Opened::new(Source::open(path)?, options, Damage::Refuse)? {
        Opened::Records(table) => *table,
        Opened::Text(mut text) => {
            let sample = text.sample()?;
            // A label may hold any separator, so a list is told from a table before either is cut.
            let is_list = (sample.lines()).any(|line| is_item(&label(line, is_item)));
            let is_one_row = sample.trim().lines().count() == 1 && !sample.starts_with('{');
            if is_one_row && !is_list {
                let cells = sample.trim().split([',', ';', '\t']);
                let cells = cells.map(|cell| label(cell, is_item)).collect();
                return Ok(LabelList {
                    heading: String::new(),
                    cells,
                    warnings: text.notes().warnings,
                });
            }
            let has_item = |line: &str| {
                (SEPARATORS.iter()).any(|&mark| line.split(mark).any(|cell| is_item(cell.trim())))
            };
            if is_list || !sample.lines().any(has_item) {
                return read_lines(*text, is_item);
            }
            Table::open(*text, options)?
        }
    };
    table.read(options, |table, options| {
        read_column(table, options, is_item)
    })
}

/// Of the columns that have half as many items as any other, the one that is likeliest by its name.
fn read_column(
    mut table: Table,
    options: &ReadOptions,
    is_item: &dyn Fn(&str) -> bool,
) -> Result<LabelList> {
    let items = Items {
        labels: &[],
        labelling: Labelling::Names,
        column: "",
        kinds: &[],
        is_item,
    };
    table.settle_header(options, |table| item_rows::has_header(table, &[], is_item))?;
    let mut keys = Key::candidates(&table, &items);
    item_rows::read_cells(&mut table, &mut keys, &[], 0)?;
    let found = |key: &Key| key.found(&items).len();
    let most = keys.iter().map(found).fold(1, usize::max);
    keys.sort_by_key(Key::is_counter);
    let Some(mut key) = keys.into_iter().find(|key| 2 * found(key) >= most) else {
        let cause = "no row names an item of the model";
        return Err(Error::new(cause).remedy("list the items' labels"));
    };
    key.cells.retain(|cell| !cell.is_empty());
    Ok(LabelList {
        heading: item_rows::heading(&table, key.column),
        cells: key.cells,
        warnings: table.notes(Numbers::default()).warnings,
    })
}

fn read_lines(mut text: Text, is_item: &dyn Fn(&str) -> bool) -> Result<LabelList> {
    let mut list = LabelList::default();
    while let Some((_, line)) = text.next_line()? {
        let cell = Some(label(line, is_item));
        list.cells.extend(cell.filter(|cell| !cell.is_empty()));
    }
    if list.cells.iter().position(|cell| is_item(cell)) > Some(0) {
        list.heading = list.cells.remove(0);
    }
    list.warnings = text.notes().warnings;
    Ok(list)
}

/// A line, without the quotes and empty cells that a spreadsheet adds to a column.
fn label(line: &str, is_item: &dyn Fn(&str) -> bool) -> String {
    if is_item(line) {
        return line.into();
    }
    let cell = line.trim().trim_matches([',', ';']);
    let after_quote = cell.strip_prefix('"');
    match after_quote.and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) => inside.replace("\"\"", "\""),
        None => cell.into(),
    }
}
