//! A table with a row for each item and any columns, to be joined to a model by label.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Error, Result, quoted};
use crate::roles::pairs::CLASSES;
use crate::table::number::{Numbers, is_number, is_value};
use crate::table::{Row, Table, names};
use crate::{Column, Diagnostic, ReadOptions, Setting, limits, settings};

/// Whole numbers that repeat are classes if there are up to this many, or the larger number if
/// their column's name says so or it has none.
const FEW_CLASSES: usize = 20;
const MANY_CLASSES: usize = 200;
/// A longer list in Parquet, JSON or memory is a vector, and nothing to show.
const SHOWN_NUMBERS: usize = 16;

/// What a caller wants of a table of items.
pub struct Wanted<'a> {
    /// The column to colour by, by name or by number from 1.
    pub color: Option<&'a str>,
    /// The column to label by.
    pub label: Option<&'a str>,
    /// Whether a cell is an item's label. The column with most of those is the key, unless the
    /// option `source` names one.
    pub is_item: &'a dyn Fn(&str) -> bool,
}

/// One column of [`ItemRows`].
#[derive(Clone, Debug, PartialEq)]
pub struct ItemColumn {
    /// Its heading, or `column 2` and so on.
    pub name: String,
    /// As written.
    pub cells: Vec<String>,
    /// The cells' values if they are measurements, with NaN for a gap.
    pub numbers: Option<Vec<f64>>,
}

/// Rows about items, in the file's order.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemRows {
    /// All that hold something, but for row numbers.
    pub columns: Vec<ItemColumn>,
    /// The one that holds the items' labels.
    pub key: usize,
    /// See [`Wanted::color`].
    pub color: Option<usize>,
    /// See [`Wanted::label`].
    pub label: Option<usize>,
    /// What was read and guessed.
    pub description: String,
    /// What was dropped, merged or changed.
    pub warnings: Vec<Diagnostic>,
}

impl ItemRows {
    /// Reads a table from a file.
    pub fn read(path: &Path, options: &ReadOptions, wanted: &Wanted) -> Result<Self> {
        Table::read_file(path, options, |table, options| read(table, options, wanted))
    }

    /// Takes named columns that are in memory. Errors call them `name`.
    pub fn from_columns(
        name: &str,
        columns: Vec<(String, Column)>,
        options: &ReadOptions,
        wanted: &Wanted,
    ) -> Result<Self> {
        Table::from_columns(columns)
            .and_then(|table| read(table, &options.for_columns(), wanted))
            .map_err(|error| error.in_file(Path::new(name)))
    }
}

pub(crate) fn read(mut table: Table, options: &ReadOptions, wanted: &Wanted) -> Result<ItemRows> {
    table.settle_header(options, |table| has_header(table, wanted))?;
    let (width, most) = (table.width, limits::ITEM_COLUMNS);
    if width > most {
        let cause = format!("there are {width} columns, and the limit is {most}");
        return Err(Error::new(cause).remedy("keep those that are to be shown"));
    }
    let color = table.chosen(Setting::named("color"), wanted.color)?;
    let label = table.chosen(Setting::named("label"), wanted.label)?;
    let key = table.chosen(settings::SOURCE, options.source.as_deref())?;
    // The file that a model's vectors came from is often the one that describes its items.
    let is_vector = |&at: &usize| {
        table.has_names()
            && ![key, color, label].contains(&Some(at))
            && table.holds_lists(at)
            && table
                .cells(at)
                .take(100)
                .any(|cell| cell.matches(',').count() >= SHOWN_NUMBERS)
    };
    let vectors: Vec<_> = (0..table.width).filter(is_vector).collect();
    let (mut cells, mut lines) = (vec![Vec::new(); table.width], Vec::new());
    let mut row = Row::default();
    while table.next_row(&mut row)? {
        table.check_width(&row)?;
        lines.push(row.line);
        for (at, cells) in cells.iter_mut().enumerate() {
            cells.push(match vectors.contains(&at) {
                true => String::new(),
                false => table.unguarded(row.cell(at)).into(),
            });
        }
    }
    let key = find_key(&table, &cells, key, wanted)?;
    let mut notes = table.notes(Numbers::default());
    if let Some(unused) = table.describe_unused(&vectors) {
        notes.warn(unused + ", since a long list of numbers cannot be shown");
    }
    let mut rows = ItemRows {
        columns: Vec::new(),
        key: 0,
        color: None,
        label: None,
        description: notes.describe("a table"),
        warnings: notes.warnings,
    };
    for (at, cells) in cells.into_iter().enumerate() {
        let is_index = table.header.is_some() && names::is_index(table.name(at));
        let is_idle = is_index || cells.iter().all(String::is_empty);
        if is_idle && ![Some(key), color, label].contains(&Some(at)) {
            continue;
        }
        let number = rows.columns.len();
        rows.key = if at == key { number } else { rows.key };
        rows.color = rows.color.or((color == Some(at)).then_some(number));
        rows.label = rows.label.or((label == Some(at)).then_some(number));
        let numbers = match measurements(&table, at, &cells, &lines, options) {
            Err(error) if color == Some(at) => return Err(error),
            numbers => numbers.unwrap_or(None),
        };
        let name = match table.name(at) {
            "" => table.column_name(at),
            name => name.into(),
        };
        rows.columns.push(ItemColumn {
            name,
            cells,
            numbers,
        });
    }
    Ok(rows)
}

