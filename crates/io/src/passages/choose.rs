//! Which column of a table holds its text.

use super::list::Cell;
use crate::error::{Error, Result, quoted};
use crate::segmentation::has_unspaced_script;
use crate::settings;
use crate::table::{Table, names};

/// The first of these that a table has is its text, whatever else it has.
pub(crate) const PLAIN_NAMES: [&str; 4] = ["text", "content", "contents", "body"];
const OTHER_NAMES: &str = "sentence paragraph passage document article abstract review comment \
    message tweet description tokens";
/// Cells are prose from this many words on average.
const LEAST_WORDS: usize = 3;
/// A column is judged by this many of its cells.
const SAMPLE_CELLS: usize = 100;

/// Whether `name` is a usual one for a column of text: `body`, `review` or `full_text`.
pub(crate) fn is_usual(name: &str) -> bool {
    let mut usual = PLAIN_NAMES.into_iter().chain(OTHER_NAMES.split(' '));
    usual.any(|usual| names::same(name, usual)) || (!name.contains(' ') && mentions_text(name))
}

fn mentions_text(name: &str) -> bool {
    names::find(&[(0, name)], &PLAIN_NAMES).is_some()
}

pub(crate) fn is_prose<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    mean_words(cells) >= LEAST_WORDS as f64
}

/// The words in a filled cell, on average. A list has none.
pub(crate) fn mean_words<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> f64 {
    let words = |stretch: &str| match has_unspaced_script(stretch) {
        true => stretch.chars().count().div_ceil(3),
        false => usize::from(stretch.contains(char::is_alphabetic)),
    };
    let texts = sampled(cells.clone()).filter(|cell| matches!(Cell::of(cell), Cell::Text));
    let total: usize = texts.flat_map(str::split_whitespace).map(words).sum();
    total as f64 / sampled(cells).count().max(1) as f64
}

fn sampled<'a>(cells: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    cells.filter(|cell| !cell.is_empty()).take(SAMPLE_CELLS)
}

fn is_mostly(table: &Table, column: usize, kind: fn(&Cell) -> bool) -> bool {
    let cells = || sampled(table.cells(column));
    2 * cells().filter(|cell| kind(&Cell::of(cell))).count() > cells().count()
}

fn is_nested(table: &Table, column: usize) -> bool {
    is_mostly(table, column, |cell| matches!(cell, Cell::Nested))
}

/// The column that `wanted` names or numbers, or else the one that plainly holds the text.
pub(crate) fn text_column(table: &Table, wanted: Option<&str>) -> Result<usize> {
    let refuse = |cause, remedy| Err(Error::new(cause).advise(remedy, &[settings::TEXT_COLUMN]));
    let chosen = table.chosen(settings::TEXT_COLUMN, wanted)?;
    if let Some(column) = chosen.or_else(|| guess(table)) {
        if !is_nested(table, column) {
            return Ok(column);
        }
        let name = table.column_name(column);
        let remedy = "name another with {}, or save the text as a field of its own";
        return refuse(format!("{name} holds nested fields, and not text"), remedy);
    }
    let names = column_names(table);
    let cause = format!("it is not plain which of the columns {names} holds the text");
    refuse(cause, "name one with {}")
}

/// The first columns, as a message lists them.
pub(crate) fn column_names(table: &Table) -> String {
    let names = (0..table.width.min(20)).map(|column| match table.name(column) {
        "" => (column + 1).to_string(),
        name => quoted(name),
    });
    Vec::from_iter(names).join(", ")
}

fn guess(table: &Table) -> Option<usize> {
    let mut columns = table.filled_columns();
    columns.retain(|&column| !table.is_numeric(column) && !is_nested(table, column));
    let only = |test: &dyn Fn(usize) -> bool| {
        let mut passing = columns.iter().copied().filter(|&column| test(column));
        passing.next().filter(|_| passing.next().is_none())
    };
    let is_named = |column, name: &str| names::same(table.name(column), name);
    let named = |name| columns.iter().copied().find(|&at| is_named(at, name));
    let has_prose = |column| is_prose(table.cells(column));
    let has_lists = |column| is_mostly(table, column, |cell| matches!(cell, Cell::Sentences(_)));
    (PLAIN_NAMES.into_iter().find_map(named))
        .or_else(|| only(&|column| mentions_text(table.name(column)) && has_prose(column)))
        .or_else(|| only(&has_prose))
        .or_else(|| only(&|column| OTHER_NAMES.split(' ').any(|name| is_named(column, name))))
        .or_else(|| only(&has_lists).filter(|_| !columns.iter().copied().any(has_prose)))
        .or_else(|| (table.width == 1 && !is_nested(table, 0)).then_some(0))
}