/// In a model of words, a heading is likely to be an item too.
fn has_header(table: &Table, wanted: &Wanted) -> bool {
    let first = &table.sample[0];
    let cells: Vec<_> = first.cells().enumerate().collect();
    let mut asked = [wanted.color, wanted.label].into_iter().flatten();
    if asked.any(|name| !is_number(name) && first.cells().any(|cell| names::same(cell, name))) {
        return true;
    }
    let below = || {
        table
            .sample
            .iter()
            .skip(1)
            .filter(|row| !row.same_cells(first))
    };
    let is_data = |&(at, cell): &(usize, &str)| {
        is_number(cell) || (!cell.is_empty() && below().any(|row| row.cell(at) == cell))
    };
    let has_names = || {
        first.cell(0).is_empty()
            || first.filled().any(names::is_identifier)
            || names::find(&cells, CLASSES).is_some()
            || !first.filled().any(wanted.is_item)
    };
    table.heads_numbers(0)
        || (first.cell(0).is_empty() && table.first_row_numbers_columns())
        || (!cells.iter().any(is_data) && has_names())
}

/// Row numbers match any model with numbered items, so a column that is named as a key goes first.
fn find_key(
    table: &Table,
    cells: &[Vec<String>],
    given: Option<usize>,
    wanted: &Wanted,
) -> Result<usize> {
    let matches = |column: &Vec<String>| {
        HashSet::<&String>::from_iter(column.iter().filter(|cell| (wanted.is_item)(cell))).len()
    };
    let counts: Vec<usize> = cells.iter().map(matches).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let rank = |&at: &usize| {
        let name = table.name(at);
        (
            !names::is_identifier(name),
            names::is_index(name),
            most - counts[at],
        )
    };
    let likely = (0..cells.len())
        .filter(|&at| 2 * counts[at] >= most)
        .min_by_key(rank);
    let key = given.or(likely).unwrap_or(0);
    if counts.get(key).is_some_and(|&count| count > 0) {
        return Ok(key);
    }
    let first = cells.get(key).and_then(|cells| cells.first());
    let first = quoted(first.map_or("", String::as_str));
    let name = table.column_name(key);
    let cause = format!("no row names an item of the model; {name} begins with {first}");
    Err(Error::new(cause).advise(
        "add a column of the items' labels, or see {} and {}",
        &[settings::SOURCE, settings::SEPARATOR],
    ))
}

/// `None` for a column of text or of classes.
fn measurements(
    table: &Table,
    column: usize,
    cells: &[String],
    lines: &[u64],
    options: &ReadOptions,
) -> Result<Option<Vec<f64>>> {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let (numbers, words) = (
        filled().filter(|cell| is_number(cell)).count(),
        filled().filter(|cell| !is_value(cell)).count(),
    );
    let name = table.name(column);
    let is_named = name.is_empty() || names::find(&[(0, name)], CLASSES).is_some();
    let distinct = HashSet::<&String>::from_iter(filled()).len();
    let are_few = distinct <= if is_named { MANY_CLASSES } else { FEW_CLASSES };
    let is_whole =
        |cell: &String| !is_number(cell) || cell.trim_end_matches(".0").parse::<i64>().is_ok();
    if numbers <= words
        || (are_few && (is_named || 2 * distinct <= numbers) && filled().all(is_whole))
    {
        return Ok(None);
    }
    let numbered = || lines.iter().copied().zip(cells.iter().map(String::as_str));
    let mut reader = table.guess_numbers(numbered(), options)?;
    let value = |(line, cell): (u64, &str)| match reader.parse(cell) {
        Err(_) if is_value(cell) && !is_number(cell) => Ok(f64::NAN),
        value => value.map_err(|error| error.or_at(line, "correct the cell, or empty it")),
    };
    numbered().map(value).collect::<Result<_>>().map(Some)
}
